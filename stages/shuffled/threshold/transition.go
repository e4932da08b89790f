package threshold

import (
	"context"
	"slices"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

// Transition measures how abruptly the error rate of oracle trials falls.
type Transition struct {
	Pool
	Multiples []float64 // of the median, at which to give the error rate
}

// A Shape is a transition on the scale of its own median.
type Shape struct {
	Median float64           // the snr at which half the trials fail
	Width  estimate.Estimate // from 95% to 5% error, over the median
	Errors []estimate.Rate   // at each multiple
}

// Run returns the shape, with a bootstrap standard error for its width.
func (t Transition) Run(_ context.Context, shards [][]float64) (Shape, error) {
	trials := t.sample(shards)
	sorted := trials.sorted
	width := func(sample []float64) float64 {
		return (quantile(sample, 0.95) - quantile(sample, 0.05)) / quantile(sample, 0.5)
	}
	shape := Shape{Median: quantile(sorted, 0.5), Width: estimate.Exact(width(sorted))}
	shape.Width.SE = trials.bootstrapError(random.NewKey(t.Seed).Named("transition"), width)
	for _, multiple := range t.Multiples {
		recovered, _ := slices.BinarySearch(sorted, multiple*shape.Median)
		shape.Errors = append(shape.Errors, estimate.Rate{Hits: t.Trials - recovered, Trials: t.Trials})
	}
	return shape, nil
}
