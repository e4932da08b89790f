package measures

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"phaselab/internal/numeric/isa"
	"phaselab/pipeline"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/function"
	"phaselab/stages/shuffled/alternating"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/curve"
	"phaselab/stages/shuffled/external"
	"phaselab/stages/shuffled/hsearch"
	"phaselab/stages/shuffled/informed"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/noisy"
	"phaselab/stages/shuffled/trial"
)

// The names of the paper's two estimators.
const (
	Oracle = "oracle" // (9), which knows B
	Paper  = "paper"  // (18), which does not
)

// estimators is the one list of them. Every measure that takes the key "estimator" goes through it.
var estimators = []estimator{
	named(Oracle, informed.Estimator{}),
	named(Paper, blind.Estimator{}),
	named("alternating", alternating.Estimator{}),
}

type estimator struct {
	name string
	stages
}

func named[E trial.Estimator](name string, e E) estimator { return estimator{name, stagesOf[E]{e}} }

func estimatorNames() []string {
	var names []string
	for _, e := range estimators {
		names = append(names, e.name)
	}
	return names
}

// chooseEstimator returns the stages of the setting's estimator: one of the list, or else a function of the experiment's file.
func (r request) chooseEstimator() (stages, error) {
	name := Estimator.Or(r.setting, Paper)
	if i := slices.Index(estimatorNames(), name); i >= 0 {
		return estimators[i].stages, nil
	}
	f, err := r.Function(name, r.setting, r.firstTrial)
	return named(name, external.Estimator{Function: f}), err
}

// firstTrial is the probe of a function. A measure that searches over h gives none, and then a tenth of the rows move.
func (r request) firstTrial(ctx context.Context, f function.Function, s experiment.Setting) (function.Answer, error) {
	law, err := Law(s.Without(Estimator))
	if err != nil {
		return function.Answer{}, err
	}
	moved, unset := movedRows(s)
	if unset != nil {
		moved = max(2, law.N/10)
	}
	rows, err := external.Estimator{Function: f}.Match(ctx, model.NewSource(isa.Default(), r.Seed, law).Draw(moved, 0, 0))
	if err != nil {
		return function.Answer{}, fmt.Errorf("trial 1: %w", err)
	}
	var answer function.Answer
	for _, row := range rows {
		answer.Numbers = append(answer.Numbers, float64(row))
	}
	return answer, nil
}

// stages adds one estimator's trials to a graph. It hides the estimator's type, in which the stages are generic.
type stages interface {
	check(r request, bytes float64) error
	// matches and recoveries both count each trial's rows that are right; the second only tells whether that is all.
	matches(r request, moved, trials int) ([]pipeline.Node[[]int], error)
	recoveries(r request, moved, trials int) ([]pipeline.Node[[]int], error)
	movedSearches(r request, count, step int) ([]pipeline.Node[hsearch.Result], error)
	noisySearches(r request, moved, count, step int) ([]pipeline.Node[noisy.Result], error)
	curve(r request, trials int) (pipeline.Node[curve.Curve], error)

	series(r request, node pipeline.Handle, averaged string, moved, trials int) experiment.Series
	curveSeries(r request, node pipeline.Handle, trials int) []experiment.Series
}

type stagesOf[E trial.Estimator] struct{ estimator E }

func (e stagesOf[E]) setting(r request) trial.Setting[E] {
	return trial.Setting[E]{Estimator: e.estimator, Seed: r.Seed, Regression: r.law}
}

// check refuses a setting that the estimator does, or that would need too much memory.
func (e stagesOf[E]) check(r request, bytes float64) error {
	if err := trial.Validate(e.estimator, r.law); err != nil {
		return fmt.Errorf("estimator is %q at n = %d, p = %d: %w", Estimator.Or(r.setting, Paper), r.law.N, r.law.P, err)
	}
	return experiment.CheckMemory(bytes, fmt.Sprintf("one trial at n = %d, p = %d, m = %d", r.law.N, r.law.P, r.law.M))
}

// shardSize is the same for single rates and for curves, so that they share trials.
func shardSize[E trial.Estimator](r request, shard trial.Shard[E]) int {
	largest, seconds := largestShard.In(r.Profile), shard.Cost().Seconds
	if !shard.AllOrNothing {
		return experiment.ShardSize(seconds, min(largest, 10), 5) // Slower trials are asked for in smaller numbers.
	}
	// The rounds of a curve wait on each other, so its shards are kept short.
	const shorter = 20
	return experiment.ShardSize(shorter*seconds, largest, min(largest, 20), min(largest, 10), 5)
}

func (e stagesOf[E]) shards(r request, trials int, shard trial.Shard[E]) ([]pipeline.Node[[]int], error) {
	if err := e.check(r, shard.Bytes()); err != nil {
		return nil, err
	}
	shard.Count = shardSize(r, shard)
	return experiment.Shards(r.Place, trials, shard.Count, func(first int) trial.Shard[E] {
		shard.First = first
		return shard
	})
}

func (e stagesOf[E]) matches(r request, moved, trials int) ([]pipeline.Node[[]int], error) {
	return e.shards(r, trials, e.setting(r).Matches(moved, 0, 0))
}

func (e stagesOf[E]) recoveries(r request, moved, trials int) ([]pipeline.Node[[]int], error) {
	return e.shards(r, trials, e.setting(r).Recoveries(moved, 0, 0))
}

func (e stagesOf[E]) movedSearches(r request, count, step int) ([]pipeline.Node[hsearch.Result], error) {
	return experiment.Repeat(r.Place, count, func(number int) hsearch.Search[E] {
		return hsearch.Search[E]{Setting: e.setting(r), ErrorLevel: Level(r.setting), StepTrials: step, Number: number}
	}), e.check(r, e.setting(r).Bytes())
}

func (e stagesOf[E]) noisySearches(r request, moved, count, step int) ([]pipeline.Node[noisy.Result], error) {
	r.law.Noise = 0 // An snr given for other rows must not change the stages.
	return experiment.Repeat(r.Place, count, func(number int) noisy.Search[E] {
		return noisy.Search[E]{Setting: e.setting(r), Moved: moved, ErrorLevel: Level(r.setting), StepTrials: step, Number: number}
	}), e.check(r, e.setting(r).Bytes())
}

func (e stagesOf[E]) curve(r request, trials int) (pipeline.Node[curve.Curve], error) {
	plan := curve.Plan[E]{Setting: e.setting(r), Trials: trials, ShardSize: shardSize(r, e.setting(r).Recoveries(0, 0, 0))}
	return experiment.Plan(r.Place, plan), cmp.Or(e.check(r, plan.Bytes()), experiment.CheckShards(trials, plan.ShardSize))
}
