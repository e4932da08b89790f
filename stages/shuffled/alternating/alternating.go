// Package alternating runs the default method of the recover command on the trials of package blind.
// It is a package apart so that a change to that method reruns none of the paper's own results.
package alternating

import (
	"context"

	"phaselab/internal/linkage"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/curve"
	"phaselab/stages/shuffled/hsearch"
	"phaselab/stages/shuffled/matching"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/noisy"
)

// A Shard has the draws of the blind.Shard with the same fields.
type Shard blind.Shard

// Run returns the number of rows that each trial gets right.
func (s Shard) Run(ctx context.Context) ([]int, error) {
	return matching.Count(blind.Shard(s), func(_ int, d model.Draw) ([]int, error) {
		return linkage.Match(ctx, linkage.Problem{X: d.X, Y: d.Y})
	})
}

// A prober runs single trials for a search, which cannot stop for an error: it keeps the first, and fails from then on.
type prober struct {
	seed uint64
	err  error
}

func (p *prober) recovers(ctx context.Context, setting blind.Setting, moved, replicate, trial int) bool {
	var right []int
	if p.err == nil {
		right, p.err = Shard{Seed: p.seed, Setting: setting, Moved: moved, Replicate: replicate, First: trial, Count: 1}.Run(ctx)
	}
	return p.err == nil && right[0] == setting.N
}

// A MovedSearch is Algorithm 1 over h.
type MovedSearch hsearch.Search

// Run searches.
func (s MovedSearch) Run(ctx context.Context) (hsearch.Result, error) {
	p := prober{seed: s.Seed}
	result := hsearch.Search(s).Over(func(moved, replicate, trial int) bool {
		return p.recovers(ctx, s.Setting, moved, replicate, trial)
	})
	return result, p.err
}

// A CoarseSearch bisects over h = k·N/Steps for k below Steps, with one trial a step.
type CoarseSearch struct {
	Seed uint64
	blind.Setting
	Steps  int // at most N
	Number int // searches with different numbers share no draws
}

// Run searches. The result's Moved is the largest k that passed.
func (s CoarseSearch) Run(ctx context.Context) (hsearch.Result, error) {
	p := prober{seed: s.Seed}
	overK := hsearch.Search{Setting: blind.Setting{N: s.Steps - 1}, ErrorLevel: 0.5, StepTrials: 1, Number: s.Number}
	result := overK.Over(func(k, replicate, trial int) bool {
		return p.recovers(ctx, s.Setting, k*s.N/s.Steps, replicate, trial)
	})
	return result, p.err
}

// A NoisySearch is Algorithm 1 over log snr.
type NoisySearch noisy.Search

// Run searches.
func (s NoisySearch) Run(ctx context.Context) (noisy.Result, error) {
	p, setting := prober{seed: s.Seed}, s.Setting
	result := noisy.Search(s).Over(func(noise float64, replicate, trial int) bool {
		setting.Noise = noise
		return p.recovers(ctx, setting, s.Moved, replicate, trial)
	})
	return result, p.err
}

// A Plan places the points of a recovery curve.
type Plan curve.Plan

// Next decides as curve.Plan does.
func (p Plan) Next(asked []Shard, right [][]int) ([]Shard, curve.Curve, error) {
	plain, recovered := make([]blind.Shard, len(asked)), make([][]bool, len(asked))
	for i, shard := range asked {
		plain[i] = blind.Shard(shard)
		for _, rows := range right[i] {
			recovered[i] = append(recovered[i], rows == p.N)
		}
	}
	wanted, answer, err := curve.Plan(p).Next(plain, recovered)
	var more []Shard
	for _, shard := range wanted {
		more = append(more, Shard(shard))
	}
	return more, answer, err
}
