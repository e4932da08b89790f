package linkage

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The error rates from which every decision follows.
const (
	Shown                     = 0.9       // the probability at which a row is shown to be right, or to be misplaced
	boundLevel                = 0.9       // the confidence of the bound on the share of wrong pairs
	outlierShare              = 0.01      // the least share of right pairs that is assumed to fit no better than wrong ones
	significant, significantZ = 6.9, 3.09 // luck reaches these once in 1,000 files: in nats, and for a normal statistic
	suggestive, suggestiveZ   = 4.6, 2.33 // and these once in 100
)

// These trade time for precision.
const (
	mostRivals, rivalPairs = 1024, 25_000_000 // rows of X that a row of Y is measured against, and such pairs in all
	decoyPairs             = 20_000           // wrong pairs drawn to learn how such pairs score
)

// An evidence measures a pair against the other partners that its row of Y could have had.
// Those in the row's window are counted one by one, and a sample stands for the rest.
type evidence struct {
	*model
	choices  [][]int
	profiles []profile
	inWindow window
	rivals   int // the size of a block's sample
}

// newEvidence measures each row against a sample of its rivals, or all of them in a small block.
func (s *solver) newEvidence(m *model) evidence { return s.sampleRivals(m, func(*scoredRow) {}) }

func (s *solver) sampleRivals(m *model, visit func(*scoredRow)) evidence {
	rivals := min(mostRivals, rivalPairs/s.Y.Rows)
	whole := func(i, _ int) bool { return len(s.choices[i]) <= rivals }
	e := evidence{m, s.choices, s.sweep(m, sampled(m, s.blocks, rivals), visit), whole, rivals}
	for i := range e.profiles {
		p, scale := &e.profiles[i], math.Log(e.standsFor(i))
		p.logTotal, p.logOthers = p.logTotal+scale, p.logOthers+scale
	}
	return e
}

// graphEvidence measures each row against the rivals that a graph scored, and a sample of those that it left out.
func (s *solver) graphEvidence(g *graph) evidence {
	logOutside := make([]float64, s.Y.Rows)
	e := s.sampleRivals(g.model, func(r *scoredRow) {
		r.dropUnlikely()
		outside := 0.0
		for t, j := range r.xs {
			outside += r.likelihood[t] * indicator(!g.inWindow(r.i, j))
		}
		logOutside[r.i] = r.logPeak + math.Log(outside)
	})
	e.inWindow = g.inWindow
	for i, p := range g.profiles {
		p.logTotal = floats.LogSumExp([]float64{p.logTotal, logOutside[i] + math.Log(e.standsFor(i))})
		p.logOthers = e.profiles[i].logOthers // a sample says less about whether the row has a partner; see standing
		e.profiles[i] = p
	}
	return e
}

// standsFor is the number of row i's rivals for each one in the sample.
func (e evidence) standsFor(i int) float64 {
	return max(1, float64(len(e.choices[i]))/float64(e.rivals))
}

// weigh gives a baseline its evidence and score.
func (s *solver) weigh(b *baseline) *baseline {
	b.setEvidence(s.newEvidence(b.model))
	b.certainty = filled(s.Y.Rows, 1.0)
	return b
}

func (b *baseline) setEvidence(e evidence) {
	_, score := e.judge(b.partner)
	b.evidence, b.score = e, score-b.cost
}

// eValue is the likelihood of a pair over the mean for all partners in its block. For a
// partner picked at random its mean is 1, however wrong the model. No partner gives 1.
func (e evidence) eValue(i, j int) float64 {
	if j < 0 {
		return 1
	}
	share := odds(e.logDensity(i, j) - e.profiles[i].logTotal)
	if !e.inWindow(i, j) { // a sample can miss every close rival, so the pair joins it, as in a conformal e-value
		share /= 1 + share*e.standsFor(i)
	}
	return float64(len(e.choices[i])) * min(1, share)
}

func (e evidence) eValues(partner []int) []float64 {
	values := make([]float64, len(partner))
	for i, j := range partner {
		values[i] = e.eValue(i, j)
	}
	return values
}

// mixed is an e-value that allows for a share of misfits.
func mixed(eValue, misfits float64) float64 { return misfits + (1-misfits)*eValue }

// judge scores the log likelihood of a pairing against a random one, at the likeliest share of misfits.
// It forgives a misfit, so a rival pairing gains only by the partners that it finds.
func (e evidence) judge(partner []int) (misfits, score float64) {
	return fitShare(e.eValues(partner), outlierShare)
}

// standing is what pairs are ranked by: the log of a pair's likelihood over its rivals' mean. The best rival is left out where
// a block can spare it. Otherwise a row whose partner is missing from X would outrank decoys, most of whose rows have theirs.
func (e evidence) standing(i, j int) float64 {
	logTotal := e.profiles[i].logTotal
	if len(e.choices[i]) > smallBlock {
		logTotal = e.profiles[i].logOthers
	}
	return e.logDensity(i, j) - logTotal + math.Log(float64(len(e.choices[i])))
}

// rank places the pairs of a matching among decoys: pairs made wrong on purpose. It returns the rows that have a partner
// and a rival, best first, and the share of decoys that beat each. For a wrong pair that is uniform, so it is a p-value.
func (e evidence) rank(partner []int) (rows []int, pValues []float64) {
	rows, _ = paired(partner)
	rows = slices.DeleteFunc(rows, func(i int) bool { return len(e.choices[i]) < 2 })
	decoys, random := []float64{math.Inf(-1), math.Inf(1)}, newRandom() // so that no p-value is 0 or 1
	for _, i := range rows {
		for range 1 + min(decoyPairs/len(rows), len(e.choices[i])) {
			if j := e.choices[i][random.IntN(len(e.choices[i]))]; j != partner[i] {
				decoys = append(decoys, e.standing(i, j))
			}
		}
	}
	slices.Sort(decoys)
	byRow := make([]float64, len(partner))
	for _, i := range rows {
		worse, _ := slices.BinarySearch(decoys, e.standing(i, partner[i])) // ties count against the pair, or they could hide wrong ones
		byRow[i] = 1 - float64(worse)/float64(len(decoys))
		pValues = append(pValues, byRow[i])
	}
	slices.Sort(pValues)
	return sortedBy(rows, byRow), pValues
}

// A zScore tests whether terms are positive on the whole, against their own size.
type zScore struct{ sum, squares float64 }

func (z *zScore) add(v float64) { z.sum, z.squares = z.sum+v, z.squares+v*v }

func (z zScore) value() float64 { return z.sum / math.Sqrt(z.squares+tiny) }
