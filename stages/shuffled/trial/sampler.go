package trial

import (
	"cmp"
	"context"
	"fmt"

	"phaselab/internal/numeric/isa"
	"phaselab/stages/shuffled/model"
)

// A Sampler runs single trials of one estimator. It is not safe for concurrent use.
//
// A bisection cannot stop for an error, so a sampler keeps the first one for Err, and fails every trial from then on.
type Sampler struct {
	estimator Estimator
	law       model.Regression
	source    *model.Source
	test      func(model.LazyDraw) bool // made on first use
	err       error
}

// NewSampler returns the sampler of a seed.
func NewSampler(e Estimator, seed uint64, law model.Regression) *Sampler {
	s := &Sampler{estimator: e, law: law, err: Validate(e, law)}
	if s.err == nil {
		s.source = model.NewSource(isa.Default(), seed, law)
	}
	return s
}

// SetNoise changes the noise of the trials to come.
func (s *Sampler) SetNoise(noise float64) {
	if s.err == nil && noise != s.law.Noise {
		s.law.Noise = noise
		s.err = Validate(s.estimator, s.law)
		s.source.SetNoise(noise)
	}
}

// Err returns the first error. If there is one, the sampler's answers mean nothing.
func (s *Sampler) Err() error { return s.err }

// RowsRight returns how many rows the estimator matches correctly. Moved must be 0, or 2 to n.
func (s *Sampler) RowsRight(ctx context.Context, moved, replicate, trial int) (right int) {
	s.err = cmp.Or(s.err, ctx.Err())
	if s.err != nil {
		return 0
	}
	d := s.source.Draw(moved, replicate, trial)
	found, err := s.estimator.Match(ctx, d)
	if err == nil && len(found) != s.law.N {
		err = fmt.Errorf("the estimator matched %d rows, but there are %d", len(found), s.law.N)
	}
	if err != nil {
		s.err = fmt.Errorf("trial %d: %w", trial+1, err)
		return 0
	}
	for i, j := range found {
		if j == d.Perm[i] {
			right++
		}
	}
	return right
}

// Recovers reports whether the estimator matches every row, by its fast test if it has one.
func (s *Sampler) Recovers(ctx context.Context, moved, replicate, trial int) bool {
	s.err = cmp.Or(s.err, ctx.Err())
	testable, fast := s.estimator.(Testable)
	switch {
	case s.err != nil:
		return false
	case !fast:
		return s.RowsRight(ctx, moved, replicate, trial) == s.law.N
	case s.test == nil:
		s.test = testable.NewTest(s.law)
	}
	return s.test(s.source.DrawLazily(moved, replicate, trial))
}
