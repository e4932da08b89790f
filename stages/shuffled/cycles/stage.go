package cycles

import (
	"context"
	"math"
	"slices"

	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/model"
)

// rateSeconds is about the time of one ErrorRate.
const rateSeconds = 0.012

// A Setting is n rows of m columns, with Gaussian X and a diagonal B.
type Setting struct {
	N, M     int
	Spectrum model.Spectrum
}

func (s Setting) count() *Count { return New(s.N, s.M, s.Spectrum) }

// Corrected is the stage of the corrected count's threshold.
type Corrected struct {
	Setting
	ErrorLevel float64
}

// Run returns the predicted threshold.
func (c Corrected) Run(context.Context) (estimate.Estimate, error) {
	e := estimate.Exact(c.count().Threshold(c.ErrorLevel))
	if math.IsNaN(e.Value) {
		e.Note = "the count of short cycles does not reach so high an error level"
	}
	return e, nil
}

// Seconds estimates the stage's time.
func (Corrected) Seconds() float64 { return 4 * rateSeconds }

// Bounded is the stage of the bound's threshold.
type Bounded Corrected

// Run returns the guaranteed threshold.
func (b Bounded) Run(context.Context) (estimate.Estimate, error) {
	return estimate.Exact(b.count().BoundThreshold(b.ErrorLevel)), nil
}

// A Comparison is the stage that sets both predictions beside the error rate of oracle trials.
type Comparison struct {
	Setting
	Trials, Points int
}

// Rates are the error rates at one snr.
type Rates struct {
	SNR              float64
	Simulated        estimate.Rate
	Predicted, Bound float64
}

// Run takes critical snrs. Its points go in equal ratios from where 90% of trials fail to where the bound is 0.3%.
// The bound alone spaces them, with Points/2 steps from a bound of 50%, so that runs at any seed share them.
func (c Comparison) Run(_ context.Context, shards [][]float64) ([]Rates, error) {
	sorted := slices.Concat(shards...)[:c.Trials]
	slices.Sort(sorted)
	count := c.count()
	to := count.BoundThreshold(0.003)
	ratio := math.Pow(count.BoundThreshold(0.5)/to, 2/float64(c.Points))
	var curve []Rates
	for i := range 2 * c.Points {
		snr := to * math.Pow(ratio, float64(i))
		recovered, _ := slices.BinarySearch(sorted, snr)
		curve = append(curve, Rates{snr, estimate.Rate{Hits: c.Trials - recovered, Trials: c.Trials}, count.ErrorRate(snr), count.Bound(snr)})
		if recovered <= c.Trials/10 {
			break
		}
	}
	slices.Reverse(curve)
	return curve, nil
}

// Seconds estimates the stage's time.
func (c Comparison) Seconds() float64 { return float64(c.Points) * rateSeconds }
