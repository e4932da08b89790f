package cycles

import (
	"math"

	"phaselab/stages/shuffled/bisect"
)

// longestWeighed is the longest cycle in the corrected count.
const longestWeighed = 10

// ErrorRate predicts the error rate from the number of locally optimal bad cycles. It is for the
// upper side of the transition: far below it, cycles longer than those counted take over.
func (c *Count) ErrorRate(snr float64) float64 {
	slots := c.slots()
	return -math.Expm1(slots * math.Log1p(-min(1, c.optimal(snr)/slots)))
}

// slots returns the size of the binomial law that has as many pairs as there are pairs of swaps with
// no row in common. It is 1 up to n = 3, where one cycle excludes any other, and the law tends to Poisson's.
func (c *Count) slots() float64 {
	n := float64(c.n)
	return n * (n - 1) / (4*n - 6)
}

// optimal returns Σμₖwₖ.
func (c *Count) optimal(snr float64) float64 {
	const rare, negligible = 1e-30, 1e-5
	mu := c.expected(snr, longestWeighed)
	if mu[2] < rare || c.n == 2 {
		return mu[2]
	}
	flat := c.flatten(snr)
	var sum float64
	for k := 2; k < len(mu) && mu[k] > negligible*mu[2]; k++ {
		sum += mu[k] * flat.survival(c.n, k)
	}
	return sum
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
	target := -c.slots() * math.Expm1(math.Log1p(-level)/c.slots())
	plain := func(snr float64) (sum float64) {
		for _, term := range c.expected(snr, longestWeighed) {
			sum += term
		}
		return sum
	}
	// The weights are costly and at most 1, so the search goes down from where the plain count meets the target.
	const nudge = 1e-3
	start := fallsTo(target, plain, nudge)
	slope := math.Log(plain(math.Exp(start+nudge))/plain(math.Exp(start))) / nudge
	return math.Exp(secantRoot(start, slope, func(x float64) float64 { return math.Log(c.optimal(math.Exp(x)) / target) }))
}

// secantRoot finds where a falling f is 0, from a guess and its slope, in a few evaluations.
// It allows f small jumps, and returns NaN if it meets no root.
func secantRoot(x, slope float64, f func(float64) float64) float64 {
	const steps, longest, shortest, near = 7, 2, 1e-3, 0.05
	low, high := math.Inf(-1), math.Inf(1)
	y := f(x)
	for step := 0; ; step++ {
		if y > 0 {
			low = x
		} else {
			high = x
		}
		next := x + min(longest, max(-longest, -y/slope))
		if next < low || next > high {
			next = (low + high) / 2
		}
		switch {
		case math.Abs(next-x) < shortest && math.Abs(y) < near, step == steps && !math.IsInf(high-low, 0):
			return next
		case step == steps:
			return math.NaN()
		}
		value := f(next)
		if secant := (value - y) / (next - x); secant < 0 {
			slope = secant
		}
		x, y = next, value
	}
}
