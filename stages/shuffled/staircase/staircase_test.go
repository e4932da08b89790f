package staircase

import (
	"errors"
	"math"
	"testing"

	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/trial"
)

func counted(moved, failed, trials int) (steps []Step) {
	for t := range trials {
		steps = append(steps, Step{Moved: moved, Recovered: t >= failed})
	}
	return steps
}

// A line through two points fits both rates exactly, and each has a binomial error.
func TestFitOfTwoPoints(t *testing.T) {
	fit, err := FitCurve(append(counted(1700, 3, 100), counted(1720, 180, 200)...))
	if err != nil || math.Abs(fit.ErrorRate(1700)-0.03)+math.Abs(fit.ErrorRate(1720)-0.9) > 1e-9 {
		t.Fatalf("%+v, %v", fit, err)
	}
	variance := func(rate, trials float64) float64 { return rate / (1 - rate) / trials / math.Pow(math.Log(1-rate), 2) }
	if want := math.Sqrt(variance(0.03, 100)+variance(0.9, 200)) / 20; math.Abs(fit.SlopeSE/want-1) > 1e-6 {
		t.Errorf("the slope's error is %v, want %v", fit.SlopeSE, want)
	}
}

func TestNoTransition(t *testing.T) {
	for name, steps := range map[string][]Step{
		"no steps":   nil,
		"one h":      counted(9, 5, 10),
		"no failure": append(counted(9, 0, 10), counted(12, 0, 10)...),
		"falling":    append(counted(9, 8, 10), counted(12, 2, 10)...),
	} {
		if fit, err := FitCurve(steps); !errors.Is(err, ErrNoTransition) {
			t.Errorf("%s: %+v, %v", name, fit, err)
		}
	}
}

// An independent NumPy implementation has half of the trials recover at τₕ = 0.753 ± 0.003.
func TestWalkFindsTheReferenceThreshold(t *testing.T) {
	law := model.Regression{N: 500, P: 75, M: 75, Signal: model.Diagonal, Spectrum: model.Spectrum{1}, Design: model.Gauss}
	result, err := Walk[blind.Estimator]{Setting: trial.Setting[blind.Estimator]{Seed: 1, Regression: law}, ErrorLevel: 0.5, Trials: 200}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	fit, err := FitCurve(result.Steps)
	if err != nil || fit.ErrorRate(371) > 0.5 || fit.ErrorRate(382) < 0.5 {
		t.Errorf("%+v, %v", fit, err)
	}
	if law.Noise = 0.01; Suits(law, 0.5) {
		t.Error("a noisy setting is fitted")
	}
}
