package noisy

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/trial"
)

var hundred = Search[blind.Estimator]{Setting: trial.Setting[blind.Estimator]{Regression: model.Regression{N: 50}}, Moved: 10, ErrorLevel: 0.05, StepTrials: 100}

// Four trials always fail, which a step allows; a fifth fails below the transition.
func TestFindsTheTransitionToHalfAGridStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		octave := rapid.Float64Range(-15.9, 47.8).Draw(t, "octave")
		noiseIn, calls := map[int]float64{}, 0
		got := hundred.over(func(noise float64, replicate, trial int) bool {
			if before, seen := noiseIn[replicate]; seen && before != noise || replicate >= 0 {
				t.Fatalf("noise %g in replicate %d", noise, replicate)
			}
			noiseIn[replicate] = noise
			calls++
			return trial > 4 || trial == 4 && -math.Log2(noise) > octave
		})
		if got.Outcome != Found || got.Trials != calls || math.Abs(math.Log2(got.SNR)-octave) > 0.5/PerOctave+1e-9 {
			t.Fatalf("%+v, want %g after %d trials", got, math.Exp2(octave), calls)
		}
	})
}

func TestSaysWhyThereIsNoThreshold(t *testing.T) {
	for want, bearable := range map[Outcome]float64{FailsNoiseless: -1, AboveRange: 0, BelowRange: math.Inf(1)} {
		if got := hundred.over(func(noise float64, _, _ int) bool { return noise <= bearable }); got.Outcome != want {
			t.Errorf("recovery up to noise %g: %+v, want outcome %d", bearable, got, want)
		}
	}
}

// The threshold is 10, and the first step with noise, near snr = 2¹⁶, fails by chance.
func TestASearchThatRanAwaySaysSo(t *testing.T) {
	got := hundred.over(func(noise float64, _, _ int) bool { return noise < 0.1 && math.Abs(noise*(1<<16)-1) > 0.06 })
	if got.Outcome != RanAway {
		t.Errorf("got %+v", got)
	}
}
