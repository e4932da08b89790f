package linkage

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"phaselab/internal/numeric/matrix"
)

const (
	rowsPerComponent = 8    // rows that it takes to learn the noise in one coordinate of Y
	mostCondensed    = 1000 // columns of Y; the eigenvectors take time cubic in them
	leastRetained    = 0.6  // the share of Y's variance that its components must hold
)

// find searches with all of Y. If that leaves rows in doubt and Y has too many
// columns for its rows, Y's leading principal components get a turn.
func find(ctx context.Context, p Problem, printed []int) (*solver, finding, error) {
	s := newSolver(ctx, p)
	f, err := s.search(printed)
	if err != nil || p.Estimator != Alternating || f.anchor == nil || s.y.Rows <= max(narrow, p.Y.Rows/rowsPerComponent) || p.Y.Cols > mostCondensed {
		return s, f, err
	}
	merit := s.merit(f)
	if merit > 0.95*float64(min(p.X.Rows, p.Y.Rows)) {
		return s, f, nil
	}
	condensed, ok := p, false
	if condensed.Y, ok = s.components(min(p.Y.Rows/rowsPerComponent, p.Y.Cols/4)); !ok {
		return s, f, nil
	}
	other := newSolver(ctx, condensed)
	other.Problem, other.twins = p, s.twins
	g, err := other.search(nil)
	if err != nil || other.merit(g) > merit {
		return other, g, err
	}
	return s, f, nil
}

// merit ranks findings: any trusted one first, then by the pairs beyond doubt.
func (s *solver) merit(f finding) float64 {
	if s.judge(f) != sound {
		return -1
	}
	return s.decisive(f)
}

// components returns Y's leading principal components, if they hold most of it.
func (s *solver) components(count int) (matrix.Dense, bool) {
	y, m := standardiseRobustly(s.work, s.Y), s.Y.Cols
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(m, y.correlation.Data), true) {
		return matrix.Dense{}, false
	}
	variances := eigen.Values(nil) // ascending
	if sum(variances[m-count:]) < leastRetained*sum(variances) {
		return matrix.Dense{}, false
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	axes := matrix.New(m, count)
	for k := range count {
		mat.Col(axes.Col(k), m-1-k, &vectors)
	}
	return product(s.work, y.rows.T(), axes.N()), true
}
