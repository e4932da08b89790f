package rivals

import (
	"math"

	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/rare"
)

// The efforts of a count. Its sampling error is about 2% at the first, and about 6% at the last.
const (
	fullEffort    = 120
	movedEffort   = 60 // the count is so steep in h that this error is a fraction of a row
	drawingEffort = 25
	bracketEffort = 12
)

// A Setting is n rows and m = p columns, with Gaussian X and a diagonal B.
type Setting struct {
	N, P        int
	Spectrum    model.Spectrum
	CycleLength int // of every cycle of Π, or 0 if Π is uniform
}

func (s Setting) at(moved, snr float64) data {
	return data{n: float64(s.N), moved: moved, noise: 1 / snr, levels: twoLevels(s.P, s.Spectrum), cycle: s.CycleLength}
}

// ErrorRate predicts how often the estimator fails. The snr may be +Inf.
func (s Setting) ErrorRate(moved int, snr float64) float64 {
	return -math.Expm1(-s.at(float64(moved), snr).count(movedEffort))
}

// None is the MaxMoved of a setting that fails even with no row moved.
const None = -1

// MaxMoved predicts the largest h whose error rate is at most level, or None.
func (s Setting) MaxMoved(snr, level float64) int {
	// Below this the error rate need not rise with h: two rows must swap, and three cannot.
	const fewest = 3
	n := float64(s.N)
	unmoved := solve(func(k float64) data { return s.at(n-k, snr) }, level, 0, n-fewest, movedEffort)
	switch {
	case unmoved < n-fewest:
		return int(n - unmoved)
	case s.ErrorRate(0, snr) <= level:
		return 0
	}
	return None
}

// Threshold predicts the snr at which the error rate is level, and MaxMoved without noise.
// The snr is +Inf just when more rows than that have moved, and 0 if any will do.
func (s Setting) Threshold(moved int, level float64) (snr float64, maxMoved int) {
	if maxMoved = s.MaxMoved(math.Inf(1), level); moved > maxMoved {
		return math.Inf(1), maxMoved
	}
	// Noise σ² does about as much harm as moving pσ² more rows. The search is over −log(1 + pσ²), in which
	// the count has a steady slope. A hundredth of a row is below what the count can resolve.
	const loudest, quietest = -20, -0.01
	snrAt := func(x float64) float64 { return float64(s.P) / math.Expm1(-x) }
	x := solve(func(x float64) data { return s.at(float64(moved), snrAt(x)) }, level, loudest, quietest, fullEffort)
	if x == loudest {
		return 0, maxMoved
	}
	return snrAt(x), maxMoved
}

// Limit returns the τₕ beyond which staying in place pays, as n grows at a fixed τₚ.
func Limit(tauP, snr float64) float64 { return 1 - tauP*(1+1/snr) }

// solve returns the x at which the error rate, which must fall with x, is level. It is low or high if there is none between.
func solve(at func(x float64) data, level, low, high, effort float64) float64 {
	target, width := -math.Log1p(-level), high-low
	// The rough count has no long runs, so it cannot say where errors are common.
	const roughTop = 0.3
	start, _ := bisect.Range[float64]{Low: low, High: high, Stop: width / 2000}.Search(func(_ int, x float64) bool {
		return at(x).rough() <= min(target, roughTop)
	})
	left, right := max(low, start-width/500), min(high, start+width/500)
	slope := min(-1/width, math.Log(at(right).rough()/at(left).rough())/(right-left))

	// Counts with little effort come near, and correct the slope if that is far. Two better ones finish.
	search := rare.Secant{X: start, Slope: slope, Longest: min(width/8, -2.5/slope), Shortest: width, Near: 0.7, Steps: 8}
	miss := func(x, effort float64) float64 {
		inside := min(high, max(low, x))
		return math.Log(max(smallest, at(inside).count(effort))/target) + slope*(x-inside)
	}
	search.Root(func(x float64) float64 { return miss(x, bracketEffort) })
	search.Step(miss(search.X, effort/4))
	search.Step(miss(search.X, effort))
	return min(high, max(low, search.X))
}
