package linkage

import (
	"cmp"
	"math"
	"slices"
)

// beliefs are posterior probabilities on a graph.
type beliefs struct {
	graph
	edge   []float64
	stayed []float64 // by row of Y: it was never moved from its anchor
	lonely []float64 // by row of Y: it has no partner
}

// A tally sums positive terms so that any one can be taken out again without
// cancellation.
type tally struct{ largest, others float64 }

func (t *tally) add(v float64) {
	if v > t.largest {
		t.largest, v = v, t.largest
	}
	t.others += v
}

func (t tally) without(v float64) float64 {
	if v == t.largest {
		return t.others
	}
	return t.largest - v + t.others
}

// propagate runs belief propagation for a matching.
func (g graph) propagate() beliefs {
	n := len(g.stay)
	b := beliefs{g, make([]float64, len(g.weight)), make([]float64, n), make([]float64, n)}
	claim, columns := make([]float64, len(g.weight)), make([]tally, len(g.xRest))
	for range 60 {
		for j, rest := range g.xRest {
			columns[j] = tally{largest: rest}
		}
		for e, j := range g.partner {
			if j >= 0 {
				columns[j].add(claim[e])
			}
		}
		change := 0.0
		for i := range n {
			var offers [width]float64
			row, partners := tally{largest: g.yRest[i]}, g.partner[i*width:][:width]
			for k, j := range partners {
				if j >= 0 {
					offers[k] = g.weight[i*width+k] / columns[j].without(claim[i*width+k])
					row.add(offers[k])
				}
			}
			unit := 1 / (row.largest + row.others)
			for k, offer := range offers {
				e := i*width + k
				claim[e] = min(g.weight[e]/row.without(offer), 1e100)
				change = max(change, math.Abs(offer*unit-b.edge[e]))
				b.edge[e] = offer * unit
			}
			b.stayed[i], b.lonely[i] = b.edge[i*width]*g.stay[i]/(g.weight[i*width]+1e-300), g.alone[i]*unit
		}
		if change < 1e-3 {
			break
		}
	}
	return b
}

// find returns the edge between row i of Y and row j of X, or -1.
func (g graph) find(i, j int) int {
	if k := slices.Index(g.partner[i*width:][:width], j); j >= 0 && k >= 0 {
		return i*width + k
	}
	return -1
}

// of returns the probability of each pair of a matching.
func (b beliefs) of(match []int) []float64 {
	probability := make([]float64, len(match))
	for i, j := range match {
		if e := b.find(i, j); e >= 0 {
			probability[i] = b.edge[e]
		}
	}
	return probability
}

// training returns the pairs for the next fit. A new partner was picked for
// fitting well, so its probability is squared: guesses then count for little.
func (b beliefs) training() pairing {
	p := pairing{make([]int, len(b.stay)), make([]float64, len(b.stay))}
	for i := range p.partner {
		p.partner[i], p.weight[i] = b.partner[i*width], b.edge[i*width]
		for e := i*width + 1; e < (i+1)*width; e++ {
			if w := b.edge[e] * b.edge[e]; w > p.weight[i] {
				p.partner[i], p.weight[i] = b.partner[e], w
			}
		}
	}
	return p
}

const lowBar = 0.3

// bar is the probability that a move needs at the least. Where most rows are in
// place and few of the misfits find a partner, those few may be outliers that
// met by chance, so the bar is high.
func (b beliefs) bar(twins duplicates, sharp bool) float64 {
	var misfits, placed float64
	for i := range b.stayed {
		best := 0.0
		for e := i*width + 1; e < (i+1)*width && b.partner[e] >= 0; e++ {
			best = max(best, b.edge[e]*min(2, twins.copies(i, b.partner[e])))
		}
		loose := 1 - b.edge[i*width]
		misfits, placed = misfits+loose, placed+min(best, loose)
	}
	switch {
	case !sharp && misfits < min(5, float64(len(b.stayed))/30):
		return 2 // beyond any probability
	case placed > 0.8*misfits || placed > 0.5*misfits && misfits > float64(len(b.stayed))/2:
		return lowBar
	case placed > 0.5*misfits:
		return 0.85
	}
	return 0.99
}

// decide picks pairs, likeliest first. To displace an anchor, a move must be
// well ahead of it: rows stay put unless the data say otherwise.
func (b beliefs) decide(twins duplicates, bar float64) []int {
	score := make([]float64, len(b.edge))
	var edges []int
	for e, j := range b.partner {
		switch i := e / width; {
		case j < 0:
			continue
		case e%width == 0:
			score[e] = bar + 4*b.edge[e]
		case b.lonely[i] > 0.5:
			continue
		case bar == lowBar:
			score[e] = min(1, b.edge[e]*twins.copies(i, j)) + b.edge[e]/100
		default:
			score[e] = b.edge[e]
		}
		edges = append(edges, e)
	}
	slices.SortFunc(edges, func(e, f int) int { return cmp.Or(cmp.Compare(score[f], score[e]), e-f) })
	match, taken := filled(len(b.stay), -1), make([]bool, len(b.xRest))
	for _, e := range edges {
		if i, j := e/width, b.partner[e]; match[i] < 0 && !taken[j] {
			match[i], taken[j] = j, true
		}
	}
	return match
}

// confidence is a cautious probability for each pair of match. It assumes more
// moved rows than were estimated, since a weak relation hides them, and it
// flattens the likelihood, since the model is never exactly right.
func (b beliefs) confidence(match []int, p prior) []float64 {
	const leastOdds, flatten = 0.15, 0.75
	doubt := max(1.5, leastOdds*p.stayed/p.broken)
	g := b.graph
	g.weight, g.stay = slices.Clone(g.weight), slices.Clone(g.stay)
	for i, stay := range g.stay {
		g.stay[i] = stay / doubt
		g.weight[i*width] += g.stay[i] - stay
	}
	confidence, plain := g.propagate().of(match), b.of(match)
	holder := holders(match, len(g.xRest))
	for i, j := range match {
		own := g.find(i, j)
		if own < 0 {
			continue
		}
		// Belief propagation is overconfident on short cycles, so count swaps directly.
		against := 0.0
		for e := i * width; e < (i+1)*width; e++ {
			if e == own || g.partner[e] < 0 || holder[g.partner[e]] < 0 {
				continue
			}
			rival := holder[g.partner[e]]
			if back, held := g.find(rival, j), g.find(rival, match[rival]); back >= 0 && held >= 0 {
				against += g.weight[e] / g.weight[own] * g.weight[back] / g.weight[held]
			}
		}
		c := min(confidence[i], plain[i], 1/(1+against))
		confidence[i] = min(c, 1/(1+math.Pow(max(1/c-1, 0), flatten)))
	}
	return confidence
}
