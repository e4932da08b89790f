package phase

import (
	"slices"
	"testing"

	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/trial"
)

func TestOnlyCellsBesideTheTransitionGetEveryTrial(t *testing.T) {
	plan := Plan[blind.Estimator]{SNRs: []float64{1, 2}, Moved: []int{2, 3, 4, 5, 6}, Trials: 10}
	plan.N = 10
	var asked []trial.Shard[blind.Estimator]
	var results [][]int
	more, rates, _ := plan.Next(nil, nil)
	for ; len(more) > 0; more, rates, _ = plan.Next(asked, results) {
		for _, shard := range more {
			right := 0
			if shard.Moved < 4 {
				right = plan.N
			}
			asked, results = append(asked, shard), append(results, slices.Repeat([]int{right}, shard.Count))
		}
	}
	want := []estimate.Rate{{Hits: 2, Trials: 2}, {Hits: 10, Trials: 10}, {Trials: 10}, {Trials: 2}, {Trials: 2}}
	if !slices.Equal(rates[0], want) || !slices.Equal(rates[1], want) {
		t.Errorf("got %v", rates)
	}
}
