package rare

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"phaselab/pipeline/random"
)

func TestTheCumulantsOfAChiSquareGiveItsTail(t *testing.T) {
	const freedom = 30
	law := WithCumulants(2*freedom, 8*freedom, 48*freedom)
	for _, x := range []float64{5, 15, 45} {
		if got, want := law.Below(x+law.Mean()-freedom), (distuv.ChiSquared{K: freedom}).CDF(x); !(math.Abs(got/want-1) < 0.01) {
			t.Errorf("below %g: got %g, want %g", x, got, want)
		}
	}
}

func TestWithCumulantsFindsTheLaw(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, up, down := rapid.Float64Range(1, 1e4).Draw(t, "m"), rapid.Float64Range(0.1, 10).Draw(t, "up"), rapid.Float64Range(0.1, 10).Draw(t, "down")
		got := WithCumulants(m/2*(up*up+down*down), m*(up*up*up-down*down*down), 3*m*(math.Pow(up, 4)+math.Pow(down, 4)))
		if !(math.Abs(got.M/m-1) < 1e-5 && math.Abs(got.Up/up-1) < 1e-5 && math.Abs(got.Down/down-1) < 1e-5) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestOneCycleComesFirstAndItIsTheBestOfTheShortest(t *testing.T) {
	const rows = 5
	var w Walks
	for seed := range uint64(100) {
		steps := w.Steps(rows)
		random.NewKey(seed).Stream().Fill(steps.Data)
		for i := range steps.Data {
			steps.Data[i] -= 0.7
		}
		found := false
		for length := 1; length <= rows; length++ {
			var gains []float64
			for _, cycle := range combin.Permutations(rows, length) {
				var gain float64
				for i, from := range cycle {
					gain += steps.At(cycle[(i+1)%length], from)
				}
				gains = append(gains, gain)
			}
			best := slices.Max(gains)
			if best > 0 && (w.NoneBefore(length, best+1e-9) == found || w.NoneBefore(length, best-1e-9)) {
				t.Fatalf("seed %d: wrong about the best cycle of %d steps, with a shorter winner: %v", seed, length, found)
			}
			found = found || best > 0
		}
	}
}

func TestSecantFindsARootOrSaysThereIsNone(t *testing.T) {
	start := Secant{X: 5, Slope: -1, Longest: 2, Shortest: 1e-6, Near: 1e-3, Steps: 20}
	if s := start; !s.Root(func(x float64) float64 { return 2 - x*x*x }) || math.Abs(s.X-math.Cbrt(2)) > 1e-6 {
		t.Errorf("got %v", s.X)
	}
	if s := start; s.Root(func(x float64) float64 { return 1 + math.Exp(-x) }) {
		t.Errorf("a positive function has a root at %v", s.X)
	}
}
