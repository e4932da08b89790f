package curve

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/trial"
)

func TestPointsFollowTheTransition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 3000).Draw(t, "n")
		centre := float64(n) * rapid.Float64Range(-0.2, 1.2).Draw(t, "centre")
		width := float64(n) * rapid.Float64Range(0.002, 0.03).Draw(t, "width")
		plan := Plan[blind.Estimator]{Setting: trial.Setting[blind.Estimator]{Regression: model.Regression{N: n}}, Trials: 100, ShardSize: rapid.SampledFrom([]int{30, 100}).Draw(t, "shard")}
		var asked []trial.Shard[blind.Estimator]
		var results [][]int
		more, curve, _ := plan.Next(nil, nil)
		for ; len(more) > 0; more, curve, _ = plan.Next(asked, results) {
			for _, shard := range more {
				if shard.Moved == 1 || shard.Moved < 0 || shard.Moved > n || len(asked) > 100 {
					t.Fatalf("shard %d moves %d rows", len(asked), shard.Moved)
				}
				rate, outcomes := 1/(1+math.Exp((float64(shard.Moved)-centre)/width)), make([]int, shard.Count)
				for i := range outcomes {
					if (float64((shard.First+i)*37%100)+0.5)/100 < rate {
						outcomes[i] = n
					}
				}
				asked, results = append(asked, shard), append(results, outcomes)
			}
		}
		for i, point := range curve {
			if i == 0 && point.Moved != 0 || i == len(curve)-1 && point.Moved != n || i > 0 && point.Moved <= curve[i-1].Moved {
				t.Fatalf("%v does not run from 0 to n", curve)
			}
		}
		curve = curve.Transition()
		first, last := curve[0], curve[len(curve)-1]
		if first.Moved > 0 && first.Hits < 98 || last.Moved < n && last.Hits > 2 || len(curve) > 16 {
			t.Fatalf("%v", curve)
		}
		for i, point := range curve {
			if point.Trials != 100 || i > 0 && curve[i-1].Hits-point.Hits > 35 && point.Moved-curve[i-1].Moved > 3 {
				t.Fatalf("point %d of %v", i, curve)
			}
		}
		if got := curve.Crossing(0.5).Value; centre > 3 && centre < float64(n)-1 && !(math.Abs(got-centre) < 2+width/2) {
			t.Fatalf("crossing %v, want %v", got, centre)
		}
	})
}
