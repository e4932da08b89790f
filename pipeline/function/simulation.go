package function

import (
	"context"
	"fmt"
	"slices"

	"phaselab/internal/fault"
	"phaselab/pipeline/random"
)

// A Simulation is a function of a seed and a setting, which returns a number or named numbers.
type Simulation struct {
	Function
	Seed    uint64
	Setting []Argument
}

// Trial runs one trial. Its seed depends on nothing but the run's and its number, so settings are compared on common draws.
func (s Simulation) Trial(ctx context.Context, number int) (Answer, error) {
	seed := s.seedOf(number)
	a, err := s.Call(ctx, seed, slices.Concat([]Argument{{Kind: Whole, Numbers: []float64{float64(seed)}}}, s.Setting)...)
	switch {
	case err != nil:
	case a.Names == nil && len(a.Numbers) != 1:
		err = fault.Input("%s returned %s without names; it must return one number, or named numbers", s.Function, a.shape())
	case len(slices.Compact(slices.Sorted(slices.Values(a.Names)))) < len(a.Names) || slices.Contains(a.Names, ""):
		err = fault.Input("%s returned the fields %q; each needs a name of its own", s.Function, a.Names)
	}
	if err != nil {
		return a, fmt.Errorf("trial %d (seed %d): %w", number+1, seed, err)
	}
	return a, nil
}

// seedOf scrambles the trial's number one to one. Drawn at random, two of 50,000 seeds would likely be equal.
func (s Simulation) seedOf(number int) int32 {
	const mask, odd = 1<<31 - 1, 0x2c1b3c6d
	keys, x := random.NewKey(s.Seed).Named("function").Rand(), uint32(number)
	for range 3 {
		x = (x + keys.Uint32()) * odd & mask
		x ^= x >> 15
	}
	return int32(x)
}

// A Shard is the trials First to First+Count−1 of a simulation.
type Shard struct {
	Simulation
	First, Count int
}

// Run returns each trial's answer.
func (s Shard) Run(ctx context.Context) (answers []Answer, err error) {
	answers = make([]Answer, s.Count)
	for i := 0; i < s.Count && err == nil; i++ {
		answers[i], err = s.Trial(ctx, s.First+i)
	}
	return answers, err
}

// Seconds is a guess.
func (s Shard) Seconds() float64 { return float64(s.Count) * GuessedSeconds }

// Units returns the number of trials.
func (s Shard) Units() int { return s.Count }

// Shards covers the first trials. As a trial's time is not known, they start small, for slow functions that are
// given few trials, and grow, for quick ones that are given many. Round counts of trials are met exactly.
func (s Simulation) Shards(trials int) []Shard {
	var shards []Shard
	for first := 0; first < trials; {
		size := 5
		for _, step := range [][2]int{{30, 10}, {100, 50}, {1000, 250}, {10_000, 1000}} {
			if first >= step[0] {
				size = step[1]
			}
		}
		shards, first = append(shards, Shard{s, first, size}), first+size
	}
	return shards
}
