// Package regression is least squares on joined tables: with standard errors, empty cells, and a known share of wrong pairs.
package regression

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// A Fit is Y ≈ intercept + X·B. Row 0 of each matrix is for the intercept, and then comes one for each column
// of X. A column that the earlier ones determine gets zeros. An error that cannot be estimated is NaN.
type Fit struct{ Coefficients, StandardErrors matrix.Dense }

// A Sample is the rows to fit. X must be complete, and Y may hold NaN for a cell to leave out.
type Sample struct {
	X, Y matrix.Dense
	// Uneven asks for the sandwich estimator of the errors, which lets each row have its own noise.
	Uneven bool
}

// Fit is least squares, or the shortest solution in standard units if the rows are too few to determine one.
func (s Sample) Fit() Fit {
	const shortest = 1e-8 // a ridge that only breaks the tie
	n, p, ridge := s.X.Rows, s.X.Cols, 0.0
	if n <= p {
		ridge = shortest
	}
	fit := Fit{matrix.New(p+1, s.Y.Cols), matrix.New(p+1, s.Y.Cols)}
	if n == 0 {
		return fit
	}
	x := standardise(s.X)
	precision, rank := x.precision(ridge)
	// Column k of influence is what a unit of Y in each row adds to coefficient k.
	influence := matrix.New(n, p+1)
	x.work.Mul(influence.Block(0, 1, n, p), x.N(), precision.N())
	floats.AddConst(1/float64(n), influence.Col(0))
	for k := range p {
		vector.Scale(influence.Col(k+1), 1/float64(n)/x.scale[k])
		vector.AddScaled(influence.Col(0), -x.mean[k], influence.Col(k+1))
	}
	y, gaps := meanFilled(s.Y)
	residual := matrix.New(n, y.Cols)
	// Putting the fit into the empty cells, again and again, converges to the fit without them.
	const mostRounds, tolerance = 100, 1e-10
	for round, change := 0, math.Inf(1); round < mostRounds && change > tolerance; round++ {
		x.work.Mul(fit.Coefficients, influence.T(), y.N())
		copy(residual.Data, y.Data)
		x.work.AddMul(residual, -1, s.X.N(), fit.Coefficients.Block(1, 0, p, y.Cols).N())
		for c := range y.Cols {
			floats.AddConst(-fit.Coefficients.At(0, c), residual.Col(c))
		}
		change = 0
		for _, g := range gaps {
			y.Data[g] -= residual.Data[g]
			change = max(change, math.Abs(residual.Data[g])/(math.Abs(y.Data[g])+math.SmallestNonzeroFloat64))
		}
	}
	freedom := slices.Repeat([]float64{float64(n - 1 - rank)}, y.Cols)
	for _, g := range gaps {
		freedom[g/n]--
	}
	for c, f := range freedom {
		variances := residual.Col(c)
		if floats.Mul(variances, variances); !s.Uneven {
			copy(variances, slices.Repeat([]float64{floats.Sum(variances) / float64(n)}, n))
		}
		if f < 1 {
			f = math.NaN()
		}
		vector.Scale(variances, float64(n)/f)
	}
	floats.Mul(influence.Data, influence.Data)
	x.work.Mul(fit.StandardErrors, influence.T(), residual.N())
	for k, v := range fit.StandardErrors.Data {
		fit.StandardErrors.Data[k] = math.Sqrt(v)
	}
	return fit
}

// ExpectedPartners returns the row of X that a row of Y has on average, if a share of the rows went to another row
// of their block. Fitting to these undoes the flattening of the slopes (Lahiri and Larsen's estimator). Nil is one block.
func ExpectedPartners(x matrix.Dense, blockOf []int, share float64) matrix.Dense {
	if blockOf == nil {
		blockOf = make([]int, x.Rows)
	}
	expected, sizes := matrix.New(x.Rows, x.Cols), make([]float64, slices.Max(blockOf)+1)
	for _, b := range blockOf {
		sizes[b]++
	}
	for k := range x.Cols {
		sums := make([]float64, len(sizes))
		for j, v := range x.Col(k) {
			sums[blockOf[j]] += v
		}
		for j, v := range x.Col(k) {
			if b := blockOf[j]; sizes[b] > 1 {
				v += share * ((sums[b]-v)/(sizes[b]-1) - v)
			}
			expected.Set(j, k, v)
		}
	}
	return expected
}
