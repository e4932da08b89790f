package threshold

import (
	"math"
	"strings"
	"testing"

	"phaselab/stages/shuffled/noisy"
)

func TestNoisyMeanHidesNoSearch(t *testing.T) {
	found, failed := noisy.Result{SNR: 2}, noisy.Result{Outcome: noisy.FailsNoiseless}
	if e, _ := (NoisyMean{}).Run(t.Context(), []noisy.Result{found, found}); e.Value != 2 || !(e.SE > 0.02) {
		t.Errorf("equal searches: %+v", e)
	}
	if e, _ := (NoisyMean{}).Run(t.Context(), []noisy.Result{found, failed}); !math.IsNaN(e.Value) || !strings.Contains(e.Note, "1 of 2") {
		t.Errorf("one failure: %+v", e)
	}
	if e, _ := (NoisyMean{}).Run(t.Context(), []noisy.Result{failed, failed}); !math.IsInf(e.Value, 1) || !strings.Contains(e.Note, "without noise") {
		t.Errorf("two failures: %+v", e)
	}
}

func TestNoisyMeanCountsRunaways(t *testing.T) {
	searches := []noisy.Result{{SNR: 20}, {SNR: 60}, {SNR: 2e7}, {Outcome: noisy.RanAway, SNR: 7e4}}
	if e, _ := (NoisyMean{}).Run(t.Context(), searches); !math.IsNaN(e.Value) || !strings.Contains(e.Note, "2 of 4 searches") {
		t.Errorf("got %+v", e)
	}
}
