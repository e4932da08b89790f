package theory

import (
	"math"
	"testing"

	"phaselab/stages/shuffled/model"
)

func TestTheorem2IsTheCurvatureOfLemma1(t *testing.T) {
	const step = 1e-5
	spectrum := model.Spectrum{2, 0.5}
	up, down := math.Log(Generating(5, spectrum, 1.5, step)), math.Log(Generating(5, spectrum, 1.5, -step))
	mean, variance := Theorem2(5, spectrum, 1.5)
	if slope, bend := (down-up)/(2*step), (up+down)/(step*step); math.Abs(slope/mean-1) > 1e-6 || math.Abs(bend/variance-1) > 1e-6 {
		t.Errorf("cumulants %g and %g, want %g and %g", slope, bend, mean, variance)
	}
}

// c is the mean of sinᵐ over a quarter turn, halved: 1/π at m = 1 and ¼ at m = 2.
func TestSwapFactor(t *testing.T) {
	level := -math.Expm1(-0.5)
	for m, want := range map[int]float64{1: 1 / (math.Pi * math.Pi), 2: 0.25} {
		if got := SwapFactor(m, level); math.Abs(got-want) > 1e-12 {
			t.Errorf("m = %d: %g, want %g", m, got, want)
		}
	}
}
