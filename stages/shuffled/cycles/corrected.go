package cycles

import (
	"math"

	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/rare"
)

// longestWeighed is the longest cycle in the corrected count.
const longestWeighed = 10

// ErrorRate predicts the error rate from the numbers of bad cycles that come first among those they touch.
// It is for the upper side of the transition: far below it, cycles longer than those counted take over.
func (c *Count) ErrorRate(snr float64) float64 { return -math.Expm1(-c.hazard(snr)) }

// hazard returns −log of the chance of recovery. The cycles of each length can come first only if the other
// rows hold no earlier one, and they hold the share 1 − touching of the hazard so far.
func (c *Count) hazard(snr float64) (hazard float64) {
	counts := c.firsts(snr)
	for k := 2; k < len(counts); k++ {
		touching := c.touching(k, counts[:k+1])
		hazard -= math.Log1p(-min(1-1e-12, touching*counts[k]*math.Exp(touching*hazard))) / touching
	}
	return hazard
}

// touching returns the share of the counted cycles that use one of k given rows.
func (c *Count) touching(k int, counts []float64) float64 {
	var touching, all float64
	apart := 1.0
	for j, count := range counts {
		touching, all = touching+(1-apart)*count, all+count
		apart *= max(0, float64(c.n-k-j)) / float64(c.n-j)
	}
	if all == 0 {
		return 1
	}
	return touching / all
}

// firsts returns μₖwₖ at index k.
func (c *Count) firsts(snr float64) []float64 {
	const faint, negligible = 1e-30, 1e-4
	mu := c.expected(snr, longestWeighed)
	if mu[2] < faint || c.n == 2 {
		return mu[:3]
	}
	flat := c.flatten(snr)
	swaps, n := flat.survivors(c.n, 2), float64(c.n)
	// A fresh row that harms a cycle is weak like a row of a bad swap, so the other rows are more likely to
	// hold an earlier cycle with it than with any row. That case is counted elsewhere, which leaves this share.
	free := math.Exp((n - 3) * min(0, math.Log(survival(swaps, n-2))/(2*n-4)+mu[2]/(n*(n-1))))
	counts := []float64{2: mu[2] * survival(swaps, free*(n-2))}
	for k := 3; k < len(mu) && mu[k] > negligible*mu[2] && counts[k-1] > 0; k++ {
		counts = append(counts, mu[k]*survival(flat.survivors(c.n, k), free*float64(c.n-k)))
	}
	return counts
}

// flatten returns the flat spectrum in which swaps and long cycles are as rare as in this one.
func (c *Count) flatten(snr float64) flat {
	// Beyond this, the weights have reached their limit, and rows would differ only by rounding.
	const strongest = 1e20
	long, swap := c.exponents(snr)
	logSNR, _ := bisect.Range[float64]{Low: lowestLog, High: highestLog, Stop: 1e-12}.Search(func(_ int, logSNR float64) bool {
		x := math.Exp(logSNR)
		return logStep(x)*swap >= long*math.Log1p(x)/2
	})
	m := max(1, math.Round(2*swap/math.Log1p(math.Exp(logSNR))))
	return flat{m: int(m), snr: min(strongest, math.Expm1(2*swap/m))}
}

// Threshold returns the snr at which ErrorRate is level, or NaN if it does not rise that far.
func (c *Count) Threshold(level float64) float64 {
	if c.guessingSuffices(level) {
		return 0
	}
	target := -math.Log1p(-level)
	plain := func(snr float64) (sum float64) {
		for _, term := range c.expected(snr, longestWeighed) {
			sum += term
		}
		return sum
	}
	// The weights are costly and at most 1, so the search goes down from where the plain count is the level.
	const nudge = 1e-3
	start := fallsTo(level, plain, nudge)
	slope := math.Log(plain(math.Exp(start+nudge))/plain(math.Exp(start))) / nudge
	search := rare.Secant{X: start, Slope: slope, Longest: 2, Shortest: 1e-3, Near: 0.05, Steps: 9}
	if !search.Root(func(x float64) float64 { return math.Log(c.hazard(math.Exp(x)) / target) }) {
		return math.NaN()
	}
	return math.Exp(search.X)
}
