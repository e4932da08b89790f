package draw

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/pipeline/random"
)

func TestPoissonFollowsItsLaw(t *testing.T) {
	const trials, mean = 50_000, 2.5
	s, counts := New(random.NewKey(1)), map[int]float64{}
	for range trials {
		counts[s.Poisson(mean)]++
	}
	for k := range 9 {
		want := trials * distuv.Poisson{Lambda: mean}.Prob(float64(k))
		if math.Abs(counts[k]-want) > 4*math.Sqrt(want) {
			t.Errorf("drew %d %g times, want about %.0f", k, counts[k], want)
		}
	}
	if got := s.Poisson(0); got != 0 {
		t.Errorf("Poisson(0) = %d", got)
	}
}

func TestRefillsDoNotRepeat(t *testing.T) {
	s, seen := New(random.NewKey(1)), map[float64]bool{}
	for range 3 * len(s.buffer) {
		seen[s.Normal()] = true
	}
	if len(seen) != 3*len(s.buffer) {
		t.Errorf("%d distinct draws in three buffers", len(seen))
	}
}
