// Package hsearch finds how many rows may move before the non-oracle estimator fails.
package hsearch

import (
	"context"
	"math/bits"

	"phaselab/internal/numeric/isa"
	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/blind"
)

// A Search is one run of Algorithm 1 over h in {0, 2, 3, …, n}.
type Search struct {
	Seed uint64
	blind.Setting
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
func (s Search) Run(ctx context.Context) (Result, error) {
	sampler := blind.NewSampler(isa.Default(), s.Seed, s.Setting)
	result := s.Over(func(moved, replicate, trial int) bool {
		return ctx.Err() == nil && sampler.Recovers(moved, replicate, trial)
	})
	return result, ctx.Err()
}

// Over searches with any estimator, given whether it recovers in each trial.
func (s Search) Over(recovers func(moved, replicate, trial int) bool) Result {
	var result Result
	_, last := bisect.Range[int]{High: s.N - 1, Move: 1, Stop: -1}.Search(func(step, index int) bool {
		// Replicate 0 belongs to trials at a fixed h.
		replicate := 1 + s.Number*maxSteps + step
		passes, ran := bisect.Passes(s.StepTrials, s.ErrorLevel, func(trial int) bool { return recovers(movedAt(index), replicate, trial) })
		result.Trials += ran
		return !passes
	})
	result.Moved = movedAt(last)
	return result
}

// movedAt skips h = 1, since one row cannot move alone.
func movedAt(index int) int {
	if index > 0 {
		return index + 1
	}
	return index
}

// Seconds allows for steps that stop early, which use about 60% of their trials.
func (s Search) Seconds() float64 {
	return 0.6 * float64(bits.Len(uint(s.N))*s.StepTrials) * s.TrialSeconds()
}

// Units returns the trials that the search computed.
func (r Result) Units() int { return r.Trials }
