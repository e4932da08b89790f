package trial

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"phaselab/stages/shuffled/model"
)

// unmoved leaves the first Rows rows where they are, so it is right about exactly those that did not move.
type unmoved struct{ Rows int }

func (e unmoved) Match(context.Context, model.Draw) ([]int, error) {
	return []int{0, 1, 2, 3, 4}[:e.Rows], nil
}

var fiveRows = Setting[unmoved]{
	Estimator:  unmoved{5},
	Regression: model.Regression{N: 5, P: 2, M: 2, Signal: model.Diagonal, Spectrum: model.Spectrum{1}, Design: model.Gauss},
}

func TestAnEstimatorNeedsOnlyMatch(t *testing.T) {
	for _, moved := range []int{0, 2, 5} {
		right, err := fiveRows.Recoveries(moved, 0, 2).Run(t.Context())
		if err != nil || !slices.Equal(right, []int{5 - moved, 5 - moved}) {
			t.Errorf("h = %d: %v, %v", moved, right, err)
		}
		if recovers := fiveRows.Sampler().Recovers(t.Context(), moved, 0, 0); recovers != (moved == 0) {
			t.Errorf("h = %d: recovery is %v", moved, recovers)
		}
	}
}

// A trial that could not run must not pass for a failure to recover, which would be cached as a result.
func TestRunRefuses(t *testing.T) {
	for name, spoil := range map[string]func(*Shard[unmoved]){
		"one row":      func(s *Shard[unmoved]) { s.N = 1 },
		"one moved":    func(s *Shard[unmoved]) { s.Moved = 1 },
		"too many":     func(s *Shard[unmoved]) { s.Moved = 6 },
		"NaN noise":    func(s *Shard[unmoved]) { s.Noise = math.NaN() },
		"signal":       func(s *Shard[unmoved]) { s.Signal = "" },
		"spectrum":     func(s *Shard[unmoved]) { s.Spectrum = nil },
		"count":        func(s *Shard[unmoved]) { s.Count = -1 },
		"short answer": func(s *Shard[unmoved]) { s.Estimator.Rows = 4 },
	} {
		shard := fiveRows.Matches(0, 0, 1)
		spoil(&shard)
		if _, err := shard.Run(t.Context()); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := fiveRows.Matches(0, 0, 1).Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}
