// Package threshold turns trials into estimates of where recovery begins.
package threshold

import (
	"context"
	"fmt"
	"math"
	"slices"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/bisect"
)

// Steps is the length of every search over the snr: the paper fixes ε at 10⁻⁴ of the range.
const Steps = 12

const rangeOverPrecision = 1e4

// Search runs Algorithm 1 on the critical snr of oracle trials.
type Search struct {
	Pool
	Searches   int
	StepTrials int
	ErrorLevel float64
	// Resample lets every step draw from all the trials. Without it no trial is used
	// twice, and Trials must be Searches × Steps × StepTrials.
	Resample bool
	// Top is the top of the range. If it is 0 or does not suit the trials, they set it.
	Top float64
}

// Run returns the mean and spread of the searches.
func (s Search) Run(_ context.Context, shards [][]float64) (estimate.Estimate, error) {
	pool := s.sample(shards)
	sorted := pool.sorted
	switch q := quantile(sorted, 1-s.ErrorLevel); {
	case math.IsInf(q, 1):
		return unreachable(sorted), nil
	case q == 0:
		return estimate.Without(0, "nearly every trial recovers at any snr"), nil
	}
	top, note := s.top(sorted)
	var result estimate.Estimate
	if s.Resample {
		result = s.resampled(pool, top)
	} else {
		trials := s.trials(shards)
		result = s.searches(top, func(step int) float64 {
			return s.deciding(trials[step*s.StepTrials:][:s.StepTrials])
		})
	}
	result.Note = note
	return result, nil
}

// Seconds is the rough cost.
func (s Search) Seconds() float64 { return 4e-5 * float64(s.Searches) }

// top returns an snr at which a step all but surely passes, yet near enough for ε to be small.
func (s Search) top(sorted []float64) (top float64, note string) {
	finite := sorted[:countFinite(sorted)]
	top = 2 * quantile(finite, 1-s.ErrorLevel/5)
	switch {
	case s.Top == 0:
		return top, ""
	case top <= s.Top && top >= s.Top/100:
		return s.Top, ""
	}
	return top, fmt.Sprintf("searched up to %.3g, as a range up to %g does not suit this threshold", top, s.Top)
}

// deciding returns the one value that settles a step at every snr: the worst trial
// that must not fail. It overwrites the step.
func (s Search) deciding(step []float64) float64 {
	worst := step[:1+bisect.AllowedFailures(len(step), s.ErrorLevel)]
	slices.Sort(worst)
	for _, snr := range step[len(worst):] {
		if snr > worst[0] {
			k := 1
			for ; k < len(worst) && worst[k] < snr; k++ {
				worst[k-1] = worst[k]
			}
			worst[k-1] = snr
		}
	}
	return worst[0]
}

// searches is given the deciding critical snr of each step, numbered through all searches.
func (s Search) searches(top float64, deciding func(step int) float64) estimate.Estimate {
	epsilon := top / rangeOverPrecision
	snr := bisect.Range[float64]{High: top, Move: epsilon, Stop: epsilon}
	ends := make([]float64, s.Searches)
	for i := range ends {
		ends[i], _ = snr.Search(func(step int, middle float64) bool { return middle > deciding(i*Steps+step) })
	}
	return estimate.Mean(ends)
}

func (s Search) resampled(pool sample, top float64) estimate.Estimate {
	// A step's deciding rank does not depend on the values, so one draw serves every bootstrap sample.
	key := random.NewKey(s.Seed).Named("search")
	rng, step := key.Named("steps").Rand(), make([]float64, s.StepTrials)
	ranks := make([]int, s.Searches*Steps)
	for i := range ranks {
		for j := range step {
			step[j] = float64(rng.IntN(s.Trials))
		}
		ranks[i] = int(s.deciding(step))
	}
	over := func(sorted []float64) estimate.Estimate {
		return s.searches(top, func(step int) float64 { return sorted[ranks[step]] })
	}
	result := over(pool.sorted)
	fromTrials := pool.bootstrapError(key, func(sorted []float64) float64 { return over(sorted).Value })
	result.SE = math.Sqrt(float64(fromTrials*fromTrials) + float64(result.SE*result.SE))
	result.Count = 0 // The searches share their trials.
	return result
}
