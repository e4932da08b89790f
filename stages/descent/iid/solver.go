package iid

import (
	"math"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/random"
)

// A solver holds the scratch of one trial after another.
type solver struct {
	*linalg.Workspace
	generator random.Generator
	rows      random.Design
	tau       []float64
	weight    float64 // every entry of w*
	x, gram   matrix.Dense
}

// A fit is what one X gives.
type fit struct {
	bias, trace float64
	estimator   []float64 // X⁺Xw*, if n < d
}

func newSolver(set isa.Set, tau []float64, n int) *solver {
	d := len(tau)
	return &solver{
		Workspace: linalg.New(set), generator: random.New(set), weight: 1 / math.Sqrt(float64(d)),
		tau: tau, x: matrix.New(n, d), gram: matrix.New(min(n, d), min(n, d)),
	}
}

func (s *solver) draw(key random.Key) {
	fillRows(s.rows, s.generator, key, s.x)
	for j, tau := range s.tau {
		vector.Scale(s.x.Col(j), math.Sqrt(tau))
	}
}

// solve inverts the Cholesky factor L of the smaller Gram matrix, whose inverse is then L⁻ᵀL⁻¹.
func (s *solver) solve() (fit, error) {
	n, d := s.x.Rows, s.x.Cols
	s.gram.Clear()
	s.AddGram(s.gram, 1, matrix.Operand{Dense: s.x, Op: n >= d})
	if err := s.Cholesky(s.gram); err != nil {
		return fit{}, err
	}
	s.Invert(s.gram)
	var f fit
	for j := range s.gram.Cols {
		below := s.gram.Col(j)[j:]
		f.trace += vector.Dot(below, below)
	}
	if n >= d {
		return f, nil
	}
	y, whitened, dual := make([]float64, n), make([]float64, n), make([]float64, n)
	for j := range d {
		vector.AddScaled(y, s.weight, s.x.Col(j))
	}
	for j := range n {
		vector.AddScaled(whitened[j:], y[j], s.gram.Col(j)[j:])
	}
	for j := range n {
		dual[j] = vector.Dot(whitened[j:], s.gram.Col(j)[j:])
	}
	f.estimator = make([]float64, d)
	for j := range d {
		f.estimator[j] = vector.Dot(dual, s.x.Col(j))
		deviation := f.estimator[j] - s.weight
		f.bias += float64(deviation * deviation)
	}
	return f, nil
}
