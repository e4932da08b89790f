package covariance

import (
	"math"
	"testing"
)

func TestSpectraFollowTheirFormulas(t *testing.T) {
	const kappa = 1e12
	for _, d := range []int{1, 2, 100, 1001} {
		for _, name := range Names {
			tau := Spectrum{name, d, kappa}.Eigenvalues()
			var traceInverse float64
			for i, got := range tau {
				u := float64(i) / float64(max(d-1, 1))
				want := map[Name]float64{
					Geometric: tau[0] * math.Pow(kappa, -u), Isotropic: 1, Exp: math.Pow(10, -4*u), Linear: 1 - 0.9999*u,
					Poly: (1 - 0.99*u) * (1 - 0.99*u), Poly2: math.Pow(float64(i+1), -4/math.Log10(float64(d))),
				}[name]
				if !(math.Abs(got/want-1) < 1e-12) {
					t.Fatalf("%s, d = %d: eigenvalue %d is %v, want %v", name, d, i+1, got, want)
				}
				traceInverse += 1 / got
			}
			if len(tau) != d || name == Geometric && math.Abs(traceInverse/float64(d)-1) > 1e-13 {
				t.Errorf("%s, d = %d: %d eigenvalues with tr Σ⁻¹ = %v", name, d, len(tau), traceInverse)
			}
		}
	}
}
