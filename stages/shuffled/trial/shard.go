package trial

import (
	"context"
	"fmt"

	"phaselab/stages/shuffled/model"
)

// A Setting is an estimator and the draws that it is given, but for the number of rows moved.
type Setting[E Estimator] struct {
	Estimator E
	Seed      uint64
	model.Regression
}

// Sampler returns a sampler of the setting's trials.
func (s Setting[E]) Sampler() *Sampler { return NewSampler(s.Estimator, s.Seed, s.Regression) }

// RecoveryCost is the cost of telling whether one trial recovers.
func (s Setting[E]) RecoveryCost() Cost { return RecoveryCost(s.Estimator, s.Regression) }

// Bytes returns the peak memory of a search or a curve.
func (s Setting[E]) Bytes() float64 { return s.RecoveryCost().Bytes }

// Matches is the shard that counts the rows matched in some trials.
func (s Setting[E]) Matches(moved, first, count int) Shard[E] {
	return Shard[E]{Setting: s, Moved: moved, First: first, Count: count}
}

// Recoveries is the cheapest shard that tells which of some trials recover.
// Without a fast test that is Matches, so the two share their results.
func (s Setting[E]) Recoveries(moved, first, count int) Shard[E] {
	shard := s.Matches(moved, first, count)
	_, shard.AllOrNothing = Estimator(s.Estimator).(Testable)
	return shard
}

// A Shard is the trials First to First+Count−1 of a setting, with Moved rows out of place.
type Shard[E Estimator] struct {
	Setting[E]
	Moved, First, Count int
	AllOrNothing        bool // whether a trial that misses any row counts as 0
}

// Run returns the number of rows that each trial gets right.
func (s Shard[E]) Run(ctx context.Context) ([]int, error) {
	if s.Moved < 0 || s.Moved == 1 || s.Moved > s.N {
		return nil, fmt.Errorf("no permutation of %d rows moves exactly %d", s.N, s.Moved)
	}
	if s.First < 0 || s.Count < 0 {
		return nil, fmt.Errorf("%d trials from trial %d: neither may be negative", s.Count, s.First)
	}
	const replicate = 0 // Searches use the others.
	sampler, right := s.Sampler(), make([]int, s.Count)
	for t := range right {
		if !s.AllOrNothing {
			right[t] = sampler.RowsRight(ctx, s.Moved, replicate, s.First+t)
		} else if sampler.Recovers(ctx, s.Moved, replicate, s.First+t) {
			right[t] = s.N
		}
	}
	return right, sampler.Err()
}

// Cost is that of one of the shard's trials.
func (s Shard[E]) Cost() Cost {
	if s.AllOrNothing {
		return s.RecoveryCost()
	}
	return MatchCost(s.Estimator, s.Regression)
}

// Seconds estimates the shard's time on one core.
func (s Shard[E]) Seconds() float64 { return float64(s.Count) * s.Cost().Seconds }

// Bytes returns the shard's peak memory.
func (s Shard[E]) Bytes() float64 { return s.Cost().Bytes }

// Units returns the number of trials.
func (s Shard[E]) Units() int { return s.Count }
