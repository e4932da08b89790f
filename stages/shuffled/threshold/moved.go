package threshold

import (
	"context"
	"fmt"
	"math"

	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/hsearch"
)

// MovedShare averages searches over h into a threshold in τₕ = h/n.
type MovedShare struct{ N int }

// Run returns the mean and spread of the searches.
func (m MovedShare) Run(_ context.Context, searches []hsearch.Result) (estimate.Estimate, error) {
	var shares []float64
	for _, search := range searches {
		if search.Moved != hsearch.None {
			shares = append(shares, float64(search.Moved)/float64(m.N))
		}
	}
	if failed := len(searches) - len(shares); failed > 0 {
		cause := fmt.Sprintf("none: in %d of %d searches recovery fails even with no row moved", failed, len(searches))
		return estimate.Without(math.NaN(), cause), nil
	}
	result := estimate.Mean(shares)
	// A few searches may end on the same h by chance, which shows nothing finer than the grid of h.
	result.SE = max(result.SE, 1/(float64(m.N)*math.Sqrt(12*float64(len(shares)))))
	return result, nil
}
