// Package cycles predicts the oracle estimator's error rate for Gaussian X by counting the
// cycles that beat the truth. docs/math/derivations.md derives every formula here.
package cycles

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
)

const (
	// exactLength is the longest cycle whose μₖ the bound integrates. Longer ones are bounded from it.
	exactLength = 32
	angles      = 64 // nodes of the integral over φ
	// The range of log snr that holds every threshold.
	lowestLog, highestLog = -45.0, 105.0
)

// A Count holds the expected numbers of bad cycles of one setting.
type Count struct {
	n              int
	levels         []theory.Level // Power is rₗ; strongest first
	sines, weights [angles]float64
}

// New prepares the count for n ≥ 2 rows, m columns and a spectrum that is not all zero.
func New(n, m int, spectrum model.Spectrum) *Count {
	levels, meanPower := theory.Levels(m, spectrum)
	c := &Count{n: n, levels: condense(levels)}
	for i := range c.levels {
		c.levels[i].Power /= meanPower
	}
	quad.Legendre{}.FixedLocations(c.sines[:], c.weights[:], 0, 1)
	for i, u := range c.sines { // φ = u²π/2 crowds the nodes at 0, where a faint signal makes a step.
		c.sines[i], c.weights[i] = math.Sin(u*u*math.Pi/2), c.weights[i]*u*math.Pi
	}
	return c
}

// condense merges equal levels. Very many are shared between their neighbours on a geometric grid,
// keeping their mean. That can only raise μₖ, as can dropping the faintest, so the bound stays one.
func condense(levels []theory.Level) []theory.Level {
	const many, step, faintest = 64, 1.1, 1e-50
	columns := map[float64]float64{}
	for _, l := range levels {
		switch {
		case l.Power < faintest:
		case len(levels) <= many:
			columns[l.Power] += l.Columns
		default:
			rung := math.Ceil(math.Log(l.Power) / math.Log(step))
			above, below := math.Pow(step, rung), math.Pow(step, rung-1)
			share := min(1, max(0, (l.Power-below)/(above-below)))
			columns[above] += l.Columns * share
			columns[below] += l.Columns * (1 - share)
		}
	}
	var merged []theory.Level
	for _, power := range slices.Backward(slices.Sorted(maps.Keys(columns))) {
		merged = append(merged, theory.Level{Power: power, Columns: columns[power]})
	}
	return merged
}

// logStep returns log((1 + √(1+x))/2): what one column takes from log μₖ for each further row of a long cycle.
func logStep(x float64) float64 { return math.Log1p(x / (2 + 2*math.Sqrt(1+x))) }

// exponents returns the sums over the columns of logStep and of log √(1+x), at x = snr·rₗ.
func (c *Count) exponents(snr float64) (long, swap float64) {
	for _, l := range c.levels {
		long += l.Columns * logStep(snr*l.Power)
		swap += l.Columns * math.Log1p(snr*l.Power) / 2
	}
	return long, swap
}

// expected returns μₖ at index k, for k up to longest or n.
func (c *Count) expected(snr float64, longest int) []float64 {
	const underflow, negligible = 800, 1e-14
	mu := make([]float64, min(longest, c.n)+1)
	if long, _ := c.exponents(snr); long > underflow {
		return mu
	}
	closing := make([]float64, len(mu)) // Σₗ log(1 − qₗᵏ)
	for i, sine := range c.sines {
		clear(closing)
		var long float64
		for _, l := range c.levels {
			x := snr * l.Power / (sine * sine)
			if x < negligible*negligible {
				break
			}
			long += l.Columns * logStep(x)
			root := 1 + math.Sqrt(1+x)
			// 1 − qᵏ is built up from 1 − q = 2/root, since q rounds to 1 at a large snr.
			q, gap, power := x/(root*root), 0.0, 1.0
			for k := 1; k < len(mu) && power*q > negligible; k++ {
				gap, power = gap+power*2/root, power*q
				closing[k] += l.Columns * math.Log(gap)
			}
		}
		logTuples := math.Log(float64(c.n))
		for k := 2; k < len(mu); k++ {
			logTuples += math.Log(float64(c.n - k + 1))
			mu[k] += c.weights[i] / (math.Pi * float64(k)) * math.Exp(logTuples-float64(k-1)*long+closing[1]-closing[k])
		}
	}
	return mu
}

// Bound returns an upper bound on the error rate: Σμₖ over every k ≤ n, or 1 if that is less.
func (c *Count) Bound(snr float64) float64 {
	mu := c.expected(snr, exactLength)
	var sum float64
	for _, term := range mu {
		sum += term
	}
	long, _ := c.exponents(snr)
	step, term := math.Exp(-long), mu[len(mu)-1]
	for k := len(mu) - 1; k < c.n && sum < 1; k++ {
		ratio := float64(c.n-k) * step // at least μₖ₊₁/μₖ, here and at every later k
		if rest := term * ratio / (1 - ratio); ratio < 1 && rest <= 1e-9*sum {
			return min(1, sum+rest)
		}
		term *= ratio * float64(k) / float64(k+1)
		sum += term
	}
	return min(1, sum)
}

// BoundThreshold returns an snr from which on the error rate is certainly at most level.
func (c *Count) BoundThreshold(level float64) float64 {
	if c.guessingSuffices(level) {
		return 0
	}
	const precision = 1e-8
	return math.Exp(fallsTo(level, c.Bound, precision) + precision)
}

// guessingSuffices reports whether level allows the error rate of a random match, 1 − 1/n!.
func (c *Count) guessingSuffices(level float64) bool {
	return level >= 1-1/math.Gamma(float64(c.n+1))
}

// fallsTo returns the log snr at which a falling function reaches level.
func fallsTo(level float64, f func(snr float64) float64, precision float64) float64 {
	logSNR, _ := bisect.Range[float64]{Low: lowestLog, High: highestLog, Stop: precision / 2}.Search(func(_ int, logSNR float64) bool {
		return f(math.Exp(logSNR)) <= level
	})
	return logSNR
}
