// Package noisy finds the snr that an estimator needs with a given number of rows moved.
package noisy

import (
	"context"
	"math"

	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/trial"
)

// A search looks at snr = 2^(index/PerOctave), from 2⁻¹⁶ to 2⁴⁸ whatever the setting.
const (
	PerOctave = 1 << halvings
	halvings  = 4
	lowest    = -16 * PerOctave
	highest   = 48*PerOctave - 2
)

// maxSteps exceeds the steps of any search, so that each step is its own replicate.
const maxSteps = 16

// Far above the threshold the error rate no longer depends on the noise, and a step may still fail by chance. Bisection
// never comes back below such a step. So a search ends by trying a few octaves, from RunawayRatio below its result downwards.
// A smaller ratio would catch more runaways, and take the honest scatter of searches with few trials for one.
const (
	RunawayRatio = 16
	probes       = maxSteps - searchSteps
	searchSteps  = 11 // one without noise, and ten halvings
)

// A Search is one run of Algorithm 1 over log snr. The Setting's own Noise is not used.
type Search[E trial.Estimator] struct {
	trial.Setting[E]
	Moved      int
	ErrorLevel float64 // a step passes if its error rate is below this
	StepTrials int
	Number     int // searches with different numbers share no draws
}

// An Outcome is the way in which a search ended.
type Outcome int

// The outcomes.
const (
	Found          Outcome = iota
	FailsNoiseless         // there is no finite threshold
	AboveRange             // it passed without noise, and at no snr that it tried
	BelowRange             // it passed at every snr that it tried
	RanAway                // it ended far above an snr that passes
)

// A Result is where a search ended.
type Result struct {
	Outcome Outcome
	SNR     float64 // if Found, midway in log snr between the last failure and the last pass
	Trials  int
}

// Run searches.
func (s Search[E]) Run(ctx context.Context) (Result, error) {
	sampler := s.Sampler()
	result := s.over(func(noise float64, replicate, t int) bool {
		sampler.SetNoise(noise)
		return sampler.Recovers(ctx, s.Moved, replicate, t)
	})
	return result, sampler.Err()
}

// over searches, given whether each trial recovers.
func (s Search[E]) over(recovers func(noise float64, replicate, t int) bool) Result {
	var result Result
	passes := func(step int, noise float64) bool {
		// Trials at a fixed h and searches over h have the replicates from 0 up. No two values of h share one of these.
		replicate := -1 - step - maxSteps*(s.Moved+(s.N+1)*s.Number)
		passed, ran := bisect.Passes(s.StepTrials, s.ErrorLevel, func(t int) bool { return recovers(noise, replicate, t) })
		result.Trials += ran
		return passed
	}
	if !passes(0, 0) {
		result.Outcome = FailsNoiseless
		return result
	}
	_, failed := bisect.Range[int]{Low: lowest, High: highest, Move: 1, Stop: -1}.Search(func(step, index int) bool {
		return passes(1+step, 1/snrAt(index))
	})
	switch {
	case failed < lowest:
		result.Outcome = BelowRange
	case failed == highest:
		result.Outcome = AboveRange
	default:
		result.SNR = math.Sqrt(snrAt(failed) * snrAt(failed+1))
		for k := 0; k < probes && result.Outcome == Found; k++ {
			if passes(searchSteps+k, math.Ldexp(RunawayRatio/result.SNR, k)) {
				result.Outcome = RanAway
			}
		}
	}
	return result
}

// snrAt takes square roots, since the last bit of math.Exp2 depends on the platform.
func snrAt(index int) float64 {
	snr := math.Ldexp(1, index&(PerOctave-1))
	for range halvings {
		snr = math.Sqrt(snr)
	}
	return math.Ldexp(snr, index>>halvings)
}

// Seconds allows for eleven steps, which stop early and use about 70% of their trials.
func (s Search[E]) Seconds() float64 {
	return 0.7 * searchSteps * float64(s.StepTrials) * s.RecoveryCost().Seconds
}

// Units returns the trials that the search computed.
func (r Result) Units() int { return r.Trials }
