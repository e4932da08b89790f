// Package blind runs trials of shuffled regression with B unknown. The estimator
// is the paper's (18), which maximises ⟨Π, YYᵀXXᵀ⟩.
package blind

import (
	"context"
	"fmt"

	"phaselab/internal/numeric/cycle"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/screen"
	"phaselab/stages/shuffled/model"
)

// A Setting is the law of a trial's data, but for the number of rows moved.
type Setting model.Regression

// Validate reports a setting that cannot be run.
func (s Setting) Validate() error { return model.Regression(s).Validate() }

// Bytes returns the peak memory of one worker.
func (s Setting) Bytes() float64 {
	n, p, m := float64(s.N), float64(s.P), float64(s.M)
	return model.Regression(s).Bytes() + 8*((n+m+64)*(p+16)+8*n+m) + 1<<19 + 1024*(p+64) + screen.Bytes(s.N, s.P, 1) + cycle.Bytes(s.N)
}

// TrialSeconds estimates the time of one trial that recovers, draws included, on a fast core.
func (s Setting) TrialSeconds() float64 {
	n, p, m := float64(s.N), float64(s.P), float64(s.M)
	products := 2.2e-11 // two in float32
	if s.Signal == model.Gaussian {
		products += 1.8e-11
	}
	perRow := 3e-8 + float64(1e-9*(p+m)) + float64(products*p*m) + float64(n*(3e-11+float64(4e-12*p)))
	return 1e-6 + float64(n*perRow)
}

// A Shard is the trials First to First+Count−1 of one replicate, with Moved rows out of place.
type Shard struct {
	Seed uint64
	Setting
	Moved, Replicate, First, Count int
}

// Run reports which trials recover.
func (s Shard) Run(ctx context.Context) ([]bool, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	if s.Moved < 0 || s.Moved == 1 || s.Moved > s.N {
		return nil, fmt.Errorf("no permutation of %d rows moves exactly %d", s.N, s.Moved)
	}
	if s.First < 0 || s.Count < 0 {
		return nil, fmt.Errorf("%d trials from trial %d: neither may be negative", s.Count, s.First)
	}
	sampler, results := NewSampler(isa.Default(), s.Seed, s.Setting), make([]bool, s.Count)
	for t := range results {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		results[t] = sampler.Recovers(s.Moved, s.Replicate, s.First+t)
	}
	return results, nil
}

// A Sampler runs single trials of one setting. It is not safe for concurrent use.
type Sampler struct {
	source *model.Source
	judge  *judge
}

// NewSampler returns the sampler of a seed. It panics unless s is valid.
func NewSampler(set isa.Set, seed uint64, s Setting) *Sampler {
	return &Sampler{model.NewSource(set, seed, model.Regression(s)), newJudge(set, s.N, s.P, s.M)}
}

// Recovers reports whether the true permutation is the estimator's only optimum.
// It panics unless moved is 0, or 2 to n.
func (s *Sampler) Recovers(moved, replicate, trial int) bool {
	return s.judge.recovers(s.source.Draw(moved, replicate, trial))
}
