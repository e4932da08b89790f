package linkage

import (
	"math"
	"slices"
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
type evidence struct {
	*model
	choices  [][]int
	profiles []profile
}

// newEvidence measures each row against a sample of its rivals.
func (s *solver) newEvidence(m *model) evidence {
	rivals := min(mostRivals, rivalPairs/s.Y.Rows)
	profiles := s.sweep(m, sampled(m, s.blocks, rivals), func(*scoredRow) {})
	for i, choices := range s.choices {
		profiles[i].logTotal += math.Log(max(1, float64(len(choices))/float64(rivals)))
	}
	return evidence{m, s.choices, profiles}
}

// weigh gives a baseline its evidence and score.
func (s *solver) weigh(b *baseline) *baseline {
	b.evidence, b.certainty = s.newEvidence(b.model), filled(s.Y.Rows, 1.0)
	_, b.score = b.judge(b.partner)
	return b
}

// eValue is the likelihood of a pair over the mean for all partners in its block. For a
// partner picked at random its mean is 1, however wrong the model. No partner gives 1.
func (e evidence) eValue(i, j int) float64 {
	if j < 0 {
		return 1
	}
	return float64(len(e.choices[i])) * min(1, odds(e.logDensity(i, j)-e.profiles[i].logTotal))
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

// rank places the pairs of a matching among decoys: pairs made wrong on purpose. It returns the rows that have a partner
// and a rival, best first, and the share of decoys that beat each. For a wrong pair that is uniform, so it is a p-value.
func (e evidence) rank(partner []int) (rows []int, pValues []float64) {
	rows, _ = paired(partner)
	rows = slices.DeleteFunc(rows, func(i int) bool { return len(e.choices[i]) < 2 })
	decoys, random := []float64{math.Inf(-1), math.Inf(1)}, newRandom() // so that no p-value is 0 or 1
	for _, i := range rows {
		for range 1 + min(decoyPairs/len(rows), len(e.choices[i])) {
			if j := e.choices[i][random.IntN(len(e.choices[i]))]; j != partner[i] {
				decoys = append(decoys, e.eValue(i, j))
			}
		}
	}
	slices.Sort(decoys)
	byRow := make([]float64, len(partner))
	for _, i := range rows {
		worse, _ := slices.BinarySearch(decoys, e.eValue(i, partner[i])) // ties count against the pair, or they could hide wrong ones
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
