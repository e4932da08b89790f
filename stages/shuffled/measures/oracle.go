package measures

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/cycles"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/oracle"
	"phaselab/stages/shuffled/threshold"
)

func checkSquareDiagonal(law model.Regression) error {
	if law.Signal != model.Diagonal || law.P != law.M {
		return errors.New("the oracle measures take a diagonal B with p = m: give its singular values as spectrum")
	}
	return nil
}

func closedForm(predict func(n, m int, spectrum model.Spectrum) float64) adder {
	return func(r request) (experiment.Cell, error) {
		e := estimate.Exact(predict(r.law.N, r.law.M, r.law.Spectrum))
		if math.IsInf(e.Value, 1) {
			e.Note = "the formula has no finite solution at so few columns"
		}
		return experiment.Known(e), checkSquareDiagonal(r.law)
	}
}

func (r request) counted() cycles.Corrected {
	return cycles.Corrected{Setting: cycles.Setting{N: r.law.N, M: r.law.M, Spectrum: r.law.Spectrum}, ErrorLevel: Level(r.setting)}
}

func cycleCount(r request) (experiment.Cell, error) {
	node := experiment.Add(r.At(r.Item+": cycles"), "predictions", r.counted())
	return experiment.Computed(node, "The cycle count is that of the cycles that beat the truth, with overlapping ones counted once, for Gaussian X."), checkSquareDiagonal(r.law)
}

func cycleBound(r request) (experiment.Cell, error) {
	node := experiment.Add(r.At(r.Item+": bound"), "predictions", cycles.Bounded(r.counted()))
	return experiment.Computed(node, "The bound counts every cycle that beats the truth, and is guaranteed for Gaussian X."), checkSquareDiagonal(r.law)
}

var _ pipeline.Batcher[oracle.Shard, []float64] = oracle.Shard{}

// oracleShards adds trials that give each draw's critical snr.
func (r request) oracleShards(trials int) ([]pipeline.Node[[]float64], error) {
	setting := oracle.Setting{N: r.law.N, M: r.law.M, Spectrum: r.law.Spectrum, Design: r.law.Design}
	if err := cmp.Or(checkSquareDiagonal(r.law), experiment.CheckMemory(setting.Bytes(), fmt.Sprintf("one trial at n = %d, m = %d", r.law.N, r.law.M))); err != nil {
		return nil, err
	}
	// Settings of similar width get the same size, so that one task can draw for all of them.
	const widthStep = 256
	wide := oracle.Setting{N: r.law.N, M: (r.law.M + widthStep - 1) / widthStep * widthStep, Spectrum: model.Spectrum{1}, Design: model.Gauss}
	size := experiment.ShardSize(wide.TrialSeconds(), 250, 50, 10)
	return experiment.Shards(r.Place, trials, size, func(first int) oracle.Shard {
		return oracle.Shard{Seed: r.Seed, Setting: setting, First: first, Count: size}
	})
}

// CriticalSNRs adds oracle trials, as inputs for a stage of a check. They are shared with the measures'.
func CriticalSNRs(at experiment.Place, s experiment.Setting, trials int) []pipeline.Node[[]float64] {
	law, err := Law(s)
	at.Fail(err)
	shards, err := request{Place: at, setting: s, law: law}.oracleShards(trials)
	at.Fail(err)
	return shards
}

// snrThreshold is the oracle's unless another estimator is asked for.
func snrThreshold(r request) (experiment.Cell, error) {
	if Estimator.Or(r.setting, Oracle) != Oracle {
		return noisySearch(r)
	}
	stage := threshold.Quantile{Seed: r.Seed, Trials: r.trials(OracleTrials), ErrorLevel: Level(r.setting)}
	shards, err := r.oracleShards(stage.Trials)
	method := fmt.Sprintf("A simulated threshold is the snr at which %.4g%% of %d trials fail, ± its bootstrap standard error.", 100*stage.ErrorLevel, stage.Trials)
	c := experiment.Computed(experiment.Then(r.Place, stage, shards...), method)
	return c.With(oracleSeries(c.Node, stage.Trials)), err
}

func snrSearch(r request) (experiment.Cell, error) {
	stage := threshold.Search{Seed: r.Seed, Searches: oracleSearches.In(r.Profile), StepTrials: stepTrials, ErrorLevel: Level(r.setting), Top: SearchTop.Of(r.setting)}
	stage.Trials = stage.Searches * threshold.Steps * stage.StepTrials
	supply := "no trial used twice"
	if r.Profile != experiment.Paper {
		stage.Resample, stage.Trials = true, r.trials(OracleTrials)
		supply = fmt.Sprintf("drawn from a pool of %d", stage.Trials)
	}
	shards, err := r.oracleShards(stage.Trials)
	c := experiment.Computed(experiment.Then(r.Place, stage, shards...), searchMethod(stage.Searches, "the snr", stage.StepTrials, supply))
	series := oracleSeries(c.Node, stage.Trials)
	series.Setting = Estimator.Is(Oracle)
	return c.With(series), err
}

func searchMethod(searches int, over string, step int, supply string) string {
	return fmt.Sprintf("Simulated values are the mean ± standard deviation of %d searches over %s by Algorithm 1, with %d trials a step, %s.", searches, over, step, supply)
}
