package stages

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/alternating"
	"phaselab/stages/shuffled/hsearch"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/oracle"
	"phaselab/stages/shuffled/theory"
	"phaselab/stages/shuffled/threshold"
)

// A site is the place in an output for which stages are being added.
type site struct {
	*Builder
	output, item string
}

func (at site) estimates() pipeline.Label {
	return pipeline.Label{Group: at.output + " estimates", Item: at.item}
}

func (at site) trials(number int) pipeline.Label {
	return pipeline.Label{Group: at.output + " trials", Item: at.item + " #" + strconv.Itoa(number+1)}
}

func oraclePrediction(predict func(n, m int, spectrum model.Spectrum) float64) func(site, point) (cell, error) {
	return func(_ site, pt point) (cell, error) {
		e := estimate.Exact(predict(pt.n, pt.m, pt.spectrum))
		if math.IsInf(e.Value, 1) {
			e.Note = "the formula has no finite solution at so few columns"
		}
		return closedForm(e), pt.checkSquareDiagonal()
	}
}

func pole(_ site, pt point) (cell, error) {
	return closedForm(estimate.Exact(theory.Pole(pt.n, pt.p))), nil
}

// shardSize returns the largest of a few round sizes that takes at most about a second.
func shardSize(trialSeconds float64, sizes ...int) int {
	for _, size := range sizes {
		if float64(size)*trialSeconds <= 1 {
			return size
		}
	}
	return 1
}

func checkShards(trials, size int) error {
	if trials > maxShards*size {
		return fault.Input("trials is %d; at this size the limit is %d", trials, maxShards*size)
	}
	return nil
}

// addShards adds whole shards that cover the first trials of a setting, so that no later request repeats a trial.
func addShards[S pipeline.Source[Out], Out any](at site, trials, size int, shard func(first int) S) ([]pipeline.Node[Out], error) {
	if err := checkShards(trials, size); err != nil {
		return nil, err
	}
	shards := make([]pipeline.Node[Out], (trials+size-1)/size)
	for i := range shards {
		shards[i] = pipeline.Add(at.Graph, at.trials(i), shard(i*size))
	}
	return shards, nil
}

var _ pipeline.Batcher[oracle.Shard, []float64] = oracle.Shard{}

func oracleShards(at site, pt point, trials int) ([]pipeline.Node[[]float64], error) {
	setting, err := pt.oracle()
	if err != nil {
		return nil, err
	}
	// Settings of similar width get the same size, so that one task can draw for all of them.
	const widthStep = 256
	wide := oracle.Setting{N: pt.n, M: (pt.m + widthStep - 1) / widthStep * widthStep, Spectrum: model.Spectrum{1}, Design: model.Gauss}
	size := shardSize(wide.TrialSeconds(), 250, 50, 10)
	return addShards(at, trials, size, func(first int) oracle.Shard {
		return oracle.Shard{Seed: at.Seed, Setting: setting, First: first, Count: size}
	})
}

func quantileThreshold(at site, pt point) (cell, error) {
	stage := threshold.Quantile{Seed: at.Seed, Trials: cmp.Or(pt.trials, at.Profile.oracleTrials), ErrorLevel: pt.errorLevel}
	shards, err := oracleShards(at, pt, stage.Trials)
	if err != nil {
		return cell{}, err
	}
	method := fmt.Sprintf("A simulated threshold is the snr at which %.4g%% of %d trials fail, ± its bootstrap standard error.", 100*pt.errorLevel, stage.Trials)
	c := computed(pipeline.Then(at.Graph, at.estimates(), stage, shards...), method)
	c.trials = stage.Trials
	return c, nil
}

func snrSearch(at site, pt point) (cell, error) {
	stage := threshold.Search{
		Seed: at.Seed, Searches: at.Profile.oracleSearches, StepTrials: stepTrials,
		ErrorLevel: pt.errorLevel, Resample: at.Profile.reuseTrials, Top: pt.searchTop,
	}
	supply := "no trial used twice"
	if stage.Resample {
		stage.Trials = cmp.Or(pt.trials, at.Profile.oracleTrials)
		supply = fmt.Sprintf("drawn from a pool of %d", stage.Trials)
	} else {
		stage.Trials = stage.Searches * threshold.Steps * stage.StepTrials
	}
	shards, err := oracleShards(at, pt, stage.Trials)
	if err != nil {
		return cell{}, err
	}
	return computed(pipeline.Then(at.Graph, at.estimates(), stage, shards...), searchMethod(stage.Searches, "the snr", stage.StepTrials, supply)), nil
}

func movedSearch(at site, pt point) (cell, error) {
	setting, err := pt.unknownB()
	if err != nil {
		return cell{}, err
	}
	step := cmp.Or(pt.trials, at.Profile.movedStep)
	searches := make([]pipeline.Node[hsearch.Result], at.Profile.movedSearches)
	for i := range searches {
		search := hsearch.Search{Seed: at.Seed, Setting: setting, ErrorLevel: pt.errorLevel, StepTrials: step, Number: i}
		if pt.estimator == Alternating {
			searches[i] = pipeline.Add(at.Graph, at.trials(i), alternating.MovedSearch(search))
		} else {
			searches[i] = pipeline.Add(at.Graph, at.trials(i), search)
		}
	}
	mean := pipeline.Then(at.Graph, at.estimates(), threshold.MovedShare{N: pt.n}, searches...)
	return computed(mean, searchMethod(len(searches), "h", step, "fresh in each step")), nil
}

func searchMethod(searches int, over string, step int, supply string) string {
	return fmt.Sprintf("Simulated values are the mean ± standard deviation of %d searches over %s by Algorithm 1, with %d trials a step, %s.", searches, over, step, supply)
}
