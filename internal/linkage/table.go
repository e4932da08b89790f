package linkage

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// Inside the package a table is stored transposed, so that Col(i) is row i.

const (
	rounding = 1e-14  // the relative spread of a column that is constant but for rounding
	jitter   = 1e-10  // keeps a matrix positive definite through rounding
	tiny     = 1e-300 // keeps a divisor off zero
	mostNats = 200    // keeps a likelihood ratio safe to add, multiply and divide
)

// A frame is a table with its columns centred and scaled.
type frame struct {
	rows, correlation matrix.Dense
	mean, scale       []float64
}

// standardise centres and scales a's columns, and keeps gross outliers from setting either. A constant column becomes zeros.
func (s *solver) standardise(a matrix.Dense) frame {
	const rounds = 7             // each can uncover outliers that larger ones hid
	far := 5 * float64(a.Cols+4) // a squared length that a Gaussian row reaches less than once in a million
	f := frame{matrix.New(a.Cols, a.Rows), matrix.New(a.Cols, a.Cols), make([]float64, a.Cols), make([]float64, a.Cols)}
	weight, scaled := filled(a.Rows, 1.0), make([]float64, a.Rows)
	for round, outliers := 0, true; outliers && round < rounds; round++ {
		for k := range a.Cols {
			size := floats.Norm(a.Col(k), math.Inf(1)) + tiny // keeps squares in range, whatever the units
			mean, deviation := stat.PopMeanStdDev(floats.ScaleTo(scaled, 1/size, a.Col(k)), weight)
			if !(deviation > rounding) {
				deviation = math.Inf(1)
			}
			f.mean[k], f.scale[k] = size*mean, size*deviation
			for i, v := range scaled {
				f.rows.Set(k, i, (v-mean)/deviation)
			}
		}
		total := sum(weight)
		s.work.Gram(f.correlation, gather(f.rows, indices(a.Rows), func(i int) float64 { return math.Sqrt(weight[i] / total) }).N())
		outliers = false
		for i, size := range squaredLengths(f.rows) {
			if size > far {
				weight[i], outliers = (far/size)*(far/size), true
			}
		}
	}
	return f
}

// whitener returns the transpose of the matrix that takes standardised rows to uncorrelated ones. A positive ridge damps
// the directions of little variance. Without one, a column that the earlier ones explain gets no coordinate.
func (s *solver) whitener(f frame, ridge float64) matrix.Dense {
	root := pick(f.correlation, indices(f.correlation.Cols))
	s.inverseRoot(root, ridge+jitter)
	transposed := s.transpose(root)
	return pick(transposed, slices.DeleteFunc(indices(root.Rows), func(k int) bool {
		return f.correlation.At(k, k) == 0 || jitter*vector.SquaredNorm(transposed.Col(k)) > 0.1 // of its variance is jitter
	}))
}

// inverseRoot replaces a by the inverse Cholesky factor of a + ridge·I, and returns the factor's log determinant.
func (s *solver) inverseRoot(a matrix.Dense, ridge float64) (logDet float64) {
	for k := range a.Rows {
		a.Set(k, k, a.At(k, k)*(1+jitter)+ridge)
	}
	must(s.work.Cholesky(a))
	for k := range a.Rows {
		logDet += math.Log(a.At(k, k))
	}
	s.work.Invert(a)
	return logDet
}

// principalAxes returns the leading eigenvectors of a covariance, roughly, by subspace iteration.
func (s *solver) principalAxes(covariance matrix.Dense, count int) matrix.Dense {
	const rounds = 8 // axes that this does not tell apart have much the same variance
	axes, random := matrix.New(covariance.Rows, count), newRandom()
	for k := range axes.Data {
		axes.Data[k] = random.NormFloat64()
	}
	for range rounds {
		axes = s.product(covariance.N(), axes.N())
		for k := range count {
			for earlier := range k {
				vector.AddScaled(axes.Col(k), -vector.Dot(axes.Col(k), axes.Col(earlier)), axes.Col(earlier))
			}
			vector.Scale(axes.Col(k), 1/math.Sqrt(vector.SquaredNorm(axes.Col(k))+tiny))
		}
	}
	return axes
}

// newRandom gives the same draws on every call, so that results repeat.
func newRandom() *rand.Rand { return rand.New(rand.NewPCG(0, 0)) }

func (s *solver) product(a, b matrix.Operand) (c matrix.Dense) {
	s.work.SetProduct(&c, a, b)
	return c
}

func (s *solver) transpose(a matrix.Dense) matrix.Dense {
	t := matrix.New(a.Cols, a.Rows)
	s.work.Copy(t, a.T())
	return t
}

// gather returns the listed columns of a, the k-th times factor(k).
func gather(a matrix.Dense, list []int, factor func(k int) float64) matrix.Dense {
	picked := matrix.New(a.Rows, len(list))
	for k, j := range list {
		floats.ScaleTo(picked.Col(k), factor(k), a.Col(j))
	}
	return picked
}

func pick(a matrix.Dense, list []int) matrix.Dense {
	return gather(a, list, func(int) float64 { return 1 })
}

// mapColumns returns a matrix of a's shape, each of whose columns is filled from a's.
func mapColumns(a matrix.Dense, fill func(to, from []float64)) matrix.Dense {
	mapped := matrix.New(a.Rows, a.Cols)
	for k := range a.Cols {
		fill(mapped.Col(k), a.Col(k))
	}
	return mapped
}

// sortedBy returns the rows in ascending order of their keys.
func sortedBy(rows []int, key []float64) []int {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b int) int { return cmp.Compare(key[a], key[b]) })
}

func squaredLengths(a matrix.Dense) []float64 {
	lengths := make([]float64, a.Cols)
	for i := range lengths {
		lengths[i] = vector.SquaredNorm(a.Col(i))
	}
	return lengths
}

func indices(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// paired lists the rows of Y that have a partner, and those partners.
func paired(partner []int) (rows, partners []int) {
	for i, j := range partner {
		if j >= 0 {
			rows, partners = append(rows, i), append(partners, j)
		}
	}
	return rows, partners
}

// holders inverts a matching.
func holders(partner []int, xRows int) []int {
	holder := filled(xRows, -1)
	for i, j := range partner {
		if j >= 0 {
			holder[j] = i
		}
	}
	return holder
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func sum(v []float64) float64            { return floats.Sum(v) }
func clamp(v, low, high float64) float64 { return min(max(v, low), high) }

func filled[T any](n int, value T) []T { return slices.Repeat([]T{value}, n) }

func odds(logRatio float64) float64 { return math.Exp(clamp(logRatio, -mostNats, mostNats)) }
