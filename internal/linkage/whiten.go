package linkage

import (
	"math"
	"slices"

	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// Inside the package a table is stored transposed, so that Col(i) is row i.

// collinear is the share of its variance that a column must add to be kept.
const collinear = 1e-11

// A frame is a table with its columns centred and scaled.
type frame struct {
	rows        matrix.Dense // columns × rows
	mean, scale []float64
	correlation matrix.Dense
}

// standardise centres and scales a's columns under the given weights of rows.
// A constant column becomes zeros.
func standardise(w *linalg.Workspace, a matrix.Dense, weight []float64) frame {
	f := frame{matrix.New(a.Cols, a.Rows), make([]float64, a.Cols), make([]float64, a.Cols), matrix.New(a.Cols, a.Cols)}
	total := sum(weight)
	for k := range a.Cols {
		values := a.Col(k)
		low, high := slices.Min(values), slices.Max(values)
		f.mean[k], f.scale[k] = vector.Dot(values, weight)/total, 1
		size := math.Abs(low) + math.Abs(high) // keeps squares in range, whatever the units
		if high-low <= 1e-14*size {
			continue
		}
		variance := 0.0
		for i, v := range values {
			d := (v - f.mean[k]) / size
			variance += weight[i] * d * d / total
		}
		if variance == 0 {
			continue
		}
		f.scale[k] = size * math.Sqrt(variance)
		for i, v := range values {
			f.rows.Set(k, i, (v-f.mean[k])/f.scale[k])
		}
	}
	w.Gram(f.correlation, gather(f.rows, indices(a.Rows), func(i int) float64 { return math.Sqrt(weight[i] / total) }).N())
	return f
}

// standardiseRobustly keeps gross outliers from setting the centre and scale.
func standardiseRobustly(w *linalg.Workspace, a matrix.Dense) frame {
	weight := filled(a.Rows, 1.0)
	far := float64(5*a.Cols + 20)
	for round := 0; ; round++ {
		f, outliers := standardise(w, a, weight), false
		for i := range weight {
			if size := vector.SquaredNorm(f.rows.Col(i)); size > far {
				weight[i], outliers = (far/size)*(far/size), true
			}
		}
		if !outliers || round == 6 {
			return f
		}
	}
}

// whitener returns the matrix that takes standardised rows to uncorrelated
// ones, with at most limit coordinates. It ignores a column that the earlier
// ones explain. A positive ridge damps the directions of little variance.
func (f frame) whitener(w *linalg.Workspace, ridge float64, limit int) matrix.Dense {
	p := f.correlation.Rows
	lower := matrix.New(p, p) // Col(r) is row r of a Cholesky factor
	var kept []int
	for k := 0; k < p && len(kept) < limit; k++ {
		row := lower.Col(len(kept))
		for r, earlier := range kept {
			row[r] = (f.correlation.At(k, earlier) - vector.Dot(row[:r], lower.Col(r))) / lower.At(r, r)
		}
		own := f.correlation.At(k, k)
		if rest := own + ridge - vector.Dot(row[:len(kept)], row); own > 0 && rest > collinear {
			row[len(kept)] = math.Sqrt(rest)
			kept = append(kept, k)
		}
	}
	inverse, whitener := matrix.New(len(kept), len(kept)), matrix.New(len(kept), p)
	if len(kept) == 0 {
		return whitener
	}
	for r := range kept {
		for c := range r + 1 {
			inverse.Set(r, c, lower.At(c, r))
		}
	}
	w.Invert(inverse)
	for c, k := range kept {
		copy(whitener.Col(k), inverse.Col(c))
	}
	return whitener
}

func product(w *linalg.Workspace, a, b matrix.Operand) matrix.Dense {
	rows, cols := a.Dense.Rows, b.Dense.Cols
	if a.Op == matrix.Transposed {
		rows = a.Dense.Cols
	}
	if b.Op == matrix.Transposed {
		cols = b.Dense.Rows
	}
	c := matrix.New(rows, cols)
	w.Mul(c, a, b)
	return c
}

// gather returns the listed columns of a, the k-th times factor(k).
func gather(a matrix.Dense, list []int, factor func(k int) float64) matrix.Dense {
	picked := matrix.New(a.Rows, len(list))
	for k, j := range list {
		to, by := picked.Col(k), factor(k)
		for r, v := range a.Col(j) {
			to[r] = by * v
		}
	}
	return picked
}

func unscaled(int) float64 { return 1 }

func squaredLengths(a matrix.Dense) []float64 {
	lengths := make([]float64, a.Cols)
	for i := range lengths {
		lengths[i] = vector.SquaredNorm(a.Col(i))
	}
	return lengths
}

func sum(v []float64) float64 {
	total := 0.0
	for _, x := range v {
		total += x
	}
	return total
}

func indices(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

func clamp(v, low, high float64) float64 { return min(max(v, low), high) }

// odds turns a log likelihood ratio into a ratio that is safe to add and divide.
func odds(logRatio float64) float64 { return math.Exp(clamp(logRatio, -200, 200)) }
