package theory

import (
	"math"
	"testing"

	"phaselab/stages/shuffled/model"
)

// With B = I the best θ is 1/(1 + 2σ²), so (1 + snr/(snr + 2))^(m/2) = n.
func TestLemma1WithAFlatSpectrum(t *testing.T) {
	for _, c := range [][2]int{{500, 20}, {500, 150}, {2, 3}, {2, 100_000}, {200_000, 36}} {
		gain := math.Expm1(2 * math.Log(float64(c[0])) / float64(c[1]))
		want := 2 * gain / (1 - gain)
		if got := Lemma1(c[0], c[1], model.Spectrum{2}); math.Abs(got/want-1) > 1e-7 {
			t.Errorf("n, m = %v: got %g, want %g", c, got, want)
		}
		if got := Lemma1(c[0], 2*c[1], model.Spectrum{1, 0}); math.Abs(2*got/want-1) > 1e-7 {
			t.Errorf("n, m = %v with as many zeros: got %g, want %g", c, got, want/2)
		}
	}
	if got := Lemma1(500, 17, model.Spectrum{1}); !math.IsInf(got, 1) {
		t.Errorf("2^(17/2) is under 500, but got %g", got)
	}
}

func TestLemma1AgainstAGrid(t *testing.T) {
	noise := 0.6 / Lemma1(600, 15*7, model.Spectrum{1, 1, 1, 1, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5})
	least := math.Inf(1)
	for theta := 0.0; theta < 0.5; theta += 1e-4 {
		factor := func(power float64) float64 { return 1 + 2*theta*power - theta*theta*power*(power+2*noise) }
		least = min(least, 600*math.Pow(factor(1), -49.0/2)*math.Pow(factor(0.25), -56.0/2))
	}
	if !(math.Abs(least-1) < 1e-5) {
		t.Errorf("the least n·E exp(−θΞ) is %g, want 1", least)
	}
}
