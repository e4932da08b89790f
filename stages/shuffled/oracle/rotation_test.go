package oracle

import (
	"testing"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
)

// Each turn is given, with its noise really moved, to the solver of single draws.
func TestTurnsMatchTheirOwnDraws(t *testing.T) {
	const turns = 40
	for _, setting := range []Setting{{500, 20, model.Spectrum{1}, model.Gauss}, {403, 45, model.Spectrum{1, 0.5}, random.Uniform}} {
		shard := Shard{Seed: 6, Setting: setting, First: 10, Count: 60, Turns: turns}
		solver, moved := newSolver(isa.Default(), shard.N), matrix.New(shard.N, shard.M)
		for k, got := range run(t, shard) {
			trial := shard.First + k
			x, w := data(shard, trial/turns*turns)
			for l := range shard.M {
				for i := range shard.N {
					moved.Set(i, l, w.At((i+trial%turns)%shard.N, l))
				}
			}
			if want := criticalSNR(solver, newSignal(setting), x, moved); !near(got, want) {
				t.Errorf("%+v, trial %d: got %v, want %v", setting, trial, got, want)
			}
		}
	}
}

func TestTurnsHaveTheSameBitsForEveryKernelBatchAndShard(t *testing.T) {
	var shards []Shard
	for _, m := range []int{33, 25, 40, 33} {
		for _, spectrum := range []model.Spectrum{{1}, {1, 0.75}} {
			shards = append(shards, Shard{Seed: 3, Setting: Setting{101, m, spectrum, model.Gauss}, Count: 30, Turns: 10})
		}
	}
	checkSameBits(t, shards)
}

func TestMostTurns(t *testing.T) {
	equal := model.Spectrum{1}
	for _, c := range []struct {
		Setting
		want int
	}{
		{Setting{500, 64, equal, model.Gauss}, 125},
		{Setting{500, 20, equal, random.Uniform}, 50},
		{Setting{200, 100, equal, model.Gauss}, 50},
		{Setting{499, 20, equal, model.Gauss}, 0},
		{Setting{500, 19, equal, model.Gauss}, 0},
		{Setting{500, 30, model.Spectrum{1, 0.01}, model.Gauss}, 0},
		{Setting{500, 100, model.Spectrum{0}, model.Gauss}, 0},
		{Setting{500, 100, equal, random.Rademacher}, 0},
		{Setting{1001, 100, equal, model.Gauss}, 0},
	} {
		if got := c.MostTurns(125, 50); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
