package alternating

import (
	"context"
	"errors"
	"testing"

	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/noisy"
)

// Correlated columns and an ill-conditioned B magnify the error of YᵀX, which estimator (18) never corrects.
var correlated = blind.Setting{N: 100, P: 8, M: 8, Signal: model.Gaussian, Design: "correlated:0.9", Noise: 1e-5}

func TestRecoversWhereThePaperFails(t *testing.T) {
	shard := blind.Shard{Seed: 1, Setting: correlated, Moved: 20, Count: 5}
	paper, err := shard.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	right, err := Shard(shard).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for trial, rows := range right {
		if rows != correlated.N || paper[trial] {
			t.Errorf("trial %d: %d rows right, and (18) recovers: %v", trial, rows, paper[trial])
		}
	}
}

func TestSearchesHonourTheNoise(t *testing.T) {
	found, err := NoisySearch{Seed: 1, Setting: correlated, Moved: 6, ErrorLevel: 0.5, StepTrials: 3}.Run(t.Context())
	if err != nil || found.Outcome != noisy.Found {
		t.Fatalf("%+v, %v", found, err)
	}
	for factor, bears := range map[float64]bool{30: true, 1. / 30: false} {
		search := MovedSearch{Seed: 1, Setting: correlated, ErrorLevel: 0.5, StepTrials: 3}
		search.Noise = 1 / (factor * found.SNR)
		if got, err := search.Run(t.Context()); err != nil || (got.Moved >= 6) != bears {
			t.Errorf("at %v times the threshold snr: %+v, %v", factor, got, err)
		}
	}
}

func TestCoarseSearchEndsNearTheFineOne(t *testing.T) {
	const steps = 16
	setting := blind.Setting{N: 96, P: 12, M: 12, Signal: model.Diagonal, Spectrum: model.Spectrum{1}, Design: model.Gauss}
	coarse, err := CoarseSearch{Seed: 1, Setting: setting, Steps: steps}.Run(t.Context())
	if err != nil || coarse.Trials != 4 {
		t.Fatalf("%+v, %v", coarse, err)
	}
	fine, err := MovedSearch{Seed: 2, Setting: setting, ErrorLevel: 0.5, StepTrials: 5}.Run(t.Context())
	if gap := fine.Moved*steps/setting.N - coarse.Moved; err != nil || gap < -2 || gap > 2 {
		t.Errorf("the coarse search ends at %d/%d, and the fine one at %d/%d; %v", coarse.Moved, steps, fine.Moved, setting.N, err)
	}
}

// A failed trial must not pass for a failure to recover, which would be cached as a result.
func TestASearchReportsErrors(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (MovedSearch{Setting: correlated, ErrorLevel: 0.5, StepTrials: 3}).Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
