package estimate

import (
	"math"
	"testing"
)

// Wilson's limits are the shares p from which the observed one lies 1.96 standard errors away.
func TestBandSolvesItsEquation(t *testing.T) {
	for hits := range 21 {
		rate := Rate{hits, 20}
		low, high := rate.Band()
		for _, p := range []float64{low, high} {
			if gap := math.Abs(rate.Share()-p) - Z95*math.Sqrt(p*(1-p)/20); math.Abs(gap) > 1e-12 || !(low < high) {
				t.Errorf("%v: band %v to %v", rate, low, high)
			}
		}
	}
}
