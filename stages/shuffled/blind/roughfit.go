package blind

import (
	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/stages/shuffled/model"
)

// How many terms are summed at a time. Fewer are slower, but bound the error more tightly. They are tuned by timing.
const (
	runOfRows    = 64
	runOfColumns = 100
)

// A roughFit is U = Y(YᵀX) in float32, with a bound on its error.
//
// It is formed as L·G·(LᵀX). In general L = Y and G = I. Without noise L may be V and G = BBᵀ, so that Y is never needed.
// The matrices are stored transposed, which makes each row of the data contiguous.
type roughFit struct {
	work       *linalg.Workspace
	x, v, y, u matrix.Dense32
	left       *matrix.Dense32 // L

	gram                  matrix.Dense // a G that is not diagonal
	gram32, cross, middle matrix.Dense32
	// An error in LᵀX grows by at most stretch on its way to G·(LᵀX), and the later roundings add lateError. Both are in Frobenius norms.
	stretch, lateError float64

	xLength []float64
}

// avoidingYPays reports whether products with a p×p G are no larger than those with Y.
func avoidingYPays(n, p, m int) bool { return p <= min(n, m) }

func (f *roughFit) form(d model.LazyDraw) {
	m := f.work
	m.Narrow(&f.x, d.X.T())
	f.v.Resize(f.x.Dims())
	for i, j := range d.Perm {
		copy(f.v.Col(i), f.x.Col(j))
	}
	diagonal, full := d.B.Parts()
	avoidsY := d.Noiseless && avoidingYPays(d.X.Rows, d.X.Cols, max(len(diagonal), full.Cols))
	if f.left = &f.v; !avoidsY {
		f.left = &f.y
		m.Narrow(&f.y, d.Y().T())
	}
	m.Mul32(&f.cross, &f.x, f.left, matrix.Transposed, runOfRows)

	middle := &f.cross
	f.stretch, f.lateError = 1, 0
	switch {
	case !avoidsY:
	case diagonal != nil:
		f.weigh(diagonal)
	default:
		middle = f.mix(full)
	}
	m.Mul32(&f.u, middle, f.left, matrix.Plain, runOfColumns)
	f.lateError += float64(productError(middle) * f.norm(middle))
}

// weigh multiplies LᵀX, in place, by the G of a diagonal B, whose entries are at most 1.
func (f *roughFit) weigh(diagonal []float64) {
	for l, entry := range diagonal {
		if weight, column := float32(entry*entry), f.cross.Col(l); weight != 1 {
			for k := range column {
				column[k] *= weight
			}
		}
	}
}

// mix returns LᵀX multiplied by the G of a full B.
func (f *roughFit) mix(b matrix.Dense) *matrix.Dense32 {
	f.gram.Resize(b.Rows, b.Rows)
	f.work.Gram(f.gram, b.N())
	f.work.Narrow(&f.gram32, f.gram.N())
	f.work.Mul32(&f.middle, &f.cross, &f.gram32, matrix.Plain, runOfColumns)
	f.stretch = 0
	for l := range f.gram.Cols {
		f.stretch = max(f.stretch, floats.Norm(f.gram.Col(l), 1)) // by Gershgorin's theorem
	}
	f.lateError = productError(&f.cross) * f.norm(&f.cross) * f.norm(&f.gram32)
	return &f.middle
}

// productError bounds the relative error of a product with a on the left, and of up to three roundings of its factors.
func productError(a *matrix.Dense32) float64 {
	_, depth := a.Dims()
	return matrix.Mul32Error(0, depth, runOfColumns) + 3*matrix.Rounding32
}

// norm bounds the Frobenius norm.
func (f *roughFit) norm(a *matrix.Dense32) float64 {
	rows, cols := a.Dims()
	square := 0.0
	for l := range cols {
		square += f.work.Dot32(a.Col(l), a.Col(l))
	}
	return matrix.Length32(square, rows)
}

// Within these limits on the lengths of rows, float32 neither overflows nor loses more to underflow than the bounds allow.
const shortestRow, longestRow = 0x1p-10, 0x1p15

// bound sets errors[i] to a bound on the distance of uᵢ from the true one, given the lengths of V's rows.
// It reports whether the data are in the range where that holds.
func (f *roughFit) bound(errors, vLength []float64, perm []int) (inRange bool) {
	f.xLength = matrix.Aligned(f.xLength, len(perm))
	for i, j := range perm {
		f.xLength[j] = vLength[i]
	}
	crossError := 0.0 // LᵀX is a sum of terms lᵢxᵢᵀ, each of norm ‖lᵢ‖‖xᵢ‖
	for i, x := range f.xLength {
		left := vLength[i]
		if f.left != &f.v {
			row := f.left.Col(i)
			left = matrix.Length32(f.work.Dot32(row, row), len(row))
		}
		if !(left > shortestRow && x > shortestRow && left < longestRow && x < longestRow) {
			return false
		}
		errors[i] = left
		crossError += float64((matrix.Mul32Error(i, len(perm), runOfRows) + 2*matrix.Rounding32) * left * x)
	}
	floats.Scale(float64(f.stretch*crossError)+f.lateError, errors)
	return true
}
