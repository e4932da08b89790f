package stages

import (
	"cmp"
	"fmt"
	"math"

	"phaselab/figures"
	"phaselab/internal/fault"
	"phaselab/internal/linkage"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/alternating"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/matching"
	"phaselab/stages/shuffled/tally"
	"phaselab/tables"
)

// An Estimator is a way to match rows.
type Estimator string

// The estimators.
const (
	Oracle      Estimator = "oracle"      // (9), which knows B
	Paper       Estimator = "paper"       // (18)
	Alternating Estimator = "alternating" // the default method of the recover command
)

var estimators = []Estimator{Oracle, Paper, Alternating}

// unknownB returns the setting of a measure that needs an estimator which does not know B.
func (pt point) unknownB() (blind.Setting, error) {
	setting, err := pt.blind()
	switch {
	case err != nil:
	case pt.estimator == Oracle:
		err = fault.Input(`estimator is "oracle", which does as well however many rows move; use the measure "threshold" for it`)
	case pt.estimator == Alternating:
		if err = linkage.Check(pt.n, pt.n, pt.p, pt.m); err != nil {
			return setting, fault.Input("estimator is %q at n = %d, p = %d: %w", pt.estimator, pt.n, pt.p, err)
		}
		err = pt.checkMemory(alternating.Bytes(setting))
	}
	return setting, err
}

// atFixedH is unknownB for a measure that does not choose h itself.
func (pt point) atFixedH() (blind.Setting, int, error) {
	setting, err := pt.unknownB()
	if err == nil && pt.moved == nil {
		err = fault.Input("moved, the number of rows out of place, is not given; the %s estimator needs it, or its share", cmp.Or(pt.estimator, Paper))
	}
	return setting, valueOr(pt.moved, 0), err
}

// snrThreshold is the oracle's unless another estimator is asked for.
func snrThreshold(at site, pt point) (cell, error) {
	if cmp.Or(pt.estimator, Oracle) == Oracle {
		return quantileThreshold(at, pt)
	}
	return noisySearch(at, pt)
}

// blindShardSize is shared by single rates and curves, so that they share trials.
func (at site) blindShardSize(s blind.Setting) int {
	return shardSize(s.TrialSeconds(), at.Profile.curveShard, 20, 5)
}

// Slower trials are asked for in smaller numbers, and a shard is computed whole.
func matchingShardSize(s blind.Setting) int    { return shardSize(matching.TrialSeconds(s), 10) }
func alternatingShardSize(s blind.Setting) int { return shardSize(alternating.TrialSeconds(s), 5) }

// addAtH adds the shards of one setting with so many rows moved. All estimators get the same draws.
func addAtH[S pipeline.Source[Out], Out any](at site, first blind.Shard, trials, size int, as func(blind.Shard) S) ([]pipeline.Node[Out], error) {
	first.Seed, first.Count = at.Seed, size
	return addShards(at, trials, first.Count, func(start int) S {
		first.First = start
		return as(first)
	})
}

// rowsRight adds trials that count the rows which the estimator gets right.
func rowsRight(at site, pt point, trials int) ([]pipeline.Node[[]int], error) {
	setting, moved, err := pt.atFixedH()
	if pt.estimator == Oracle {
		// With every row moved, a tie is not settled in favour of the truth.
		setting, err = pt.blind()
		moved = pt.n
	}
	if err := cmp.Or(err, pt.checkMemory(matching.Bytes(setting))); err != nil {
		return nil, err
	}
	first := blind.Shard{Setting: setting, Moved: moved}
	switch pt.estimator {
	case Oracle:
		return addAtH(at, first, trials, matchingShardSize(setting), func(s blind.Shard) matching.Oracle { return matching.Oracle(s) })
	case Alternating:
		return addAtH(at, first, trials, alternatingShardSize(setting), func(s blind.Shard) alternating.Shard { return alternating.Shard(s) })
	default:
		return addAtH(at, first, trials, matchingShardSize(setting), func(s blind.Shard) matching.Paper { return matching.Paper(s) })
	}
}

// exactRecovery solves no assignment where a faster test tells whether the truth is the only optimum.
func exactRecovery(at site, pt point) (cell, error) {
	trials := cmp.Or(pt.trials, at.Profile.curveTrials)
	switch {
	case pt.estimator == Oracle && pt.checkSquareDiagonal() == nil:
		trials = cmp.Or(pt.trials, at.Profile.oracleTrials)
		shards, err := oracleShards(at, pt, trials)
		return rateCell(at, trials, tally.Critical{Trials: trials, SNR: pt.snr}, shards, err)
	case cmp.Or(pt.estimator, Paper) == Paper:
		setting, moved, err := pt.atFixedH()
		if err != nil {
			return cell{}, err
		}
		shards, err := addAtH(at, blind.Shard{Setting: setting, Moved: moved}, trials, at.blindShardSize(setting), func(s blind.Shard) blind.Shard { return s })
		return rateCell(at, trials, tally.Recovered{Trials: trials}, shards, err)
	}
	shards, err := rowsRight(at, pt, trials)
	return rateCell(at, trials, tally.Complete{Trials: trials, N: pt.n}, shards, err)
}

func rateCell[In any](at site, trials int, count pipeline.Step[In, estimate.Rate], shards []pipeline.Node[In], err error) (cell, error) {
	if err != nil {
		return cell{}, err
	}
	node := pipeline.Then(at.Graph, at.estimates(), count, shards...)
	return cell{
		node: node, trials: trials,
		value: func() estimate.Estimate {
			return estimate.Estimate{Value: node.Value().Share(), Std: math.NaN(), SE: node.Value().SE()}
		},
		point:  func() figures.Point { return ratePoint(0, node.Value()) },
		method: fmt.Sprintf("A recovery rate is the share of %d trials that match every row, ± its standard error; its 95%% band is Wilson's.", trials),
	}, nil
}

func shareMatched(at site, pt point) (cell, error) {
	trials := cmp.Or(pt.trials, at.Profile.curveTrials)
	shards, err := rowsRight(at, pt, trials)
	if err != nil {
		return cell{}, err
	}
	method := fmt.Sprintf("A share of rows matched is the mean over %d trials, ± its standard error.", trials)
	c := computed(pipeline.Then(at.Graph, at.estimates(), tally.Matched{Trials: trials, N: pt.n}, shards...), method)
	c.trials = trials
	plain := c
	c.point = func() figures.Point {
		p := plain.plot()
		p.Low, p.High = max(p.Low, 0), min(p.High, 1)
		return p
	}
	return c, nil
}

// A Performance is how an estimator does at one setting.
type Performance struct {
	Recovery, Matched tables.Cell
	Low, High         float64 // Wilson's 95% interval for Recovery
	Caption           string
}

// Performance adds the trials of one setting. The function returns their result once the graph has run.
func (b *Builder) Performance(setting Setting) (func() Performance, error) {
	pt, err := setting.resolve()
	if err != nil {
		return nil, err
	}
	at := site{b, "simulate", setting.describe()}
	recovery, err := exactRecovery(site{b, at.output, at.item + ": recovery"}, pt)
	if err != nil {
		return nil, err
	}
	matched, err := shareMatched(at, pt)
	return func() Performance {
		band := recovery.plot()
		return Performance{tableCell(recovery.value()), tableCell(matched.value()), band.Low, band.High, b.caption(at.item, recovery.method, matched.method)}
	}, err
}
