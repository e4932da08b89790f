package threshold

import (
	"cmp"
	"slices"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

const bootstrapSamples = 200

// A Pool says which oracle trials a stage reads from its shards.
type Pool struct {
	Seed   uint64
	Trials int
	// Turns is how many trials in a row come from one draw, and divides Trials. It is 0 if each has its own.
	Turns int
}

func (p Pool) trials(shards [][]float64) []float64 { return slices.Concat(shards...)[:p.Trials] }

// A sample is critical snrs in rising order, with the draw that each came from.
type sample struct {
	sorted []float64
	draw   []int32
	draws  int
}

func (p Pool) sample(shards [][]float64) sample {
	s := sample{sorted: p.trials(shards), draw: make([]int32, p.Trials), draws: p.Trials / max(p.Turns, 1)}
	for i := range s.draw {
		s.draw[i] = int32(i)
	}
	if p.Turns > 0 {
		slices.SortStableFunc(s.draw, func(i, j int32) int { return cmp.Compare(s.sorted[i], s.sorted[j]) })
		for i := range s.draw {
			s.draw[i] /= int32(p.Turns)
		}
	}
	slices.Sort(s.sorted)
	return s
}

// bootstrapError returns the standard deviation of a statistic over resamples, which it is given sorted.
// It resamples whole draws, since the trials of one draw are not quite independent.
func (s sample) bootstrapError(key random.Key, statistic func(sorted []float64) float64) float64 {
	rng := key.Named("bootstrap").Rand()
	copies, resample := make([]int32, s.draws), make([]float64, len(s.sorted)+4)
	values := make([]float64, bootstrapSamples)
	for b := range values {
		clear(copies)
		for range copies {
			copies[rng.IntN(s.draws)]++
		}
		end := 0
		for i, value := range s.sorted {
			// A loop of so random a length is mispredicted, so the usual few copies are always written.
			count, to := copies[s.draw[i]], resample[end:]
			to[0], to[1], to[2], to[3] = value, value, value, value
			for k := int32(4); k < count; k++ {
				to[k] = value
			}
			end += int(count)
		}
		values[b] = statistic(resample[:end])
	}
	return estimate.Mean(values).Std
}
