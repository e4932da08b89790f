package model

import "phaselab/internal/numeric/matrix"

// Coefficients are a matrix B, held as its diagonal or in full.
type Coefficients struct {
	diagonal []float64
	full     matrix.Dense
}

// Parts returns B's diagonal if it has no other entries, and otherwise nil and B.
func (b Coefficients) Parts() (diagonal []float64, full matrix.Dense) { return b.diagonal, b.full }

// Apply sets dst to xB.
func (b Coefficients) Apply(multiplier *matrix.Multiplier, dst, x matrix.Dense) {
	if b.diagonal == nil {
		multiplier.Mul(dst, x.N(), b.full.N())
		return
	}
	for l, weight := range b.diagonal {
		to := dst.Col(l)
		for i, entry := range x.Col(l) {
			to[i] = weight * entry
		}
	}
	clear(dst.Data[len(b.diagonal)*dst.Stride:])
}
