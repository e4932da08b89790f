// Package montecarlo has the stages of the plainest study: independent trials that each give one number.
package montecarlo

import (
	"context"
	"math"
	"slices"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

// A Trial is a struct of parameters. It may also have a method Seconds, which estimates the time of one run.
type Trial interface {
	// Run must take all its draws from key. Trials of the same number get the same key, so settings are compared on common draws.
	Run(key random.Key) float64
}

// usualSeconds stands in for a trial's own estimate.
const usualSeconds = 1e-3

// A Shard is the trials First to First+Count−1.
type Shard[T Trial] struct {
	Seed         uint64
	Trial        T
	First, Count int
}

// Run returns each trial's result.
func (s Shard[T]) Run(ctx context.Context) ([]float64, error) {
	key, results := random.NewKey(s.Seed).Named("trial"), make([]float64, s.Count)
	for i := 0; i < s.Count && ctx.Err() == nil; i++ {
		results[i] = s.Trial.Run(key.At(s.First + i))
	}
	return results, ctx.Err()
}

// Seconds estimates the shard's time on one core.
func (s Shard[T]) Seconds() float64 {
	if timed, ok := Trial(s.Trial).(interface{ Seconds() float64 }); ok {
		return float64(s.Count) * timed.Seconds()
	}
	return float64(s.Count) * usualSeconds
}

// Units returns the number of trials.
func (s Shard[T]) Units() int { return s.Count }

// Mean averages the first Trials results of its shards, which may hold more.
type Mean struct{ Trials int }

// Run returns the mean with its standard error.
func (m Mean) Run(_ context.Context, shards [][]float64) (estimate.Estimate, error) {
	return Average(slices.Concat(shards...)[:m.Trials]), nil
}

// Average returns the mean of trials. Results that are all 0 or 1 are taken as a rate, whose error does not vanish when they all agree.
func Average(results []float64) estimate.Estimate {
	e := estimate.Mean(results).WithoutStd()
	ones, binary := 0, true
	for _, result := range results {
		if math.IsNaN(result) || math.IsInf(result, 0) {
			e = estimate.Without(e.Value, "some trials gave a result that is missing or infinite")
		}
		ones, binary = ones+int(result), binary && (result == 0 || result == 1)
	}
	if binary {
		e = estimate.Rate{Hits: ones, Trials: len(results)}.Estimate()
	}
	e.Trials = len(results)
	return e
}
