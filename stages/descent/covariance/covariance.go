// Package covariance holds the named spectra of the double-descent paper.
package covariance

import (
	"slices"

	"phaselab/internal/numeric/elementary"
)

// A Name is a rule that gives the eigenvalues of Σ in any dimension.
type Name string

// The spectra. With u = (i−1)/(d−1), the last four fall from 1 to 10⁻⁴.
const (
	Geometric Name = "geometric" // κ^(−u), scaled to tr Σ⁻¹ = d
	Isotropic Name = "isotropic"
	Exp       Name = "diag_exp"    // 10^(−4u)
	Linear    Name = "diag_linear" // 1 − 0.9999u
	Poly      Name = "diag_poly"   // (1 − 0.99u)²
	Poly2     Name = "diag_poly_2" // i^(−4/log₁₀d)
)

var (
	// Decays lists the four spectra of Figures 3 and 4.
	Decays = []Name{Exp, Linear, Poly, Poly2}
	// Names lists every spectrum.
	Names = slices.Concat([]Name{Geometric, Isotropic}, Decays)
)

// A Spectrum is a covariance in a few words, which suits a stage's recipe.
type Spectrum struct {
	Name  Name
	D     int
	Kappa float64 // the condition number of Geometric; the others ignore it
}

// Eigenvalues returns them from largest to smallest, with the same bits on every platform.
func (s Spectrum) Eigenvalues() []float64 {
	tau := slices.Repeat([]float64{1}, s.D)
	for i := 1; i < s.D; i++ {
		tau[i] = s.relative(i)
	}
	if s.Name == Geometric {
		var traceInverse float64
		for _, t := range tau {
			traceInverse += 1 / t
		}
		for i := range tau {
			tau[i] *= traceInverse / float64(s.D)
		}
	}
	return tau
}

// relative returns eigenvalue i, counting from 0, as a share of the largest.
func (s Spectrum) relative(i int) float64 {
	const smallest = 1e-4
	u := float64(i) / float64(s.D-1)
	switch s.Name {
	case Isotropic:
		return 1
	case Geometric:
		return 1 / elementary.Power(s.Kappa, u)
	case Exp:
		return elementary.Power(smallest, u)
	case Linear:
		return (1 - u) + float64(smallest*u)
	case Poly:
		root := (1 - u) + float64(0.01*u)
		return root * root
	case Poly2:
		return elementary.Power(smallest, elementary.Log2(float64(i+1))/elementary.Log2(float64(s.D)))
	}
	panic("covariance: no spectrum is named " + s.Name)
}
