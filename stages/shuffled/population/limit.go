package population

import (
	"math"

	"phaselab/stages/shuffled/bisect"
)

// A Limit is what theory says of a branching random walk's drift.
type Limit struct {
	Drift float64 // Theorem 1's, for an infinite population
	lag   float64 // Lag times log²(size)
}

// Lag returns Brunet and Derrida's leading term, π²θΛ″(θ)/(2 log² size), for how far a finite
// population's drift exceeds the limit. Λ is log E exp(−θΞ). The next term lowers it.
func (l Limit) Lag(size int) float64 {
	width := math.Log(float64(size))
	return l.lag / (width * width)
}

// WalkLimit applies Theorem 1 to (8), with the Ξ of (10).
func (s Setting) WalkLimit() Limit { return limit(s.N-1, s.xi()) }

// RecursionLimit applies Theorem 1 to what (7) becomes once H is large: the
// same walk, but with steps Ω̂ − Ω whose two terms are independent.
func (s Setting) RecursionLimit() Limit { return limit(s.N-1, s.rival(), s.truth().negated()) }

// RecursionThreshold returns the snr above which (7) drifts away, in an infinite population.
func RecursionThreshold(n, m int) float64 {
	logSNR, _ := bisect.Range[float64]{Low: -20, High: 20, Stop: 1e-9}.Search(func(_ int, logSNR float64) bool {
		return Setting{N: n, M: m, SNR: math.Exp(logSNR)}.RecursionLimit().Drift > 0
	})
	return math.Exp(logSNR)
}

// limit minimises (log branches + Λ(θ))/θ for a step that is a sum of independent weights.
func limit(branches int, terms ...weight) Limit {
	low, high := 0.0, math.Inf(1)
	for _, w := range terms {
		high = min(high, 1/(2*w.down))
	}
	var l Limit
	for range 40 {
		theta := (low + high) / 2
		value, slope, curvature := math.Log(float64(branches)), 0.0, 0.0
		for _, w := range terms {
			m, up, down := float64(w.m), 1+2*theta*w.up, 1-2*theta*w.down
			a, b := w.up/up, w.down/down
			value -= m / 2 * math.Log(up*down)
			slope += m * (b - a)
			curvature += 2 * m * (a*a + b*b)
		}
		if theta*slope < value {
			low = theta
		} else {
			high = theta
		}
		l = Limit{Drift: -value / theta, lag: math.Pi * math.Pi * theta * curvature / 2}
	}
	return l
}
