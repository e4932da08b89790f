package linkage

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// A view is a choice of coordinates for the regression. The zero view whitens the tables as they are.
type view struct {
	components int     // the principal components of Y to keep; 0 for all of Y
	rankY      bool    // Y's columns give way to their normal scores, which tames skew and uneven noise
	rankX      bool    // X's normal scores join its columns, which lets the fit bend
	logDamping float64 // of the ridge on X's correlations; directions of less variance count as mostly noise
}

// A solver is a Problem in the coordinates of a view.
type solver struct {
	Problem
	ctx     context.Context
	work    *linalg.Workspace
	blocks  []block
	powers  map[float64]powerTable // kept, as fits mostly end with the same tails
	choices [][]int                // by row of Y: the rows of X in its block
	pairs   float64                // that the blocks allow
	// x ends with a constant coordinate, for the intercept. For Oracle it holds the predictions instead.
	x, y, yDamped matrix.Dense
	xVariance     float64   // summed over the coordinates
	logMarginal   []float64 // the log density of each row of Y on its own
}

// freeIntercept is a constant so large that the ridge leaves the intercept alone. A wide X needs that, or
// centring would let the other rows give a left-out one away. Elsewhere a shrunken intercept saves a pair.
const freeIntercept = 100

func newSolver(ctx context.Context, p Problem, v view) *solver {
	s := &solver{Problem: p, ctx: ctx, work: linalg.New(isa.Default()), blocks: p.split(), powers: map[float64]powerTable{}, choices: make([][]int, p.Y.Rows)}
	for _, b := range s.blocks {
		for _, i := range b.y {
			s.choices[i], s.pairs = b.x, s.pairs+float64(len(b.x))
		}
	}
	if v.rankY {
		p.Y = mapColumns(p.Y, normalScores)
	}
	if v.rankX {
		p.X = joinColumns(p.X, mapColumns(p.X, normalScores))
	}
	y := s.standardise(p.Y)
	if v.components > 0 {
		y = s.standardise(s.product(y.rows.T(), s.principalAxes(y.correlation, v.components).N()))
	}
	whitener := s.whitener(y, 0)
	// With as many coordinates as rows, whitening would put all rows equally far apart.
	if whitener.Cols = min(whitener.Cols, p.Y.Rows/2); whitener.Cols == 0 {
		return s
	}
	s.y, s.yDamped = s.product(whitener.T(), y.rows.N()), s.product(s.whitener(y, 1).T(), y.rows.N())
	s.logMarginal = squaredLengths(s.y)
	marginal := fitStudent(s.y.Rows, s.logMarginal, filled(p.Y.Rows, 1.0))
	for i, squared := range s.logMarginal {
		s.logMarginal[i] = marginal.logDensity(squared)
	}
	if p.Estimator == Oracle {
		fitted := s.predict()
		for k, value := range fitted.Data {
			fitted.Data[k] = (value - y.mean[k%fitted.Rows]) / y.scale[k%fitted.Rows]
		}
		s.x = s.product(whitener.T(), fitted.N())
		return s
	}
	x := s.standardise(p.X)
	if whitener = s.whitener(x, math.Exp(v.logDamping)); whitener.Cols == 0 {
		return s
	}
	rows := s.product(whitener.T(), x.rows.N())
	if rows.Rows > rows.Cols { // the rows span fewer coordinates than they have
		rows = s.product(s.principalAxes(s.product(rows.N(), rows.T()), rows.Cols).T(), rows.N())
	}
	s.xVariance = min(float64(rows.Rows), vector.SquaredNorm(rows.Data)/float64(rows.Cols))
	s.x = matrix.New(rows.Rows+1, rows.Cols)
	for j := range rows.Cols {
		s.x.Set(copy(s.x.Col(j), rows.Col(j)), j, max(1, freeIntercept*indicator(2*rows.Rows > rows.Cols)))
	}
	return s
}

// isEmpty reports that there is nothing to fit.
func (s *solver) isEmpty() bool {
	return s.x.Rows == 0 || len(s.blocks) == 0 || min(s.X.Rows, s.Y.Rows) < MinRows
}

// bestView changes one thing at a time, and keeps each change under which the given pairs stand out more.
func (s *solver) bestView(b *baseline) (*solver, *baseline) {
	const dampingStep = 5 // nats: the ridge goes up or down about 150 times
	var changes []func(*view)
	for _, rowsEach := range []int{2, 4, 8} { // rows for each principal component
		if count := max(1, s.Y.Rows/rowsEach); count < s.Y.Cols {
			changes = append(changes, func(v *view) { v.components = count })
		}
	}
	changes = append(changes, func(v *view) { v.rankY = true }, func(v *view) { v.rankX = true },
		func(v *view) { v.logDamping = -dampingStep }, func(v *view) { v.logDamping = dampingStep })
	var best view
	for _, change := range changes {
		if s.Estimator == Oracle || s.BothSorted || b.decisive {
			break
		}
		s.Progress("learning the relation")
		v := best
		change(&v)
		other := newSolver(s.ctx, s.Problem, v)
		if c := other.baselineAt(s.Start); c.score > max(b.score, significant) {
			best, s, b = v, other, c
		}
	}
	return s, b
}

// normalScores replaces each value by the Gaussian quantile of its rank in its column.
func normalScores(to, from []float64) {
	sorted := slices.Sorted(slices.Values(from))
	for i, v := range from {
		to[i] = distuv.UnitNormal.Quantile(shareBelow(sorted, v))
	}
}

// shareBelow is the share of sorted values under v, with ties counting half.
func shareBelow(sorted []float64, v float64) float64 {
	below, _ := slices.BinarySearch(sorted, v)
	upTo, _ := slices.BinarySearch(sorted, math.Nextafter(v, math.Inf(1)))
	return float64(below+upTo) / float64(2*len(sorted))
}

func joinColumns(a, b matrix.Dense) matrix.Dense {
	return matrix.Dense{Rows: a.Rows, Cols: a.Cols + b.Cols, Stride: a.Rows, Data: slices.Concat(a.Data, b.Data)}
}
