package threshold

import (
	"context"
	"fmt"
	"math"

	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/noisy"
)

// NoisyMean averages searches over log snr into a non-oracle threshold.
type NoisyMean struct{}

var noisyEnds = []struct {
	outcome noisy.Outcome
	value   float64
	verdict string
	cause   string
}{
	{noisy.FailsNoiseless, math.Inf(1), "no finite threshold", "recovery fails even without noise"},
	{noisy.AboveRange, math.NaN(), "out of range", "recovery passes without noise but at no snr tried, up to 2⁴⁸"},
	{noisy.BelowRange, 0, "any snr will do", "recovery passes at every snr tried, down to 2⁻¹⁶"},
	{noisy.RanAway, math.NaN(), "undecided", "a step failed by chance far above the threshold, and the search ran away; more trials make that rarer"},
}

// Run returns the mean and spread of the searches. Unless all found a threshold it gives
// no mean, as that of the rest would be biased.
func (NoisyMean) Run(_ context.Context, searches []noisy.Result) (estimate.Estimate, error) {
	ended := map[noisy.Outcome]int{}
	var found []float64
	lowest := math.Inf(1)
	for _, search := range searches {
		if search.Outcome == noisy.Found {
			lowest = min(lowest, search.SNR)
		}
	}
	for _, search := range searches {
		if search.Outcome == noisy.Found && search.SNR > noisy.RunawayRatio*lowest { // Another search passed where its probes did not.
			search.Outcome = noisy.RanAway
		}
		ended[search.Outcome]++
		found = append(found, search.SNR)
	}
	for _, end := range noisyEnds {
		if count := ended[end.outcome]; count > 0 {
			if count < len(searches) {
				end.value, end.verdict = math.NaN(), "undecided"
			}
			return estimate.Without(end.value, fmt.Sprintf("%s: in %d of %d searches %s", end.verdict, count, len(searches), end.cause)), nil
		}
	}
	result := estimate.Mean(found)
	// Searches that end on the same point show nothing finer than the grid, however many they are.
	result.SE = max(result.SE, result.Value*math.Ln2/noisy.PerOctave/math.Sqrt(12))
	return result, nil
}
