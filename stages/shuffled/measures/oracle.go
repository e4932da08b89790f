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

func (r request) oracleSetting() oracle.Setting {
	return oracle.Setting{N: r.law.N, M: r.law.M, Spectrum: r.law.Spectrum, Design: r.law.Design}
}

// independent returns the pool of the setting's or the profile's count of trials, each with a draw of its own.
func (r request) independent() threshold.Pool {
	return threshold.Pool{Seed: r.Seed, Trials: r.trials(OracleTrials)}
}

// searchPool returns the trials behind Algorithm 1 over the snr.
func (r request) searchPool() threshold.Pool {
	if r.Profile == experiment.Paper {
		return threshold.Pool{Seed: r.Seed, Trials: oracleSearches.Paper * threshold.Steps * stepTrials}
	}
	if turns := r.oracleSetting().MostTurns(manyTurns, fewTurns); turns > 0 && r.mayEconomise() && Level(r.setting) <= highestRotatedLevel {
		return threshold.Pool{Seed: r.Seed, Trials: rotatedTrials, Turns: turns}
	}
	return r.independent()
}

// oracleShards adds trials that give each draw's critical snr.
func (r request) oracleShards(pool threshold.Pool) ([]pipeline.Node[[]float64], error) {
	shard := oracle.Shard{Seed: r.Seed, Setting: r.oracleSetting(), Count: rotatedShard, Turns: pool.Turns}
	if err := cmp.Or(checkSquareDiagonal(r.law), experiment.CheckMemory(shard.Bytes(), fmt.Sprintf("one trial at n = %d, m = %d", r.law.N, r.law.M))); err != nil {
		return nil, err
	}
	if pool.Turns == 0 {
		// Settings of similar width get the same size, so that one task can draw for all of them.
		const widthStep = 256
		wide := oracle.Setting{N: r.law.N, M: (r.law.M + widthStep - 1) / widthStep * widthStep, Spectrum: model.Spectrum{1}, Design: model.Gauss}
		shard.Count = experiment.ShardSize(wide.TrialSeconds(), 250, 50, 10)
	}
	return experiment.Shards(r.Place, pool.Trials, shard.Count, func(first int) oracle.Shard {
		shard.First = first
		return shard
	})
}

// CriticalSNRs adds oracle trials, as inputs for a stage of a check. They are shared with the measures'.
func CriticalSNRs(at experiment.Place, s experiment.Setting, trials int) []pipeline.Node[[]float64] {
	law, err := Law(s)
	at.Fail(err)
	shards, err := request{Place: at, setting: s, law: law}.oracleShards(threshold.Pool{Trials: trials})
	at.Fail(err)
	return shards
}

// snrThreshold is the oracle's unless another estimator is asked for.
func snrThreshold(r request) (experiment.Cell, error) {
	if Estimator.Or(r.setting, Oracle) != Oracle {
		return noisySearch(r)
	}
	return r.quantile(r.independent())
}

func quantileOfSearchPool(r request) (experiment.Cell, error) { return r.quantile(r.searchPool()) }

func (r request) quantile(pool threshold.Pool) (experiment.Cell, error) {
	stage := threshold.Quantile{Pool: pool, ErrorLevel: Level(r.setting)}
	shards, err := r.oracleShards(pool)
	method := fmt.Sprintf("A simulated threshold is the snr at which %.4g%% of %d trials fail, ± its bootstrap standard error.", 100*stage.ErrorLevel, pool.Trials)
	c := experiment.Computed(experiment.Then(r.Place, stage, shards...), method+rotationMethod(pool))
	return c.With(oracleSeries(c.Node, pool)), err
}

func snrSearch(r request) (experiment.Cell, error) {
	stage := threshold.Search{
		Pool: r.searchPool(), Searches: oracleSearches.In(r.Profile), StepTrials: stepTrials,
		ErrorLevel: Level(r.setting), Resample: r.Profile != experiment.Paper, Top: SearchTop.Of(r.setting),
	}
	supply := "no trial used twice"
	if stage.Resample {
		supply = fmt.Sprintf("drawn from a pool of %d", stage.Trials)
	}
	shards, err := r.oracleShards(stage.Pool)
	c := experiment.Computed(experiment.Then(r.Place, stage, shards...), searchMethod(stage.Searches, "the snr", stage.StepTrials, supply)+rotationMethod(stage.Pool))
	series := oracleSeries(c.Node, stage.Pool)
	series.Setting = Estimator.Is(Oracle)
	return c.With(series), err
}

func rotationMethod(pool threshold.Pool) string {
	if pool.Turns == 0 {
		return ""
	}
	return fmt.Sprintf(" Each draw of X and W gives %d or %d of the trials, by rotating the rows of W, and standard errors allow for that.", fewTurns, manyTurns)
}

func searchMethod(searches int, over string, step int, supply string) string {
	return fmt.Sprintf("Simulated values are the mean ± standard deviation of %d searches over %s by Algorithm 1, with %d trials a step, %s.", searches, over, step, supply)
}
