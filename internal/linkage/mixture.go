package linkage

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

const (
	mostRounds = 40    // of any iteration that refits the model
	converged  = 0.002 // the relative change at which such an iteration stops
	warmUp     = 3     // fits that it takes for the ridge and the robust weights to settle
)

// A baseline is a pairing that rows keep unless the data say otherwise: Start, or Start
// corrected for a pattern in the order of the rows. A weight is the probability that the pair is right.
type baseline struct {
	pairing
	evidence              // only its model, until it is weighed
	logLikelihood float64 // against "unrelated", with each row left out
	decisive      bool    // a right pair beats all the rows of X, so a better fit would add nothing

	// Once it is weighed:
	score     float64   // evidence.judge of the pairs, less the cost
	cost      float64   // the nats that it takes to describe how it differs from Start
	order     string    // the name of the Order that it follows, if any
	certainty []float64 // the probability that the difference puts each row here
}

// settle fits a mixture of right and wrong pairs along partner, by EM.
func (s *solver) settle(partner []int, weight []float64, m *model) *baseline {
	best := s.mix(partner, s.fit(pairing{partner, weight}, m))
	for round, last := 1, best; round < mostRounds && !last.decisive; round++ {
		last = s.mix(partner, s.fit(last.pairing, last.model))
		gain := last.logLikelihood - best.logLikelihood
		if gain > 0 {
			best = last
		}
		if round+1 >= warmUp && gain < converged*(math.Abs(best.logLikelihood)+significant) {
			break
		}
	}
	return best
}

// mix weighs the pairs at the likeliest share of wrong ones, under a fixed model.
func (s *solver) mix(partner []int, m *model) *baseline {
	b := &baseline{pairing: pairing{partner, make([]float64, len(partner))}, evidence: evidence{model: m}}
	rows, _ := paired(partner)
	ratios := make([]float64, len(rows))
	for k, i := range rows {
		ratios[k] = odds(m.logRatio(i, partner[i]))
	}
	var wrong float64
	wrong, b.logLikelihood = fitShare(ratios, 0)
	for k, i := range rows {
		b.weight[i] = posterior(ratios[k], wrong)
	}
	// Of n² pairs, none should match a right one by luck.
	right := sum(b.weight)
	b.decisive = right > MinRows && b.logLikelihood > right*(2*math.Log(float64(s.X.Rows))+significant)
	return b
}

// fitShare finds the share of wrong pairs, no less than least, that maximises the likelihood ratio
// ∏(share + (1-share)·ratio). It returns the share and the logarithm of the maximum.
func fitShare(ratios []float64, least float64) (share, logLikelihood float64) {
	const precision = 1e-6
	share = (least + 1) / 2
	for step := (1 - least) / 4; step > precision; step /= 2 { // bisection, as the logarithm is concave
		slope := 0.5/share - 0.5/(1-share) // half a pair of each kind keeps the share off 0 and 1
		for _, r := range ratios {
			slope += (1 - r) / mixed(r, share)
		}
		share += math.Copysign(step, slope)
	}
	for _, r := range ratios {
		logLikelihood += math.Log(mixed(r, share))
	}
	return share, logLikelihood
}

// baselineAt fits a mixture along partner, and all pairs too, and keeps whichever makes the pairs stand
// out more. A weak relation on all rows looks much like a strong one on a few.
func (s *solver) baselineAt(partner []int) *baseline {
	b := s.weigh(s.settle(partner, s.plantedClique(partner), nil))
	if b.decisive {
		return b
	}
	return bestOf(b, s.weigh(s.mix(partner, s.fitAll(partner))))
}

// refit settles a mixture along partner, from a model that already fits.
func (s *solver) refit(partner []int, m *model) *baseline {
	return s.weigh(s.settle(partner, s.mix(partner, m).weight, m))
}

// plantedClique guesses which pairs are right when too few are for a regression to see. Two right pairs (x, y) and (x', y') tend to
// have (x·x')(y·y') > 0, and other pairs do not, so the right ones are a planted clique of that kernel. Approximate message passing
// finds it, and the kernel is never stored.
func (s *solver) plantedClique(partner []int) []float64 {
	const leastCoefficients = 30 // with fewer, the kernel is too far from Gaussian
	const rounds, firstShare = 25, 0.3
	const clearGap, settled = 5, 0.03 // it stops at this many standard deviations between right and wrong, or this relative change
	rows, partners := paired(partner)
	if s.Estimator == Oracle || s.x.Rows*s.y.Rows <= leastCoefficients || len(rows) < MinRows {
		return filled(len(partner), 1.0)
	}
	x, xSquare := s.directions(s.x.Block(0, 0, s.x.Rows-1, s.x.Cols), partners)
	y, ySquare := s.directions(s.yDamped, rows)
	weight, before, score := filled(len(rows), 1.0), make([]float64, len(rows)), make([]float64, len(rows))
	share, gap, onsager := firstShare, 0.0, 0.0
	for range rounds {
		weighted := gather(y, indices(len(rows)), func(k int) float64 { return weight[k] })
		image := s.product(s.product(weighted.N(), x.T()).N(), x.N())
		deviation := math.Sqrt(xSquare*ySquare*vector.SquaredNorm(weight)) + tiny
		for k := range score {
			score[k] = (vector.Dot(image.Col(k), y.Col(k)) - weight[k] - onsager*before[k]) / deviation
		}
		copy(before, weight)
		share, gap = separate(score, weight, share)
		// The echo of a pair's own weight, returned by the others.
		onsager = xSquare * ySquare * gap / deviation * (sum(weight) - vector.SquaredNorm(weight))
		if gap > clearGap || floats.Distance(weight, before, 1) < settled*share*float64(len(rows)) {
			break
		}
	}
	guess, top := make([]float64, len(partner)), slices.Max(weight)+tiny
	for k, i := range rows {
		guess[i] = weight[k] / top
	}
	return guess
}

// separate fits scores as N(0, 1) for wrong pairs and N(gap, 1) for a share of
// right ones, by EM, and stores the probability that each is right.
func separate(score, weight []float64, share float64) (newShare, gap float64) {
	const rounds, leastRight, leastGap = 6, 20, 0.5 // a smaller clique or gap would be chasing noise
	n := float64(len(score))
	gap = max(sum(score)/n/share, 1)
	for range rounds {
		for k, z := range score {
			weight[k] = posterior(odds(gap*(z-gap/2)), 1-share)
		}
		total := sum(weight) + tiny
		share, gap = clamp(total/n, min(0.5, leastRight/n), 1-outlierShare), max(vector.Dot(weight, score)/total, leastGap)
	}
	return share, gap
}

// posterior is the probability that a pair with the given likelihood ratio is right.
func posterior(ratio, wrong float64) float64 { return (1 - wrong) * ratio / mixed(ratio, wrong) }

// directions returns the listed rows at unit length, which tames heavy tails, and the mean of (u·v)² over distinct ones.
func (s *solver) directions(a matrix.Dense, list []int) (unit matrix.Dense, meanSquare float64) {
	unit = gather(a, list, func(k int) float64 { return 1 / math.Sqrt(vector.SquaredNorm(a.Col(list[k]))+tiny) })
	gram, n := matrix.New(a.Rows, a.Rows), float64(len(list))
	s.work.Gram(gram, unit.N())
	return unit, max(vector.SquaredNorm(gram.Data)-n, jitter) / (n * (n - 1))
}
