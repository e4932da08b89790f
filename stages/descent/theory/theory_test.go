package theory

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"phaselab/stages/descent/covariance"
)

func geometric(d int, kappa float64) []float64 {
	return covariance.Spectrum{Name: covariance.Geometric, D: d, Kappa: kappa}.Eigenvalues()
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*math.Abs(b) }

// precisely evaluates the formulas as printed, in 192 bits: the sign of Σ τ/(τ+λ) − n, and V.
func precisely(tau []float64, n int, lambda float64) (sign int, variance float64) {
	wide := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(192) }
	sum, alpha, l, ti, share := wide(-float64(n)), wide(1), wide(lambda), wide(0), wide(0)
	for _, t := range tau {
		share.Quo(ti.SetFloat64(t), share.Add(ti, l))
		sum.Add(sum, share)
		alpha.Mul(alpha, share)
	}
	variance, _ = alpha.Quo(alpha.Sub(wide(1), alpha), l).Float64()
	return sum.Sign(), variance
}

func checkPrecisely(t rapid.TB, tau []float64, n int) {
	t.Helper()
	s := New(tau, n)
	below, variance := precisely(tau, n, s.Lambda*(1-1e-12))
	above, _ := precisely(tau, n, s.Lambda*(1+1e-12))
	if below <= 0 || above >= 0 || !near(s.Variance(), variance, 1e-11) {
		t.Errorf("d = %d, n = %d: λ = %v has the signs %d and %d around it; V = %v, want %v", len(tau), n, s.Lambda, below, above, s.Variance(), variance)
	}
}

func TestHardSpectraAgainstWideArithmetic(t *testing.T) {
	const d = 100_000
	tau := geometric(d, 1e12)
	for _, n := range []int{1, d / 2, d - 1} {
		checkPrecisely(t, tau, n)
	}
	gapped := append(slices.Repeat([]float64{1e12}, 500), slices.Repeat([]float64{1}, 500)...)
	for _, n := range []int{499, 500, 501, 999} {
		checkPrecisely(t, gapped, n)
	}
	if at, past := New(tau, d).Variance(), New(tau, d+1).Variance(); !near(at, d, 1e-11) || !near(past, d*(1-1/math.E), 1e-11) {
		t.Errorf("V is %v at n = d and %v at d+1", at, past)
	}
}

func TestAnySpectrumAgainstWideArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tau := rapid.SliceOfN(rapid.Float64Range(-12, 12), 2, 40).Draw(t, "exponents")
		for i := range tau {
			tau[i] = math.Pow(10, tau[i])
		}
		checkPrecisely(t, tau, rapid.IntRange(1, len(tau)-1).Draw(t, "n"))
	})
}

func TestIsotropicClosedForm(t *testing.T) {
	const d, noise = 10, 3
	tau, w := geometric(d, 1), EvenWeights(d)
	for n := 1; n < d; n++ {
		s, share := New(tau, n), float64(n)/d
		r := s.Risk(w, noise)
		got := []float64{s.Lambda, r.Bias, s.Bias()[3], r.Variance, s.Norm(w), s.Estimator(w)[3]}
		want := []float64{1/share - 1, 1 - share, 1 - share, noise * (1 - math.Pow(share, d)) / (1/share - 1), share, share * w[3]}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return near(a, b, 1e-13) }) {
			t.Errorf("n = %d: got %v, want %v", n, got, want)
		}
	}
}

// The minima are those of an independent NumPy implementation.
func TestMinima(t *testing.T) {
	for _, want := range []struct {
		kappa, mse float64
		n          int
	}{{1e2, 0.840605, 32}, {1e5, 0.508587, 58}} {
		var mse []float64
		for n := 1; n < 100; n++ {
			mse = append(mse, New(geometric(100, want.kappa), n).Risk(EvenWeights(100), 1).MSE())
		}
		if least := slices.Min(mse); least != mse[want.n-1] || math.Abs(least-want.mse) > 5e-7 {
			t.Errorf("got %v at n = %d, want %+v", least, slices.Index(mse, least)+1, want)
		}
	}
}

func BenchmarkNew(b *testing.B) {
	tau := geometric(100_000, 1e12)
	for n := 0; b.Loop(); n += 7919 {
		New(tau, 1+n%len(tau))
	}
}
