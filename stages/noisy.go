package stages

import (
	"cmp"

	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/stages/shuffled/noisy"
	"phaselab/stages/shuffled/threshold"
)

func noisySearch(at site, pt point) (cell, error) {
	if pt.moved == nil {
		return cell{}, fault.Input("moved, the number of rows out of place, is not given")
	}
	setting, err := pt.blind()
	if err != nil {
		return cell{}, err
	}
	step := cmp.Or(pt.trials, at.Profile.movedStep)
	searches := make([]pipeline.Node[noisy.Result], at.Profile.movedSearches)
	for i := range searches {
		search := noisy.Search{Seed: at.Seed, Setting: setting, Moved: *pt.moved, ErrorLevel: pt.errorLevel, StepTrials: step, Number: i}
		searches[i] = pipeline.Add(at.Graph, at.trials(i), search)
	}
	mean := pipeline.Then(at.Graph, at.estimates(), threshold.NoisyMean{}, searches...)
	return computed(mean, searchMethod(len(searches), "log snr", step, "fresh in each step")), nil
}
