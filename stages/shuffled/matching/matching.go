// Package matching solves each trial's assignment in full, to count the rows that an estimator gets right.
// Packages oracle and blind are far faster, but only tell whether all of them are.
package matching

import (
	"context"

	"phaselab/internal/numeric/assign"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/model"
)

// A Paper is the trials of a blind.Shard, matched by estimator (18).
type Paper blind.Shard

// Run returns the number of rows that each trial gets right.
func (s Paper) Run(ctx context.Context) ([]int, error) {
	multiplier := matrix.NewMultiplier(isa.Default())
	estimate, u := matrix.New(s.M, s.P), matrix.New(s.N, s.P)
	return Count(blind.Shard(s), func(_ int, d model.Draw) ([]int, error) {
		multiplier.Mul(estimate, d.Y.T(), d.X.N())
		multiplier.Mul(u, d.Y.N(), estimate.N())
		return closest(ctx, u, d.X)
	})
}

// An Oracle is the trials of a blind.Shard, matched by estimator (9), which knows B.
type Oracle blind.Shard

// Run returns the number of rows that each trial gets right.
func (s Oracle) Run(ctx context.Context) ([]int, error) {
	quiet := model.Regression(s.Setting)
	quiet.Noise = 0
	if err := quiet.Validate(); err != nil {
		return nil, err
	}
	// Without noise or shuffling, the same trial's Y is XB.
	fitted := model.NewSource(isa.Default(), s.Seed, quiet)
	return Count(blind.Shard(s), func(trial int, d model.Draw) ([]int, error) {
		return closest(ctx, d.Y, fitted.Draw(0, s.Replicate, trial).Y)
	})
}

// closest maximises the sum of uᵢ·vⱼ over matched pairs.
func closest(ctx context.Context, u, v matrix.Dense) ([]int, error) {
	solution, err := assign.Solve(ctx, assign.NewProduct(isa.Default(), u, v, nil, nil))
	return solution.Column, err
}

// Count draws a shard's trials, and counts the rows of each that match gets right.
func Count(s blind.Shard, match func(trial int, d model.Draw) ([]int, error)) ([]int, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	source, right := model.NewSource(isa.Default(), s.Seed, model.Regression(s.Setting)), make([]int, s.Count)
	for t := range right {
		d := source.Draw(s.Moved, s.Replicate, s.First+t)
		found, err := match(s.First+t, d)
		if err != nil {
			return nil, err
		}
		for i, j := range found {
			if j == d.Perm[i] {
				right[t]++
			}
		}
	}
	return right, nil
}

// TrialSeconds estimates the time of one trial near the transition.
func TrialSeconds(s blind.Setting) float64 {
	n := float64(s.N)
	return s.TrialSeconds() + float64(n*n*(1e-8+float64(4e-11*float64(max(s.P, s.M)))))
}

// Bytes returns the peak memory of one worker: two sources, and the solver's shortlists and cache of rows.
func Bytes(s blind.Setting) float64 { return 2*s.Bytes() + 1024*float64(s.N) + 64<<20 }

// Seconds estimates the shard's time on one core.
func (s Paper) Seconds() float64 { return float64(s.Count) * TrialSeconds(s.Setting) }

// Bytes returns the shard's peak memory.
func (s Paper) Bytes() float64 { return Bytes(s.Setting) }

// Units returns the number of trials.
func (s Paper) Units() int { return s.Count }

// Seconds estimates the shard's time on one core.
func (s Oracle) Seconds() float64 { return Paper(s).Seconds() }

// Bytes returns the shard's peak memory.
func (s Oracle) Bytes() float64 { return Bytes(s.Setting) }

// Units returns the number of trials.
func (s Oracle) Units() int { return s.Count }
