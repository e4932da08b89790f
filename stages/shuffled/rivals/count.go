// Package rivals predicts the error rate of estimator (18), which does not know B, by counting
// the matchings that beat the truth. docs/math/rivals.md derives every formula here.
package rivals

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"

	"phaselab/stages/shuffled/rare"
)

const (
	// negligible is the share of the count below which a family is left out.
	negligible = 1e-3
	// smallest and surest keep the logarithms of a probability and of its complement finite.
	smallest, surest = 1e-300, 1 - 1e-15
)

// count returns −log of the chance of recovery. After a first batch of draws for each family,
// it spends effort, in batches of small windows, where that does most good.
func (d data) count(effort float64) float64 {
	s := newSampler(d)
	whole := d.wholeCount(s.staysWhole(batchDraws + int(2*effort)))
	families, total := s.survey(whole)
	// A family with no winner so far may still have some, but hardly more than all the rest.
	claim := func(f *family) float64 { return (f.count() + min(f.plain, total)/batchDraws) / math.Sqrt(f.cost) }
	var claims float64
	for _, f := range families {
		claims += claim(f) * f.cost
	}
	for _, f := range families {
		for range int(math.Round(effort * claim(f) / claims)) {
			s.addBatch(f, 0)
		}
	}
	return whole + ringCount(families)
}

// survey draws a batch of each family that matters. It returns those, and a first sum of them and the whole cycles.
func (s *sampler) survey(whole float64) (families []*family, total float64) {
	const leastWorth = 0.01 // so that no ring that is picked stands for very many
	s.unmovedWorth = min(1, max(leastWorth, s.aim(ring(0, unmoved))/s.aim(ring(0, 0))))
	total = whole
	add := func(f *family) (rough float64) {
		rough = s.addBatch(f, negligible*total)
		if f.plain > 0 {
			families, total = append(families, f), total+f.count()
		}
		return rough / float64(f.most-f.least+1)
	}
	least, before := 1, 0.0
	for _, most := range loneRuns {
		f := &family{jumps: 1, least: least, most: most}
		each := add(f)
		if each <= before && f.count() <= negligible*total {
			break
		}
		least, before = most+1, each
	}
	for jumps := 2; jumps < len(mostStays); jumps++ {
		for stays := range mostStays[jumps] + 1 {
			add(&family{jumps: jumps, least: stays, most: stays})
		}
	}
	return families, total
}

// ringCount returns −log of the chance that no ring wins. Rings win together when YᵀX is poor,
// so they are counted for each state of it, and are a Poisson number only then.
func ringCount(families []*family) float64 {
	const states = 24
	var xs, weights [states]float64
	quad.Hermite{}.FixedLocations(xs[:], weights[:], math.Inf(-1), math.Inf(1))
	var failure float64
	for i, x := range xs {
		var pairs, count float64
		for _, f := range families {
			if f.jumps == 2 {
				pairs += f.countGiven(math.Sqrt2*x, 0)
			}
		}
		// Rings of two runs number about (Σf)²/2, over all runs.
		for _, f := range families {
			count += f.countGiven(math.Sqrt2*x, math.Sqrt(2*pairs))
		}
		failure -= weights[i] / math.SqrtPi * math.Expm1(-count)
	}
	return -math.Log1p(-min(surest, failure))
}

// countGiven returns the expected number of the family that come first, in a state of YᵀX and
// among outside runs whose f sum to partners.
func (f *family) countGiven(state, partners float64) (sum float64) {
	for _, w := range f.winners {
		chance := rare.NormalBelow((w.coupling*state - w.z) / math.Sqrt(1-w.coupling*w.coupling))
		sum += f.number(w) * chance * math.Exp(-logTail(w.z)-partners*w.exposure)
	}
	return sum
}

// rough is a quick and smooth stand-in for the count: the shortest rivals, each at its likeliest.
func (d data) rough() float64 {
	s, k, h := newSampler(d), d.unmoved(), d.moved
	sum := k*k/2*s.aim(ring(unmoved, unmoved)) + k*k*k/3*s.aim(ring(unmoved, unmoved, unmoved))
	if h == 0 {
		return sum
	}
	shortest, cycles := 2, 0.5
	if d.cycle > 0 {
		shortest, cycles = min(d.cycle, drawnLengths[len(drawnLengths)-1]), h/float64(d.cycle)
	}
	return sum + cycles*s.aim(wholeCycle(shortest)) + d.places(1, 0)*s.aim(ring(1)) + h*h/2*s.aim(ring(0, 0)) + h*k*s.aim(ring(0, unmoved))
}
