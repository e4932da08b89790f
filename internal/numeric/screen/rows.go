package screen

import (
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

// Rows holds two matrices row by row, so that a listed pair can be settled in float64 from a few cache lines.
type Rows struct {
	kernels    kernels
	multiplier *matrix.Multiplier
	data       []float64 // row i of a and then of b, for each i
	width      int       // of a row, with its padding
}

// NewRows returns empty Rows that use the given kernels.
func NewRows(set isa.Set) *Rows {
	return &Rows{kernels: kernelsFor[set], multiplier: matrix.NewMultiplier(set)}
}

func wholeLanes(m int) int { return (m + gapLanes - 1) / gapLanes * gapLanes }

// RowsBytes returns the memory that Rows need for n×m matrices.
func RowsBytes(n, m int) float64 { return 16 * float64(n) * (float64(m) + gapLanes) }

// Load copies two matrices of one shape, whose entries must be finite.
func (r *Rows) Load(a, b matrix.Dense) {
	r.width = wholeLanes(a.Cols)
	r.data = matrix.Aligned(r.data, 2*r.width*a.Rows)
	for k, from := range [...]matrix.Dense{a, b} {
		r.multiplier.Copy(matrix.Dense{Rows: a.Cols, Cols: a.Rows, Stride: 2 * r.width, Data: r.data[k*r.width:]}, from.T())
	}
}

// Row returns row i of a and of b, followed by padding.
func (r *Rows) Row(i int) (a, b []float64) {
	both := r.data[2*i*r.width:][:2*r.width]
	return both[:r.width:r.width], both[r.width:]
}

// Weights are those of the leading columns, in the form that Gap needs.
type Weights struct{ padded []float64 }

// Pad prepares one or more weights for Gap.
func Pad(weights []float64) Weights {
	return Weights{startFrom(nil, weights, wholeLanes(len(weights)))}
}

// Gap returns d·d, d·bᵢ and d·bⱼ, where d is the weights times aᵢ − aⱼ.
func (r *Rows) Gap(weights Weights, i, j int) (square, withI, withJ float64) {
	ai, bi := r.Row(i)
	aj, bj := r.Row(j)
	return r.kernels.gaps(weights.padded, ai[:len(weights.padded)], aj, bi, bj)
}
