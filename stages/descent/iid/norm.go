package iid

import (
	"math"

	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

// PaperTrials is the number of trials behind a point of the paper's Figure 1.
const PaperTrials = 50

// normOfExpectation takes the root of the mean product of two different vectors, which is unbiased
// for the squared norm. Its standard error is the jackknife's.
func normOfExpectation(vectors [][]float64) estimate.Estimate {
	count, mean := float64(len(vectors)), vector.Mean(vectors)
	withOthers := make([]float64, len(vectors))
	for i, v := range vectors {
		withOthers[i] = (float64(count*vector.Dot(v, mean)) - vector.Dot(v, v)) / (count - 1)
	}
	square := estimate.Mean(withOthers)
	if len(vectors) < 3 || square.Value <= 0 {
		return estimate.Without(math.NaN(), "too few trials to tell the norm from 0")
	}
	norm := math.Sqrt(square.Value)
	return estimate.WithError(norm, square.SE*(count-1)/(count-2)/norm)
}

// paperNorm repeats the paper's measurement on random subsets of the trials. Each is a true sample
// of PaperTrials; as they overlap, their variance falls short by the share of the trials in one.
func paperNorm(vectors [][]float64, key random.Key) estimate.Estimate {
	const subsets = 400
	if len(vectors) <= PaperTrials {
		return estimate.Without(math.NaN(), "it needs more than 50 trials")
	}
	rng, norms := key.Rand(), make([]float64, subsets)
	for k := range norms {
		for i := range PaperTrials {
			j := i + rng.IntN(len(vectors)-i)
			vectors[i], vectors[j] = vectors[j], vectors[i]
		}
		mean := vector.Mean(vectors[:PaperTrials])
		norms[k] = math.Sqrt(vector.Dot(mean, mean))
	}
	e, share := estimate.Mean(norms), PaperTrials/float64(len(vectors))
	e.Std /= math.Sqrt(1 - share)
	e.SE, e.Count = e.Std*math.Sqrt(share+(1-share)/subsets), 0
	return e
}
