package regression

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// A table has its columns centred and scaled. A constant column is zeros.
type table struct {
	matrix.Dense
	mean, scale []float64
	work        *linalg.Workspace
}

func standardise(a matrix.Dense) table {
	const rounding = 1e-14 // the relative spread of a column that is constant but for rounding
	t := table{matrix.New(a.Rows, a.Cols), make([]float64, a.Cols), make([]float64, a.Cols), linalg.New(isa.Default())}
	for k := range a.Cols {
		t.mean[k], t.scale[k] = stat.Mean(a.Col(k), nil), 1
		copy(t.Col(k), a.Col(k))
		floats.AddConst(-t.mean[k], t.Col(k))
		if spread := floats.Norm(t.Col(k), 2) / math.Sqrt(float64(a.Rows)); spread > rounding*math.Abs(t.mean[k]) {
			t.scale[k] = spread
			vector.Scale(t.Col(k), 1/spread)
		} else {
			clear(t.Col(k))
		}
	}
	return t
}

// precision inverts the correlations plus a ridge. A column that the earlier ones explain gets zeros, and the rest are counted.
func (t table) precision(ridge float64) (inverse matrix.Dense, rank int) {
	const collinear = 1e-11 // the share of its variance that a column must add
	p := t.Cols
	gram, upper, kept := matrix.New(p, p), matrix.New(p, p), make([]bool, p)
	t.work.Gram(gram, t.T())
	vector.Scale(gram.Data, 1/float64(t.Rows))
	for k := range p { // Cholesky, with a unit column for each one that is dropped
		column := upper.Col(k)
		for r := range k {
			if kept[r] {
				column[r] = (gram.At(k, r) - vector.Dot(column[:r], upper.Col(r))) / upper.At(r, r)
			}
		}
		rest := gram.At(k, k) + ridge - vector.SquaredNorm(column)
		if kept[k] = gram.At(k, k) > 0 && rest > collinear; kept[k] {
			column[k], rank = math.Sqrt(rest), rank+1
		} else {
			clear(column)
			column[k] = 1
		}
	}
	t.work.Copy(gram, upper.T())
	t.work.Invert(gram)
	for k := range p {
		if !kept[k] {
			gram.Set(k, k, 0)
		}
	}
	t.work.Gram(upper, gram.T())
	return upper, rank
}

// meanFilled returns a copy of a with each NaN replaced by its column's mean, and the places of those in its Data.
func meanFilled(a matrix.Dense) (full matrix.Dense, gaps []int) {
	full = matrix.New(a.Rows, a.Cols)
	for k := range a.Cols {
		known := slices.DeleteFunc(slices.Clone(a.Col(k)), math.IsNaN)
		mean := floats.Sum(known) / float64(max(1, len(known)))
		for i, v := range a.Col(k) {
			if math.IsNaN(v) {
				v, gaps = mean, append(gaps, k*a.Rows+i)
			}
			full.Set(i, k, v)
		}
	}
	return full, gaps
}

// FillGaps predicts each NaN from the rest of its own row. The other table has no say, so a filled cell cannot vouch for a partner.
func FillGaps(a matrix.Dense) matrix.Dense {
	if !slices.ContainsFunc(a.Data, math.IsNaN) {
		return a
	}
	full, gaps := meanFilled(a)
	t := standardise(full)
	precision, _ := t.precision(float64(a.Cols) / float64(a.Rows)) // the ridge is the sampling noise of the correlations
	pull := matrix.New(a.Rows, a.Cols)
	t.work.Mul(pull, t.N(), precision.N())
	for _, g := range gaps {
		if k := g / a.Rows; precision.At(k, k) > 0 {
			full.Data[g] -= t.scale[k] * pull.Data[g] / precision.At(k, k)
		}
	}
	return full
}
