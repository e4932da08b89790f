package tally

import (
	"math"
	"testing"

	"phaselab/pipeline/estimate"
)

func TestOnlyTheFirstTrialsCount(t *testing.T) {
	inf := math.Inf(1)
	for snr, hits := range map[float64]int{2: 1, 2.5: 2, inf: 2} { // A tie defeats even an infinite snr.
		if got, _ := (Critical{3, snr}).Run(t.Context(), [][]float64{{1, 2}, {inf, 0}}); got != (estimate.Rate{Hits: hits, Trials: 3}) {
			t.Errorf("at snr %v: %+v, want %d hits", snr, got, hits)
		}
	}
	right := [][]int{{100, 40}, {100, 100}}
	if got, _ := (Complete{3, 100}).Run(t.Context(), right); got != (estimate.Rate{Hits: 2, Trials: 3}) {
		t.Errorf("complete: %+v", got)
	}
	if got, _ := (Matched{3, 100}).Run(t.Context(), right); math.Abs(got.Value-0.8) > 1e-12 || math.Abs(got.SE-0.2) > 1e-12 {
		t.Errorf("matched: %+v, want 0.8 ± 0.2", got)
	}
	if got, _ := (Matched{2, 100}).Run(t.Context(), right[1:]); got.Value != 1 || got.SE != 0.01 {
		t.Errorf("all matched: %+v, want 1 ± 0.01", got)
	}
}
