package xi

import (
	"context"
	"math"

	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/estimate"
)

// Pool turns the draws of one Blind stage into the moments of Ξ at Noise = 1/snr.
type Pool struct{ Noise float64 }

// Moments are over n and n². Their standard errors come from the spread between draws.
type Moments struct {
	Mean, Variance estimate.Estimate
	// Shares[c][e] is what parts c and e add to Variance: a variance, or twice a covariance.
	Shares [4][4]estimate.Estimate
}

// Run pools. It centres each draw on the mean of all, so that the variance between draws counts too.
func (p Pool) Run(_ context.Context, inputs [][]Averages) (Moments, error) {
	draws := inputs[0]
	over := func(statistic func(Averages) float64) estimate.Estimate {
		values := make([]float64, len(draws))
		for t, draw := range draws {
			values[t] = statistic(draw)
		}
		return estimate.Mean(values).WithoutStd()
	}
	weights := [4]float64{1, math.Sqrt(p.Noise), math.Sqrt(p.Noise), p.Noise}
	var centre [4]float64
	for c := range centre {
		centre[c] = over(func(a Averages) float64 { return a.Mean[c] }).Value
	}
	share := func(a Averages, c, e int) float64 {
		covariance := a.Product[c][e] - float64(a.Mean[c]*centre[e]) - float64(a.Mean[e]*centre[c]) + float64(centre[c]*centre[e])
		if c != e {
			covariance *= 2
		}
		return float64(weights[c] * weights[e] * covariance)
	}
	m := Moments{Mean: over(func(a Averages) float64 { return vector.Dot(weights[:], a.Mean[:]) })}
	m.Variance = over(func(a Averages) (sum float64) {
		for c := range weights {
			for e := range c + 1 {
				sum += share(a, c, e)
			}
		}
		return sum
	})
	for c := range weights {
		for e := range weights {
			m.Shares[c][e] = over(func(a Averages) float64 { return share(a, c, e) })
		}
	}
	return m, nil
}
