package checks

import (
	"math"
	"testing"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/verdict"
)

func TestAnErrorRateFarFromThePredictionIsDifferent(t *testing.T) {
	for failures, want := range map[int]verdict.Verdict{0: verdict.Different, 50: verdict.Reproduced, 130: verdict.Different} {
		if got := verdictOn(verdict.Claim(verdict.Ours, "", "", inRange(estimate.Rate{Hits: failures, Trials: 1000}))); got != want {
			t.Errorf("%d failures: %s", failures, got)
		}
	}
}

func TestAThresholdWithAnotherLimitIsDifferent(t *testing.T) {
	for limit, want := range map[float64]verdict.Verdict{0.8: verdict.Reproduced, 0.72: verdict.Different, 0.92: verdict.Different} {
		sizes := sizesWith(movedLimitEffort.Default.inProportion, func(n float64) float64 { return limit - 1.9/math.Sqrt(n) })
		if got := verdictOn(approach{snr: math.Inf(1), simulated: sizes}.check()); got != want {
			t.Errorf("towards %v: %s", limit, got)
		}
	}
}
