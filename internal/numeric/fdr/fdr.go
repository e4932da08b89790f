// Package fdr estimates false discovery rates from p-values, which are uniform where the null hypothesis holds.
// Its functions take them in ascending order.
package fdr

import (
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// NullShare returns Storey's estimate of the share of true nulls, and an upper bound at the given confidence.
// A tail of the p-values holds its own share of the nulls, and the rest can only add to it.
func NullShare(pValues []float64, confidence float64) (estimate, bound float64) {
	n := float64(len(pValues))
	if n == 0 {
		return 0, 0
	}
	estimate, bound = 1, 1
	tails := []float64{0.9, 0.4, 0.15} // a long tail is precise, and a short one holds little but nulls
	for _, tail := range tails {
		before, _ := slices.BinarySearch(pValues, 1-tail)
		count := min(n-0.5, n-float64(before))
		// Clopper and Pearson's bound, with the risk shared among the tails.
		if upper := mathext.InvRegIncBeta(count+1, n-count, 1-(1-confidence)/float64(len(tails))) / tail; upper < bound {
			estimate, bound = min(upper, (count+1)/n/tail), upper
		}
	}
	return estimate, bound
}

// Local returns the probability that each null holds, given their share.
// The density of the p-values is Grenander's: the likeliest that never rises.
func Local(pValues []float64, nullShare float64) (rates []float64) {
	type step struct{ count, width float64 }
	var steps []step
	last := 0.0
	for _, p := range pValues {
		next := step{1, p - last}
		for k := len(steps) - 1; k >= 0 && next.count*steps[k].width >= steps[k].count*next.width; k-- {
			next, steps = step{next.count + steps[k].count, next.width + steps[k].width}, steps[:k]
		}
		steps, last = append(steps, next), p
	}
	for _, s := range steps {
		rates = append(rates, slices.Repeat([]float64{min(1, nullShare*s.width*float64(len(pValues))/s.count)}, int(s.count))...)
	}
	return rates
}
