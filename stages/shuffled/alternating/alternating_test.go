package alternating

import (
	"testing"

	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/hsearch"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/noisy"
	"phaselab/stages/shuffled/trial"
)

// Correlated columns and an ill-conditioned B magnify the error of YᵀX, which estimator (18) never corrects.
var correlated = model.Regression{N: 100, P: 8, M: 8, Signal: model.Gaussian, Design: "correlated:0.9", Noise: 1e-5}

func seeded(seed uint64, law model.Regression) trial.Setting[Estimator] {
	return trial.Setting[Estimator]{Seed: seed, Regression: law}
}

func TestRecoversWhereThePaperFails(t *testing.T) {
	paper, err := trial.Setting[blind.Estimator]{Seed: 1, Regression: correlated}.Matches(20, 0, 5).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	right, err := seeded(1, correlated).Matches(20, 0, 5).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for i, rows := range right {
		if rows != correlated.N || paper[i] == correlated.N {
			t.Errorf("trial %d: %d rows right, and %d by (18)", i, rows, paper[i])
		}
	}
}

func TestSearchesHonourTheNoise(t *testing.T) {
	found, err := noisy.Search[Estimator]{Setting: seeded(1, correlated), Moved: 6, ErrorLevel: 0.5, StepTrials: 3}.Run(t.Context())
	if err != nil || found.Outcome != noisy.Found {
		t.Fatalf("%+v, %v", found, err)
	}
	for factor, bears := range map[float64]bool{30: true, 1. / 30: false} {
		search := hsearch.Search[Estimator]{Setting: seeded(1, correlated), ErrorLevel: 0.5, StepTrials: 3}
		search.Noise = 1 / (factor * found.SNR)
		if got, err := search.Run(t.Context()); err != nil || (got.Moved >= 6) != bears {
			t.Errorf("at %v times the threshold snr: %+v, %v", factor, got, err)
		}
	}
}

func TestCoarseSearchEndsNearTheFineOne(t *testing.T) {
	const steps = 16
	setting := model.Regression{N: 96, P: 12, M: 12, Signal: model.Diagonal, Spectrum: model.Spectrum{1}, Design: model.Gauss}
	coarse, err := hsearch.Coarse[Estimator]{Setting: seeded(1, setting), Steps: steps}.Run(t.Context())
	if err != nil || coarse.Trials != 4 {
		t.Fatalf("%+v, %v", coarse, err)
	}
	fine, err := hsearch.Search[Estimator]{Setting: seeded(2, setting), ErrorLevel: 0.5, StepTrials: 5}.Run(t.Context())
	if gap := fine.Moved*steps/setting.N - coarse.Moved; err != nil || gap < -2 || gap > 2 {
		t.Errorf("the coarse search ends at %d/%d, and the fine one at %d/%d; %v", coarse.Moved, steps, fine.Moved, setting.N, err)
	}
}
