package stages

import (
	"cmp"

	"phaselab/pipeline"
	"phaselab/stages/shuffled/alternating"
	"phaselab/stages/shuffled/noisy"
	"phaselab/stages/shuffled/threshold"
)

func noisySearch(at site, pt point) (cell, error) {
	setting, moved, err := pt.atFixedH()
	if err != nil {
		return cell{}, err
	}
	setting.Noise = 0 // An snr given for other rows must not change the stages.
	step := cmp.Or(pt.trials, at.Profile.movedStep)
	searches := make([]pipeline.Node[noisy.Result], at.Profile.movedSearches)
	for i := range searches {
		search := noisy.Search{Seed: at.Seed, Setting: setting, Moved: moved, ErrorLevel: pt.errorLevel, StepTrials: step, Number: i}
		if pt.estimator == Alternating {
			searches[i] = pipeline.Add(at.Graph, at.trials(i), alternating.NoisySearch(search))
		} else {
			searches[i] = pipeline.Add(at.Graph, at.trials(i), search)
		}
	}
	mean := pipeline.Then(at.Graph, at.estimates(), threshold.NoisyMean{}, searches...)
	return computed(mean, searchMethod(len(searches), "log snr", step, "fresh in each step")), nil
}
