package oracle

import (
	"math"
	"slices"
)

const (
	// t is raised past a ratio by this share of it, about 1e-12, so cycles that agree so closely are not told apart.
	firstMargin = 0x1p-40
	// leastPrecision lets t leave 0 when a cycle has Σb = 0.
	leastPrecision = 0x1p-40
)

// An ascent finds the largest −Σb/Σa over cycles, which is the critical 1/σ. At t = 1/σ an arc costs t·a + b, up to
// potentials. The ascent starts from a guess of t, and raises t just past each bad cycle that it meets (Dinkelbach's iteration).
type ascent struct {
	arc func(i, j int) (a, b float64)

	t, margin float64
	best      float64 // the largest ratio met
	critical  []int   // the cycle that has it
}

// start begins from the cell's guess, or from the ratio that it has met, or from that of the last critical cycle.
// Cells share their data, so that cycle is often bad here too.
func (s *ascent) start(c *cell) {
	s.best, s.margin = c.met, firstMargin
	if len(s.critical) > 0 {
		s.best = max(s.best, s.ratio(s.critical))
	}
	s.t = max(c.guesses[0], s.best*(1+s.margin))
}

// pass raises t past a bad cycle.
func (s *ascent) pass(nodes []int) {
	if ratio := s.ratio(nodes); ratio > s.best {
		s.best, s.critical = ratio, append(s.critical[:0], nodes...)
	} else {
		s.margin *= 4 // rounding hid the last rise
	}
	s.t = max(s.t, s.best, leastPrecision) * (1 + s.margin)
}

// ratio returns a cycle's −Σb/Σa. It sums from the least node, so that the bits
// do not depend on where the search entered the cycle.
func (s *ascent) ratio(nodes []int) float64 {
	start := slices.Index(nodes, slices.Min(nodes))
	var sumA, sumB float64
	for k := range nodes {
		a, b := s.arc(nodes[(start+k)%len(nodes)], nodes[(start+k+1)%len(nodes)])
		sumA += a
		sumB += b
	}
	if sumA == 0 {
		return math.Inf(1)
	}
	return -sumB / sumA
}
