package linkage

import (
	"math"
	"slices"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// An anchor is a pairing that rows keep unless the data say otherwise: Start,
// or Start corrected for a shift or reversal. A weight is the probability
// that the pair is right.
type anchor struct {
	pairing
	model    *model
	kept     float64   // the share of the pairs that are right
	evidence float64   // log likelihood against "unrelated", each row left out
	cost     float64   // the nats that it takes to describe the pattern
	rival    *anchor   // the mixture that was set aside for "all pairs are right"
	sharp    bool      // a right pair stands out from all the rows of X
	sure     []float64 // the probability that the pattern puts each row here; nil for Start
}

// certainty discounts a pair that rests on a shift or reversal, whose breaks may lie elsewhere.
func (a *anchor) certainty(i, j int) float64 {
	if a == nil || a.sure == nil || j != a.partner[i] {
		return 1
	}
	return a.sure[i]
}

// minEvidence, in nats, is what a hypothesis needs to displace a simpler one.
const minEvidence = 8

// settle fits a mixture of right and wrong pairs along partner, by EM.
func (s *solver) settle(partner []int, weight []float64, previous *model) (*anchor, error) {
	a := &anchor{pairing: pairing{partner, weight}, model: previous, evidence: math.Inf(-1)}
	var best *anchor
	for round := range 40 {
		m, err := s.fit(a.pairing, a.model)
		if err != nil {
			return nil, err
		}
		next := s.mix(partner, m)
		if best == nil || next.evidence > best.evidence {
			best = next
		}
		if next.sharp || next.evidence < a.evidence-2 || round >= 2 && next.evidence < a.evidence+0.1+0.002*math.Abs(a.evidence) {
			break
		}
		a = next
	}
	return best, nil
}

// mix finds the likeliest share of right pairs under a fixed model.
func (s *solver) mix(partner []int, m *model) *anchor {
	a := &anchor{pairing: pairing{partner, make([]float64, len(partner))}, model: m}
	logRatios := m.logRatios(partner)
	var ratios []float64
	for i, j := range partner {
		if j >= 0 {
			ratios = append(ratios, odds(logRatios[i]))
		}
	}
	// The likelihood is concave in the share, so bisect on its slope. Half a pair
	// of each kind keeps the share off 0 and 1.
	low, high := 0.0, 1.0
	for range 20 {
		a.kept = (low + high) / 2
		slope := 0.5/a.kept - 0.5/(1-a.kept)
		for _, r := range ratios {
			slope += (r - 1) / (a.kept*r + 1 - a.kept)
		}
		if slope > 0 {
			low = a.kept
		} else {
			high = a.kept
		}
	}
	for i, j := range partner {
		if j >= 0 {
			right := a.kept * odds(logRatios[i])
			a.weight[i] = right / (right + 1 - a.kept)
			a.evidence += math.Log(right+1-a.kept) + max(logRatios[i]-200, 0)
		}
	}
	right := sum(a.weight)
	a.sharp = right > minEvidence && a.evidence > right*(2*math.Log(float64(s.X.Rows))+5)
	return a
}

// anchorAt fits the mixture from the seed's guess at the right pairs. A weak
// relation on all rows looks much like a strong one on a few, so it takes all
// pairs for right unless the mixture is clearly better.
func (s *solver) anchorAt(partner []int) (*anchor, error) {
	all := make([]float64, len(partner))
	for i, j := range partner {
		if j >= 0 {
			all[i] = 1
		}
	}
	guess := all
	if s.Estimator != Oracle && s.x.Rows*s.y.Rows > 30 {
		guess = s.seed(partner)
	}
	a, err := s.settle(partner, guess, nil)
	if err != nil || a.sharp || a.evidence > float64(4*len(partner)) {
		return a, err
	}
	whole := &anchor{pairing: pairing{partner, all}, model: a.model, kept: 1, rival: a}
	for range 3 {
		if whole.model, err = s.fit(whole.pairing, whole.model); err != nil {
			return nil, err
		}
		if whole.evidence = sum(whole.model.logRatios(partner)); whole.evidence < a.evidence-30 {
			break
		}
	}
	if whole.evidence > max(a.evidence-2, 0) {
		return whole, nil
	}
	return a, nil
}

// seed guesses which pairs are right when too few are for a regression to see.
// Two right pairs (x, y) and (x', y') tend to have (x·x')(y·y') > 0, and other
// pairs do not, so the right ones are a planted clique of that kernel.
// Approximate message passing finds it, and the kernel is never stored.
func (s *solver) seed(partner []int) []float64 {
	rows, partners := pairing{partner, filled(len(partner), 1.0)}.weighty()
	guess, n := make([]float64, len(partner)), float64(len(rows))
	if len(rows) < spareRows {
		return guess
	}
	x, y := directions(s.x.Block(0, 0, s.x.Rows-1, s.x.Cols), partners), directions(s.yDamped, rows)
	meanSquare := s.meanSquaredProduct(x) * s.meanSquaredProduct(y)
	weight, before, score := filled(len(rows), 1.0), make([]float64, len(rows)), make([]float64, len(rows))
	all, share, reaction := indices(len(rows)), 0.3, 0.0
	cross, image, weighted := matrix.New(y.Rows, x.Rows), matrix.New(y.Rows, len(rows)), matrix.New(y.Rows, len(rows))
	for round := 0; round < 25 && s.ctx.Err() == nil; round++ {
		for _, k := range all {
			for r, v := range y.Col(k) {
				weighted.Data[k*y.Rows+r] = weight[k] * v
			}
		}
		s.work.Mul(cross, weighted.N(), x.T())
		s.work.Mul(image, cross.N(), x.N())
		deviation := math.Sqrt(meanSquare*vector.SquaredNorm(weight)) + 1e-300
		for k := range score {
			score[k] = (vector.Dot(image.Col(k), y.Col(k)) - weight[k] - reaction*before[k]) / deviation
		}
		copy(before, weight)
		var gap float64
		share, gap = separate(score, weight, share)
		// Onsager's term: the echo of a pair's own weight, returned by the others.
		reaction = meanSquare * gap / deviation * (sum(weight) - vector.SquaredNorm(weight))
		change := 0.0
		for k, w := range weight {
			change += math.Abs(w - before[k])
		}
		if gap > 5 || change < 0.03*share*n {
			break
		}
	}
	top := slices.Max(weight) + 1e-300
	for k, i := range rows {
		guess[i] = weight[k] / top
	}
	return guess
}

// separate fits scores as N(0, 1) for wrong pairs and N(gap, 1) for a share of
// right ones, and stores the probability that each is right.
func separate(score, weight []float64, share float64) (newShare, gap float64) {
	n := float64(len(score))
	gap = max(sum(score)/n/share, 1)
	for range 6 {
		for k, z := range score {
			right := share * odds(gap*(z-gap/2))
			weight[k] = right / (right + 1 - share)
		}
		total := sum(weight) + 1e-300
		share, gap = clamp(total/n, min(0.5, 20/n), 0.99), max(vector.Dot(weight, score)/total, 0.5)
	}
	return share, gap
}

// directions returns the listed rows at unit length, which tames heavy tails.
func directions(a matrix.Dense, list []int) matrix.Dense {
	return gather(a, list, func(k int) float64 { return 1 / math.Sqrt(vector.SquaredNorm(a.Col(list[k]))+1e-300) })
}

// meanSquaredProduct is the mean of (u·v)² over distinct unit rows of a.
func (s *solver) meanSquaredProduct(a matrix.Dense) float64 {
	gram, n := matrix.New(a.Rows, a.Rows), float64(a.Cols)
	s.work.Gram(gram, a.N())
	return max(vector.SquaredNorm(gram.Data)-n, 1e-9) / (n * (n - 1))
}
