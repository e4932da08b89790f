package passing

import (
	"math"
	"testing"
)

// The median of n uniform draws on [0, n] has a standard error of √n/2.
func TestPercentileError(t *testing.T) {
	sorted := make([]float64, 400)
	for i := range sorted {
		sorted[i] = float64(i + 1)
	}
	if got := percentile(sorted, 50); got.Value != 200 || got.SE != 10 {
		t.Errorf("got %+v", got)
	}
}

func TestTallies(t *testing.T) {
	for _, test := range []struct {
		snr                         float64
		maxSweeps, converged, right int
	}{{100, 1000, 20, 20}, {0.1, 100_000, 20, 0}, {100, 1, 0, 20}} {
		got, err := Comparison{Seed: 1, N: 30, M: 20, SNR: test.snr, Trials: 20, MaxSweeps: test.maxSweeps}.Run(t.Context())
		if err != nil || got.Converged != test.converged || got.Agreed != test.converged || got.ExactRight != test.right ||
			got.PassingRight != min(test.right, test.converged) || math.IsInf(got.MedianSweeps.Value, 1) != (test.converged == 0) {
			t.Errorf("%+v gave %+v, %v", test, got, err)
		}
	}
}
