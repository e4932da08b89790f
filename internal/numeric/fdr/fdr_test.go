package fdr

import (
	"math"
	"testing"
)

func TestKnownMixture(t *testing.T) {
	// 30% of the p-values are uniform and the rest lie evenly under 0.1, where the density is thus 7.3.
	var pValues []float64
	for k := range 10_000 {
		if share := float64(k+1) / 10_000; share <= 0.73 {
			pValues = append(pValues, share/7.3)
		} else {
			pValues = append(pValues, 0.1+(share-0.73)/0.3)
		}
	}
	share, bound := NullShare(pValues, 0.9)
	rates := Local(pValues, share)
	if math.Abs(share-0.3) > 0.002 || bound < 0.305 || bound > 0.315 || math.Abs(rates[99]-0.3/7.3) > 0.001 || rates[9000] < 0.99 {
		t.Errorf("a share of %v, at most %v; rates of %v and %v", share, bound, rates[99], rates[9000])
	}
}
