package linkage

import (
	"context"
	"math"
	"slices"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// Match returns the matching of Solve, without the evidence.
func Match(ctx context.Context, p Problem) ([]int, error) {
	p, err := p.validated()
	if err != nil {
		return nil, err
	}
	if p.Estimator != Alternating {
		return p.matchAsPrinted(ctx)
	}
	_, found, err := find(ctx, p, nil)
	return found.match, err
}

// Solve matches the rows and weighs the evidence. Where Alternating finds no
// relation at all, it leaves the rows as they stand.
func Solve(ctx context.Context, p Problem) (Result, error) {
	p, err := p.validated()
	if err != nil {
		return Result{}, err
	}
	var printed []int
	if p.Estimator != Alternating {
		if printed, err = p.matchAsPrinted(ctx); err != nil {
			return Result{}, err
		}
	}
	s, found, err := find(ctx, p, printed)
	if err != nil {
		return Result{}, err
	}
	if printed != nil {
		found.match = printed
	}
	return s.report(found), nil
}

// A solver is a Problem in whitened coordinates.
type solver struct {
	Problem
	ctx    context.Context
	work   *linalg.Workspace
	blocks []block
	twins  duplicates
	// x ends with a coordinate of ones, for the intercept; for Oracle it holds
	// the predictions instead. The rows of X are followed by the blocks' means.
	x           matrix.Dense
	y, yDamped  matrix.Dense
	xVariance   float64   // summed over the coordinates
	logMarginal []float64 // the log density of each row of Y on its own
}

// damping is the ridge on correlations in whitening. In real tables, directions
// of little variance are mostly noise.
const damping = 1

func newSolver(ctx context.Context, p Problem) *solver {
	s := &solver{Problem: p, ctx: ctx, work: linalg.New(isa.Default()), blocks: p.split(),
		twins: duplicates{countCopies(p.X, p.XBlock), countCopies(p.Y, p.YBlock)}}
	y := standardiseRobustly(s.work, p.Y)
	// With as many coordinates as rows, whitening would put all rows equally far apart.
	whitener := y.whitener(s.work, 0, max(1, p.Y.Rows/2))
	if whitener.Rows == 0 {
		return s
	}
	s.y = product(s.work, whitener.N(), y.rows.N())
	s.yDamped = product(s.work, y.whitener(s.work, damping, p.Y.Cols).N(), y.rows.N())
	s.logMarginal = squaredLengths(s.y)
	marginal := fitStudent(s.y.Rows, s.logMarginal, filled(p.Y.Rows, 1.0))
	for i, squared := range s.logMarginal {
		s.logMarginal[i] = marginal.logDensity(squared)
	}
	if p.Estimator == Oracle {
		fitted := p.predict(s.work)
		for k := range fitted.Cols {
			for j, v := range fitted.Col(k) {
				fitted.Set(j, k, (v-y.mean[k])/y.scale[k])
			}
		}
		s.x = product(s.work, whitener.N(), fitted.T())
		return s
	}
	x := standardiseRobustly(s.work, p.X)
	if whitener = x.whitener(s.work, damping, p.X.Cols); whitener.Rows == 0 {
		return s
	}
	s.x = matrix.New(whitener.Rows+1, p.X.Rows+len(s.blocks))
	s.work.Mul(s.x.Block(0, 0, whitener.Rows, p.X.Rows), whitener.N(), x.rows.N())
	s.xVariance = min(float64(whitener.Rows), vector.SquaredNorm(s.x.Data)/float64(p.X.Rows))
	for j := range p.X.Rows {
		s.x.Set(whitener.Rows, j, 1)
	}
	for b, rows := range s.blocks {
		mean := s.x.Col(p.X.Rows + b)
		for _, j := range rows.x {
			for k, v := range s.x.Col(j) {
				mean[k] += v / float64(len(rows.x))
			}
		}
	}
	return s
}

// A finding is a matching and what led to it. Its anchor is nil if there was
// nothing to fit, and its model is nil if no relation was found.
type finding struct {
	match  []int
	anchor *anchor
	model  *model
	prior  prior
	beliefs
}

// search finds a relation along Start, along the order of the rows, in the
// blocks or in the oracle's matching, and then alternates from it.
func (s *solver) search(printed []int) (finding, error) {
	start := slices.Clone(s.Start)
	for i, j := range start {
		if j >= 0 && !s.allowed(i, j) {
			start[i] = -1
		}
	}
	if s.x.Rows == 0 || len(s.blocks) == 0 || s.Estimator == Paper && min(s.X.Rows, s.Y.Rows) < s.X.Cols+spareRows {
		return finding{match: start}, s.ctx.Err()
	}
	a, err := s.anchorAt(start)
	if err == nil && (!a.sharp || a.wrongInRuns()) {
		a, err = s.reorder(a)
	}
	if err != nil {
		return finding{}, err
	}
	best, hinted := finding{match: start, anchor: a}, s.Estimator == Oracle || len(s.blocks) > 1
	// A hunch is worth a try, unless the files are large and chance could explain it.
	if a.evidence > minEvidence/2+min(s.pairs()/2e5, float64(s.x.Rows*s.y.Rows)/2)*(1-a.kept) {
		if best, err = s.alternateFrom(a); err != nil || !hinted || s.judge(best) == sound {
			return best, err
		}
	}
	if !hinted {
		return best, nil
	}
	hint := pairing{printed, filled(s.Y.Rows, 1.0)}
	if s.Estimator != Oracle {
		hint.partner = filled(s.Y.Rows, -1)
		for b, rows := range s.blocks {
			for _, i := range rows.y {
				hint.partner[i] = s.X.Rows + b
			}
		}
	}
	var m *model
	for range 3 {
		if m, err = s.fit(hint, m); err != nil {
			return finding{}, err
		}
	}
	loose := &anchor{pairing: pairing{start, make([]float64, len(start))}, model: m}
	if s.Estimator != Oracle {
		loose.evidence, loose.kept = sum(m.logRatios(hint.partner)), 1 // no pair was picked
	}
	other, err := s.alternate(loose, m)
	if err != nil || s.judge(other) == sound || best.model == nil && loose.evidence > minEvidence {
		return other, err
	}
	return best, nil
}

// alternateFrom also gives a's rival its turn: with many columns, a mixture
// that lost on the starting pairs may win once the moved rows join the fit.
func (s *solver) alternateFrom(a *anchor) (finding, error) {
	f, err := s.alternate(a, a.model)
	if err != nil || a.rival == nil || a.rival.kept > 0.9 || s.y.Rows <= narrow {
		return f, err
	}
	other, err := s.alternate(a.rival, a.rival.model)
	if err != nil || s.surplus(other) > max(s.surplus(f), 0)+minEvidence {
		return other, err
	}
	return f, nil
}

// alternate weighs all pairs under the model and refits the model to the
// likely ones, in turn, until the beliefs settle or stop sharpening.
func (s *solver) alternate(a *anchor, m *model) (finding, error) {
	f := finding{anchor: a, model: m, prior: s.newPrior(a, sum(a.weight), 0)}
	rounds := int(clamp(2e9/s.pairs(), 5, 40))
	held, before := a.pairing, a.pairing
	highest, stalled := 0.0, 0
	for round := 1; ; round++ {
		g, err := s.candidates(f.model, held, f.prior)
		if err != nil {
			return finding{}, err
		}
		f.beliefs = g.propagate()
		next, change := f.training(), 0.0
		for i, j := range next.partner {
			if j == before.partner[i] {
				change += math.Abs(next.weight[i] - before.weight[i])
			} else {
				change += max(next.weight[i], before.weight[i])
			}
		}
		total := sum(next.weight)
		if stalled++; total > 1.01*highest {
			highest, stalled = total, 0
		}
		// Rounds are dear on large files, and a recovery that will succeed grows fast.
		hopeless := s.pairs() > 5e7 && total < float64(len(next.weight))/4 && total < 1.2*sum(before.weight)
		if round == rounds || hopeless || stalled == 3 || change < 0.002*total || slices.Min(next.weight) > 0.9999 {
			f.match, err = s.finish(f)
			return f, err
		}
		if f.model, err = s.fit(next, f.model); err != nil {
			return finding{}, err
		}
		before, held.weight, f.prior = next, f.stayed, s.newPrior(a, sum(f.stayed), sum(f.lonely))
	}
}

// pairs counts the pairs of rows that the blocks allow.
func (s *solver) pairs() float64 {
	pairs := 0.0
	for _, b := range s.blocks {
		pairs += float64(len(b.x)) * float64(len(b.y))
	}
	return pairs
}
