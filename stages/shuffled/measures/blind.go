package measures

import (
	"cmp"
	"errors"
	"fmt"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/staircase"
	"phaselab/stages/shuffled/tally"
	"phaselab/stages/shuffled/theory"
	"phaselab/stages/shuffled/threshold"
	"phaselab/stages/shuffled/trial"
)

func pole(r request) (experiment.Cell, error) {
	return experiment.Known(estimate.Exact(theory.Pole(r.law.N, r.law.P))), nil
}

func (r request) isOracle() bool { return Estimator.Of(r.setting) == Oracle }

// refuseOracle is for the measures that need an estimator which does not know B.
func (r request) refuseOracle() error {
	if r.isOracle() {
		return errors.New(`estimator is "oracle", which does as well however many rows move; use the measure "threshold" for it`)
	}
	return nil
}

// moved returns h. The oracle gets every row moved, so that a tie is not settled in favour of the truth.
func (r request) moved() (int, error) {
	if r.isOracle() {
		return r.law.N, nil
	}
	return movedRows(r.setting)
}

func movedSearch(r request) (experiment.Cell, error) {
	if r.mayEconomise() && Estimator.Or(r.setting, Paper) == Paper && staircase.Suits(r.law, Level(r.setting)) {
		return fittedMovedSearch(r)
	}
	step := r.trials(blindStepTrials)
	searches, err := r.estimator.movedSearches(r, blindSearches.In(r.Profile), step)
	mean := experiment.Then(r.Place, threshold.MovedShare{N: r.law.N}, searches...)
	ends := searchSeries(searches, foundMoved, r.endOfMovedSearch)
	return experiment.Computed(mean, searchMethod(len(searches), "h", step, "fresh in each step")).With(ends), cmp.Or(r.refuseOracle(), err)
}

// fittedMovedSearch finds where Algorithm 1 ends from the recovery curve, for which far fewer trials will do.
func fittedMovedSearch(r request) (experiment.Cell, error) {
	setting, level := trial.Setting[blind.Estimator]{Seed: r.Seed, Regression: r.law}, Level(r.setting)
	walks := experiment.Repeat(r.Place, staircases, func(number int) staircase.Walk[blind.Estimator] {
		return staircase.Walk[blind.Estimator]{Setting: setting, ErrorLevel: level, Trials: staircaseTrials, Number: number}
	})
	ends := experiment.Then(r.Place, threshold.FittedSearch{N: r.law.N, ErrorLevel: level, StepTrials: stepTrials}, walks...)
	c := experiment.Computed(ends, fmt.Sprintf("Simulated values are the mean ± standard deviation of Algorithm 1 over h, with %d trials a step, "+
		"worked out from a recovery curve that is fitted to %d trials near the threshold.", stepTrials, staircases*staircaseTrials))
	return c.With(staircaseSeries(walks)), r.estimator.check(r, setting.Bytes())
}

func noisySearch(r request) (experiment.Cell, error) {
	moved, unset := r.moved()
	step := r.trials(blindStepTrials)
	searches, err := r.estimator.noisySearches(r, moved, blindSearches.In(r.Profile), step)
	mean := experiment.Then(r.Place, threshold.NoisyMean{}, searches...)
	ends := searchSeries(searches, foundSNR, endOfNoisySearch)
	return experiment.Computed(mean, searchMethod(len(searches), "log snr", step, "fresh in each step")).With(ends), cmp.Or(r.refuseOracle(), err, unset)
}

func recovery(r request) (experiment.Cell, error) {
	if r.isOracle() && checkSquareDiagonal(r.law) == nil {
		pool := r.independent()
		count := tally.Critical{Trials: pool.Trials, SNR: snr(r.setting)}
		shards, err := r.oracleShards(pool)
		c := rateCell(experiment.Then(r.Place, count, shards...), count.Trials)
		return c.With(oracleRecoveries(c.Node, count.Trials, count.SNR)), err
	}
	moved, unset := r.moved()
	count := tally.Complete{Trials: r.trials(rateTrials), N: r.law.N}
	shards, err := r.estimator.recoveries(r, moved, count.Trials)
	c := rateCell(experiment.Then(r.Place, count, shards...), count.Trials)
	return c.With(r.estimator.series(r, c.Node, recovered, moved, count.Trials)), cmp.Or(err, unset)
}

func rateCell(rate pipeline.Node[estimate.Rate], trials int) experiment.Cell {
	return experiment.Cell{
		Node:   rate,
		Value:  func() estimate.Estimate { return rate.Value().Estimate() },
		Method: fmt.Sprintf("A recovery rate is the share of %d trials that match every row, with Wilson's 95%% interval.", trials),
	}
}

func matched(r request) (experiment.Cell, error) {
	moved, unset := r.moved()
	mean := tally.Matched{Trials: r.trials(rateTrials), N: r.law.N}
	shards, err := r.estimator.matches(r, moved, mean.Trials)
	method := fmt.Sprintf("A share of rows matched is the mean over %d trials, with its 95%% interval.", mean.Trials)
	c := experiment.Computed(experiment.Then(r.Place, mean, shards...), method)
	return c.With(r.estimator.series(r, c.Node, matchedRows, moved, mean.Trials)), cmp.Or(err, unset)
}
