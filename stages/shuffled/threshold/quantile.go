package threshold

import (
	"context"
	"fmt"
	"math"
	"slices"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

// Quantile finds the snr at which the error rate of oracle trials is ErrorLevel.
type Quantile struct {
	Pool
	ErrorLevel float64
}

// Run returns the quantile of the critical snr, with a bootstrap standard error.
func (q Quantile) Run(_ context.Context, shards [][]float64) (estimate.Estimate, error) {
	trials := q.sample(shards)
	sorted := trials.sorted
	statistic := func(sample []float64) float64 { return quantile(sample, 1-q.ErrorLevel) }
	result := estimate.Exact(statistic(sorted))
	if math.IsInf(result.Value, 1) {
		result = unreachable(sorted)
	}
	result.Trials = q.Trials
	if result.Note != "" {
		return result, nil
	}
	if q.Trials > 1 {
		result.SE = trials.bootstrapError(random.NewKey(q.Seed).Named("quantile"), statistic)
	}
	const enough = 5 // trials beyond the quantile
	switch needed := math.Ceil(enough / min(q.ErrorLevel, 1-q.ErrorLevel)); {
	case float64(q.Trials) < needed:
		result.Note = fmt.Sprintf("rough: this level needs at least %.0f trials", needed)
	case math.IsNaN(result.SE):
		result.Note = "so many draws have equal rows that the threshold may be infinite"
	case result.SE > result.Value/2:
		result.Note = "rough: the critical snr has so heavy a tail that this needs more trials"
	}
	return result, nil
}

// quantile interpolates between order statistics. Unlike gonum's, it allows +Inf among them.
func quantile(sorted []float64, p float64) float64 {
	whole, part := math.Modf(p * float64(len(sorted)-1))
	low := sorted[int(whole)]
	if part == 0 || math.IsInf(low, 1) {
		return low
	}
	return low + float64(part*(sorted[int(whole)+1]-low))
}

func countFinite(sorted []float64) int {
	count, _ := slices.BinarySearch(sorted, math.Inf(1))
	return count
}

func unreachable(sorted []float64) estimate.Estimate {
	tied := 100 * float64(len(sorted)-countFinite(sorted)) / float64(len(sorted))
	return estimate.Without(math.Inf(1), fmt.Sprintf("no finite threshold: %.3g%% of draws have equal rows, which no snr tells apart", tied))
}
