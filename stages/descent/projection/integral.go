package projection

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
)

// An integral averages a column's residual over that column. If A is XXᵀ without it, the mean is
//
//	∫₀^∞ e^(−s) det(I + 2sτA⁻¹)^(−1/2) ds.
//
// All columns share nodes in c = 2sτ, evenly spaced in log c, where the trapezoid rule converges geometrically.
type integral struct {
	nodes   []float64
	weights matrix.Dense // a row for each column of X, a column for each node

	eigen                  mat.EigenSym
	vectors                mat.Dense
	squares, kernels, sums matrix.Dense
}

// These leave a relative error of about 10⁻⁶.
const (
	nodeStep  = 0.6
	firstNode = 1e-6 // times the smallest scale
	lastNode  = 40   // times the largest eigenvalue
)

func newIntegral(tau []float64, lambda float64) *integral {
	q := &integral{}
	for c, last := firstNode*min(lambda, slices.Min(tau)), lastNode*slices.Max(tau); c < last; c *= math.Exp(nodeStep) {
		q.nodes = append(q.nodes, c)
	}
	q.weights = matrix.New(len(tau), len(q.nodes))
	for k, c := range q.nodes {
		for j, t := range tau {
			s := c / (2 * t)
			q.weights.Set(j, k, nodeStep*s*math.Exp(-s))
		}
	}
	return q
}

// average fills in the columns of x, each with the control variate that takes its residual to the mean.
// By the rank-one formula, the eigenvalues μ and vectors u of gram serve every column:
//
//	det(I + cA⁻¹) = Π(1 + c/μ) · (1 + Σ (uᵀx)² c/(μ(μ+c)) / residual).
func (q *integral) average(work *linalg.Workspace, columns []column, x, gram matrix.Dense) error {
	n, d, count := x.Rows, x.Cols, len(q.nodes)
	if !q.eigen.Factorize(mat.NewSymDense(n, gram.Data), true) || q.eigen.RawValues()[0] <= 0 {
		return linalg.ErrNotPositive
	}
	mu := q.eigen.RawValues()
	q.eigen.VectorsTo(&q.vectors)
	transposed := matrix.Dense{Rows: n, Cols: n, Stride: n, Data: q.vectors.RawMatrix().Data} // gonum stores rows
	q.squares.Resize(d, n)
	work.Mul(q.squares, x.T(), transposed.T())
	for i, v := range q.squares.Data {
		q.squares.Data[i] = v * v
	}

	// One product gives the sum at every node, then the leverages, then the parts of the trace.
	q.kernels.Resize(n, count+2)
	for i, m := range mu {
		for k, c := range q.nodes {
			q.kernels.Set(i, k, c/(m*(m+c)))
		}
		q.kernels.Set(i, count, 1/m)
		q.kernels.Set(i, count+1, 1/(m*m))
	}
	q.sums.Resize(d, count+2)
	work.Mul(q.sums, q.squares.N(), q.kernels.N())

	for j := range columns {
		residual := residualOf(q.sums.At(j, count))
		columns[j] = column{residual: residual, tracePart: q.sums.At(j, count+1), control: -residual}
	}
	for k, c := range q.nodes {
		det := 1.0 // It may overflow, and the term is then rightly zero.
		for _, m := range mu {
			det *= 1 + c/m
		}
		weights := q.weights.Col(k)
		for j, sum := range q.sums.Col(k) {
			columns[j].control += weights[j] / math.Sqrt(det*(1+sum/columns[j].residual))
		}
	}
	return nil
}
