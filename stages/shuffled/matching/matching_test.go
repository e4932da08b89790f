package matching

import (
	"math"
	"testing"

	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/oracle"
)

// Package blind decides the same trials by a search for cycles, with no assignment.
func TestPaperAgreesWithTheCycleTest(t *testing.T) {
	for _, design := range []model.Design{model.Gauss, random.StudentT, random.Correlated} {
		setting := blind.Setting{N: 60, P: 12, M: 15, Signal: model.Gaussian, Design: design, Noise: 0.01}
		outcomes := map[bool]int{}
		for _, moved := range []int{0, 6, 30} {
			shard := blind.Shard{Seed: 1, Setting: setting, Moved: moved, First: 3, Count: 30}
			if design == random.Correlated {
				shard.Signal, shard.Spectrum, shard.Design = model.Diagonal, model.Spectrum{1}, "correlated:0.1"
			}
			want, err := shard.Run(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			right, err := Paper(shard).Run(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			for trial, rows := range right {
				if outcomes[want[trial]]++; (rows == setting.N) != want[trial] {
					t.Errorf("%s, h = %d, trial %d: %d rows right, but recovery is %v", design, moved, trial, rows, want[trial])
				}
			}
		}
		if len(outcomes) < 2 {
			t.Errorf("%s: every trial ends alike: %v", design, outcomes)
		}
	}
}

// With two rows the oracle swaps them with chance E Φ(−√snr·|z|) = arctan(1/√snr)/π.
func TestOracleOnTwoRows(t *testing.T) {
	const trials, snr = 4000, 3
	setting := blind.Setting{N: 2, P: 1, M: 1, Signal: model.Diagonal, Spectrum: model.Spectrum{5}, Design: model.Gauss, Noise: 1. / snr}
	right, err := Oracle{Seed: 1, Setting: setting, Moved: 2, Count: trials}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var swapped float64
	for _, rows := range right {
		swapped += float64(2-rows) / 2 / trials
	}
	if want := math.Atan(1/math.Sqrt(snr)) / math.Pi; math.Abs(swapped-want) > 4*math.Sqrt(want*(1-want)/trials) {
		t.Errorf("%v of trials swap, want %v", swapped, want)
	}
}

func TestOracleRecoversAsItsCriticalSNRSays(t *testing.T) {
	const n, m, trials, snr = 30, 6, 1500, 8
	spectrum := model.Spectrum{1, 0.5}
	critical, err := oracle.Shard{Seed: 1, Setting: oracle.Setting{N: n, M: m, Spectrum: spectrum, Design: random.Uniform}, Count: trials}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	setting := blind.Setting{N: n, P: m, M: m, Signal: model.Diagonal, Spectrum: spectrum, Design: random.Uniform, Noise: 1. / snr}
	right, err := Oracle{Seed: 1, Setting: setting, Moved: n, Count: trials}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got, want float64
	for trial, rows := range right {
		if rows == n {
			got += 1. / trials
		}
		if critical[trial] < snr {
			want += 1. / trials
		}
	}
	if want < 0.1 || want > 0.9 || math.Abs(got-want) > 4*math.Sqrt(2*want*(1-want)/trials) {
		t.Errorf("recovery rate %v, want %v and well inside (0, 1)", got, want)
	}
}
