// Package staircase places trials where the error rate is near a level, and fits the recovery curve there.
//
// A bisection spends most of its trials far from the threshold, and keeps none of them. A walk moves a few rows
// fewer after each failure and a few more after each recovery, in the proportion that balances at the level.
// This is the weighted up-down method of psychophysics.
package staircase

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"phaselab/stages/shuffled/hsearch"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/trial"
)

// strideShare is a step down and a step up together, over √n. Across so many rows a small error rate grows about twofold.
const strideShare = 0.25

// The range in which the fitted curve of estimator (18) has been compared with Algorithm 1.
const (
	leastRows, mostRows = 200, 2000
	leastColumns        = 50
	leastRowsPerColumn  = 2.5
	leastRate           = 0.035 // of errors, and of recoveries
)

// Suits reports whether estimator (18) is known to have one steep and smooth transition in h, as a fit needs.
// With noise or few columns its error rate can level off above zero.
func Suits(law model.Regression, errorLevel float64) bool {
	identity := law.Signal == model.Diagonal && law.M == law.P && slices.Min(law.Spectrum) == slices.Max(law.Spectrum) && law.Spectrum[0] > 0
	sized := law.N >= leastRows && law.N <= mostRows && law.P >= leastColumns && float64(law.N) >= leastRowsPerColumn*float64(law.P)
	return identity && sized && law.Noise == 0 && law.Design == model.Gauss && min(errorLevel, 1-errorLevel) >= leastRate
}

// A Walk is one staircase. It starts where a bisection with one trial a step ends.
type Walk[E trial.Estimator] struct {
	trial.Setting[E]
	ErrorLevel float64
	Trials     int
	Number     int // walks with different numbers share no draws
}

// A Step is one trial.
type Step struct {
	Moved     int
	Recovered bool
}

// A Result is the steps of a walk.
type Result struct {
	Steps    []Step
	Locating int // the trials of the bisection
}

// Run walks.
func (w Walk[E]) Run(ctx context.Context) (Result, error) {
	sampler, replicate := w.Sampler(), -1-w.Number // Trials at a fixed h and searches over h have the replicates from 0 up.
	result := w.Over(func(moved, t int) bool { return sampler.Recovers(ctx, moved, replicate, t) })
	return result, sampler.Err()
}

// Over walks, given whether each trial recovers.
func (w Walk[E]) Over(recovers func(moved, t int) bool) (result Result) {
	start := hsearch.Bisect(w.N, func(step, moved int) bool {
		result.Locating++
		return recovers(moved, w.Trials+step)
	})
	place, stride := float64(start), float64(strideShare*math.Sqrt(float64(w.N)))
	for t := range w.Trials {
		place = min(max(place, 2), float64(w.N))
		step := Step{Moved: int(math.Round(place))}
		step.Recovered = recovers(step.Moved, t)
		result.Steps = append(result.Steps, step)
		if place += float64(stride * w.ErrorLevel); !step.Recovered {
			place -= stride
		}
	}
	return result
}

// Seconds estimates the walk's time on one core.
func (w Walk[E]) Seconds() float64 {
	return float64(w.Trials+bits.Len(uint(w.N))) * w.RecoveryCost().Seconds
}

// Units returns the trials that the walk computed.
func (r Result) Units() int { return len(r.Steps) + r.Locating }
