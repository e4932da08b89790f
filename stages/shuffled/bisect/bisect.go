// Package bisect is the paper's Algorithm 1, for the snr and for the number of moved rows.
package bisect

import "math"

// A Range is where a search looks.
type Range[T int | float64] struct {
	Low, High T
	Move      T // how far past the midpoint a bound moves: the paper's ε
	Stop      T // the search goes on while High − Low exceeds this
}

// Search halves the range until it is spent. The test is told the step's number and says
// whether the midpoint lies above the transition. Search returns the last midpoint and the final High.
func (r Range[T]) Search(above func(step int, middle T) bool) (middle, high T) {
	for step := 0; r.High-r.Low > r.Stop; step++ {
		middle = (r.Low + r.High) / 2
		if above(step, middle) {
			r.High = middle - r.Move
		} else {
			r.Low = middle + r.Move
		}
	}
	return middle, r.High
}

// AllowedFailures is the most failures among trials that keep the error rate below level.
func AllowedFailures(trials int, level float64) int {
	// The slack keeps 0.07 × 100, which is a hair over 7, from allowing 7.
	return max(0, int(math.Ceil(float64(float64(trials)*level)-1e-9))-1)
}

// Passes runs one step: it reports whether the error rate of so many trials is below level.
// It stops once that is settled, and says how many trials it ran.
func Passes(trials int, level float64, recovers func(trial int) bool) (passes bool, ran int) {
	allowed, failures := AllowedFailures(trials, level), 0
	for ; failures <= allowed && ran-failures < trials-allowed; ran++ {
		if !recovers(ran) {
			failures++
		}
	}
	return failures <= allowed, ran
}
