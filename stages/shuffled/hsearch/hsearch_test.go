package hsearch

import (
	"testing"

	"pgregory.net/rapid"

	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/trial"
)

func withRows(n int) trial.Setting[blind.Estimator] {
	return trial.Setting[blind.Estimator]{Regression: model.Regression{N: n}}
}

// Up to the transition just enough trials recover, and the last ones at that; beyond it, one fewer.
func TestFindsTheLargestPassingH(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 600).Draw(t, "n")
		transition := rapid.IntRange(-1, n).Draw(t, "transition")
		needed := rapid.SampledFrom([]int{5, 96}).Draw(t, "needed")
		s := Search[blind.Estimator]{Setting: withRows(n), ErrorLevel: map[int]float64{5: 0.96, 96: 0.05}[needed], StepTrials: 100}
		movedIn, calls := map[int]int{}, 0
		got := s.over(func(moved, replicate, trial int) bool {
			if before, seen := movedIn[replicate]; seen && before != moved || moved == 1 || moved > n || replicate == 0 {
				t.Fatalf("h = %d in replicate %d", moved, replicate)
			}
			movedIn[replicate] = moved
			calls++
			return trial > 100-needed || trial == 100-needed && moved <= transition
		})
		want := transition
		if want == 1 {
			want = 0
		}
		if got.Moved != want || got.Trials != calls {
			t.Fatalf("%+v, want %d after %d trials", got, want, calls)
		}
	})
}

func TestAStepStopsOnceSettled(t *testing.T) {
	s := Search[blind.Estimator]{Setting: withRows(7), ErrorLevel: 0.05, StepTrials: 100}
	if got := s.over(func(int, int, int) bool { return false }); got != (Result{None, 3 * 5}) {
		t.Errorf("%+v", got)
	}
}
