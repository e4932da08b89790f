package discrepancy

import (
	"context"
	"slices"

	"phaselab/pipeline/random"
	"phaselab/stages/descent/projection"
)

// A Protocol is a stage that measures one point again and again as the paper does: by plain
// averages, with the trials doubled until the band is narrow enough or they reach the plan's Cap.
type Protocol struct {
	Plan           Plan
	Within         float64 // the band's half-width at which to stop, as a share of the estimate
	FirstRun, Runs int
}

// Run returns the result of each run. The runs share no draws with each other or with the plan itself.
func (p Protocol) Run(ctx context.Context) ([]Result, error) {
	results := make([]Result, p.Runs)
	for i := range results {
		plan := p.Plan
		plan.Plain, plan.Seed = true, random.NewKey(plan.Seed).Named("protocol").At(p.FirstRun+i).Rand().Uint64()
		var err error
		if results[i], err = plan.double(ctx, p.Within); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Seconds is the rough cost.
func (p Protocol) Seconds() float64 {
	plan := p.Plan
	plan.Plain = true
	return float64(p.Runs) * plan.Seconds() * (Within / p.Within) * (Within / p.Within)
}

// Split cuts p into stages of at most so many runs.
func (p Protocol) Split(runs int) (parts []Protocol) {
	for done := 0; done < p.Runs; done += runs {
		part := p
		part.FirstRun, part.Runs = p.FirstRun+done, min(runs, p.Runs-done)
		parts = append(parts, part)
	}
	return parts
}

// AllRuns is a stage that joins the parts of a Split.
type AllRuns struct{}

// Run returns the results in the order of their runs.
func (AllRuns) Run(_ context.Context, parts [][]Result) ([]Result, error) {
	return slices.Concat(parts...), nil
}

// double runs rounds in this process, each as large as all before it.
func (p Plan) double(ctx context.Context, within float64) (r Result, err error) {
	var shards []projection.Shard
	var means [][][]float64
	for more := p.round(0, p.First); len(more) > 0; more = p.round(r.Trials, 2*r.Trials) {
		for _, shard := range more {
			mean, err := shard.Run(ctx)
			if err != nil {
				return r, err
			}
			shards, means = append(shards, shard), append(means, mean)
		}
		if r, _, err = p.estimate(shards, means); err != nil || r.Half <= within*r.Value {
			return r, err
		}
	}
	r.Capped = true
	return r, nil
}
