package linkage

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/internal/numeric/fdr"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// A Result is a matching and the evidence for it.
type Result struct {
	Rows       []Row // of Y
	Verdict    Verdict
	Order      string  // the name of the Order that was found, if any
	StillWrong float64 // an upper bound, at 90% confidence, on the share of the pairs that are wrong
	Power      Power
	// Misfit is the root mean square residual of a pair in units of the noise: near 1 if it is true. It is nil with NothingToFit.
	Misfit func(yRow, xRow int) float64
}

// A Row is what was found for one row of Y. Rows of X are -1 where there is none.
type Row struct {
	Partner      int
	Confidence   float64 // the probability that Partner is right
	Suspect      bool    // its given partner is shown to be wrong
	Best, Second int     // the rows of X that fit it best, whoever holds them
}

// Thresholds that are not error rates.
const (
	OutlierMisfit = 3   // the misfit that marks an outlier
	smallBlock    = 30  // rows; such blocks leave a search too little choice to fool itself
	cheapSearch   = 5e7 // pairs; a larger file is searched only if its model could tell the misfits apart
)

// Solve matches the rows and weighs the evidence. Under Alternating, a row moves only in a change that luck cannot explain.
func Solve(ctx context.Context, p Problem) (r Result, err error) {
	defer catch(&err)
	s := newSolver(ctx, p.withDefaults(), view{})
	printed := s.matchAsPrinted()
	if s.isEmpty() {
		r = Result{Verdict: NothingToFit, StillWrong: 1}
		for _, j := range printed {
			r.Rows = append(r.Rows, Row{Partner: j, Best: -1, Second: -1})
		}
		return r, nil
	}
	start := s.baselineAt(s.Start)
	other, b := s.bestView(start)
	if r = other.audit(b, printed); r.Verdict == Trusted || other == s {
		return r, nil
	}
	// The view was chosen on the given pairs, of which too few may be right to choose by.
	if plain := s.audit(start, printed); plain.Verdict == Trusted && plain.StillWrong < r.StillWrong/2 {
		r = plain
	}
	return r, nil
}

// audit corrects the order of the rows, then swaps of neighbours, then single rows, and judges the outcome.
func (s *solver) audit(start *baseline, printed []int) Result {
	s.Progress("trying the order of the rows")
	b := s.reorder(start)
	if b == start && !s.ByID && b.meanSeparation(1) < sum(b.fittedSize)/float64(s.X.Rows) { // half of what it is in a random order
		b = s.reorderSteps(start)
	}
	anchored := s.isRelated(b)
	b, g := s.moveRows(s.undoNeighbourSwaps(b), printed)
	s.Progress("weighing the evidence")
	related := anchored || s.beatsAnyFit(b)
	if !related && s.Estimator == Alternating {
		b, g = start, nil
	}
	r := s.report(b, g)
	switch {
	// With much choice and no given pair to go by, clusters can be aligned well and wrongly, so nearly every row must be shown.
	case !related, !anchored && s.Estimator != Oracle && s.pairs > smallBlock*float64(s.Y.Rows) && r.StillWrong > 1-Shown:
		r.Verdict = Unrelated
	case r.StillWrong > 0.5:
		r.Verdict = MostlyWrong
	case s.sharesOnlyOrder(b):
		r.Verdict = OrderOnly
	}
	return r
}

// moveRows alternates from each model that is worth it, until some cycles are accepted. It returns the graph that found them.
func (s *solver) moveRows(b *baseline, printed []int) (*baseline, *graph) {
	for _, m := range s.startingModels(b, printed) {
		p := s.alternate(b, m)
		judges := []evidence{s.graphEvidence(p.last)}
		if p.first != p.last { // refitting to the guesses can spoil a model as well as sharpen it
			judges = append(judges, s.graphEvidence(p.first))
		}
		if m == b.model { // the search has met every close rival, which a sample has not
			b.setEvidence(judges[len(judges)-1])
		}
		partner, e, highest := b.partner, judges[0], math.Inf(-1)
		for _, judge := range judges {
			if accepted, score := s.acceptCycles(b, p.partner, judge); score > highest && !slices.Equal(accepted, b.partner) {
				partner, e, highest = accepted, judge, score
			}
		}
		if s.Estimator != Alternating {
			partner, e = printed, judges[0]
		} else if slices.Equal(partner, b.partner) {
			continue
		}
		moved := &baseline{pairing: pairing{partner: partner}, evidence: e, order: b.order, cost: b.cost + s.luck(b.partner, partner), certainty: p.last.probabilities(partner)}
		for i, j := range partner {
			if j == b.partner[i] {
				moved.certainty[i] = min(moved.certainty[i], b.certainty[i])
			}
		}
		return moved, p.last
	}
	return b, nil
}

// startingModels are the baseline's, and those that need no right pair: from the oracle's matching, or the blocks' means.
func (s *solver) startingModels(b *baseline, printed []int) (models []*model) {
	if s.Estimator == Oracle {
		return append(models, s.fitAll(printed))
	}
	// To be told from k others, a pair needs about log(k/e) nats, and refitting may add one.
	right, n := sum(b.weight), float64(s.Y.Rows)
	promising := b.logLikelihood/right+2 > math.Log(max(n-right, outlierShare*n)/float64(len(s.blocks)))
	if s.Estimator == Paper || (s.pairs < cheapSearch || promising) && (len(s.blocks) == 1 || b.score > significant) {
		models = append(models, b.model)
	}
	if len(s.blocks) == 1 {
		return models
	}
	means := matrix.New(s.x.Rows, s.Y.Rows)
	for _, rows := range s.blocks {
		for _, j := range rows.x {
			vector.AddScaled(means.Col(rows.y[0]), 1/float64(len(rows.x)), s.x.Col(j))
		}
		for _, i := range rows.y {
			copy(means.Col(i), means.Col(rows.y[0]))
		}
	}
	return append(models, warmedUp(func(m *model) *model { return s.fitToMeans(means, m) }))
}

// report gives each row its confidence, and bounds what is still wrong.
func (s *solver) report(b *baseline, g *graph) Result {
	ranked, pValues := b.rank(b.partner)
	wrong, bound := fdr.NullShare(pValues, boundLevel)
	if s.MovedShare > 0 && slices.Equal(b.partner, s.Start) {
		wrong, bound = s.MovedShare, s.MovedShare
	}
	r, confidence := Result{Order: b.order, Rows: make([]Row, s.Y.Rows)}, filled(s.Y.Rows, 1.0) // a pair without a rival is right
	for k, rate := range fdr.Local(pValues, wrong) {
		confidence[ranked[k]] = 1 - rate
	}
	enough, doubt, distances := math.Inf(1), tiny, []float64{}
	for i, j := range b.partner {
		refuted := b.certainty[i] >= Shown
		if g != nil && g.partner[i*width] == s.Start[i] {
			refuted = g.belief[i*width] <= 1-Shown
		}
		r.Rows[i] = Row{Partner: j, Suspect: s.Start[i] >= 0 && j != s.Start[i] && refuted, Best: b.profiles[i].best, Second: b.profiles[i].second}
		if j < 0 {
			continue
		}
		if r.Rows[i].Confidence = min(confidence[i], b.certainty[i]); r.Rows[i].Confidence >= Shown {
			enough = min(enough, b.standing(i, j))
		}
		doubt, distances = doubt+(1-b.certainty[i])*indicator(g != nil || j != s.Start[i]), append(distances, b.distance(i, j))
	}
	// The ranks cannot expose a wrong partner that was picked for fitting well, so the doubt about those is added.
	r.StillWrong, r.Power = min(1, bound+doubt/float64(len(distances))), s.plantSwaps(b.partner, b.evidence, enough)
	// The unit makes the median pair's misfit what Gaussian noise would give.
	dims := float64(s.y.Rows)
	distances = slices.Sorted(slices.Values(append(distances, b.noise.typical)))
	unit := distances[len(distances)/2]*dims/distuv.ChiSquared{K: dims}.Quantile(0.5) + tiny
	r.Misfit = func(i, j int) float64 { return math.Sqrt(b.distance(i, j) / unit) }
	return r
}
