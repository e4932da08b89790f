package montecarlo

import (
	"math"
	"slices"
	"testing"

	"phaselab/pipeline/random"
)

type uniform struct{}

func (uniform) Run(key random.Key) float64 { return key.Stream().Uniform() }

func TestShardsChangeNoTrial(t *testing.T) {
	run := func(first, count int) []float64 {
		results, err := Shard[uniform]{Seed: 1, First: first, Count: count}.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return results
	}
	all := run(0, 3000)
	if !slices.Equal(all[7:10], run(7, 3)) {
		t.Error("a shard's trials depend on where it starts")
	}
	if e, se := Average(all), math.Sqrt(1.0/12/3000); math.Abs(e.Value-0.5) > 4*se || math.Abs(e.SE/se-1) > 0.05 {
		t.Errorf("the mean of uniform draws is %+v", e)
	}
}

func TestARateThatNeverVariesKeepsAnError(t *testing.T) {
	if e := Average([]float64{1, 1, 1, 1, 1}); e.Value != 1 || !(e.SE > 0.1) || math.Abs(e.Interval().Low-0.5655) > 1e-4 {
		t.Errorf("%+v", e)
	}
	if e := Average([]float64{1, math.Inf(1)}); e.Note == "" || !math.IsNaN(e.SE) {
		t.Errorf("%+v", e)
	}
}
