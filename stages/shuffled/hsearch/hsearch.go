// Package hsearch finds how many rows may move before an estimator fails.
package hsearch

import (
	"context"
	"math"
	"math/bits"

	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/trial"
)

// A Search is one run of Algorithm 1 over h in {0, 2, 3, …, n}.
type Search[E trial.Estimator] struct {
	trial.Setting[E]
	ErrorLevel float64 // a step passes if its error rate is below this
	StepTrials int
	Number     int // searches with different numbers share no draws
}

// A Result is where a search ended.
type Result struct {
	Moved  int // the largest h that passed, or None
	Trials int
}

// None means that recovery fails even with no row moved.
const None = -1

// maxSteps exceeds the steps of any search, so that each step is its own replicate.
const maxSteps = 64

// Run searches.
func (s Search[E]) Run(ctx context.Context) (Result, error) {
	sampler := s.Sampler()
	result := s.over(func(moved, replicate, t int) bool { return sampler.Recovers(ctx, moved, replicate, t) })
	return result, sampler.Err()
}

// over searches, given whether each trial recovers.
func (s Search[E]) over(recovers func(moved, replicate, t int) bool) Result {
	var result Result
	result.Moved = Bisect(s.N, func(step, moved int) bool {
		// Replicate 0 belongs to trials at a fixed h.
		replicate := 1 + s.Number*maxSteps + step
		passes, ran := bisect.Passes(s.StepTrials, s.ErrorLevel, func(t int) bool { return recovers(moved, replicate, t) })
		result.Trials += ran
		return passes
	})
	return result
}

// Bisect halves the values 0, 2, 3, …, n of h, and returns the largest that passed, or None.
func Bisect(n int, passes func(step, moved int) bool) int {
	_, last := bisect.Range[int]{High: n - 1, Move: 1, Stop: -1}.Search(func(step, index int) bool { return !passes(step, movedAt(index)) })
	return movedAt(last)
}

// movedAt skips h = 1, since one row cannot move alone.
func movedAt(index int) int {
	if index > 0 {
		return index + 1
	}
	return index
}

// Seconds allows for steps that stop early, which use about 60% of their trials.
func (s Search[E]) Seconds() float64 {
	return 0.6 * float64(bits.Len(uint(s.N))*s.StepTrials) * s.RecoveryCost().Seconds
}

// Units returns the trials that the search computed.
func (r Result) Units() int { return r.Trials }

// A Coarse search is for slow estimators. It bisects over h = k·N/Steps for k below Steps, with one trial a step.
type Coarse[E trial.Estimator] struct {
	trial.Setting[E]
	Steps  int // at most N
	Number int // searches with different numbers share no draws
}

// Run searches. The result's Moved is the largest k that passed.
func (c Coarse[E]) Run(ctx context.Context) (Result, error) {
	sampler, overK := c.Sampler(), Search[E]{ErrorLevel: 0.5, StepTrials: 1, Number: c.Number}
	overK.N = c.Steps - 1
	result := overK.over(func(k, replicate, t int) bool { return sampler.Recovers(ctx, k*c.N/c.Steps, replicate, t) })
	return result, sampler.Err()
}

// Seconds estimates the search's time on one core.
func (c Coarse[E]) Seconds() float64 { return math.Log2(float64(c.Steps)) * c.RecoveryCost().Seconds }
