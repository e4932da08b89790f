package random

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestPoissonFollowsItsLaw(t *testing.T) {
	const trials, mean = 50_000, 2.5
	s, counts := NewKey(1).Stream(), map[int]float64{}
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
	s, seen := NewKey(1).Stream(), map[float64]bool{}
	for range 3 * len(s.buffer) {
		seen[s.Normal()] = true
	}
	if len(seen) != 3*len(s.buffer) {
		t.Errorf("%d distinct draws in three buffers", len(seen))
	}
}

func TestStreamMeans(t *testing.T) {
	const trials = 40_000
	s := NewKey(1).Stream()
	for name, law := range map[string]struct {
		draw           func() float64
		mean, variance float64
	}{
		"uniform":     {s.Uniform, 0.5, 1. / 12},
		"exponential": {NewKey(2).Stream().Exponential, 1, 1},
	} {
		var sum float64
		for range trials {
			sum += law.draw()
		}
		if math.Abs(sum/trials-law.mean) > 4*math.Sqrt(law.variance/trials) {
			t.Errorf("%s has mean %g, want %g", name, sum/trials, law.mean)
		}
	}
}
