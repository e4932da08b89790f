package threshold

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/hsearch"
	"phaselab/stages/shuffled/staircase"
)

// FittedSearch works out where Algorithm 1 ends, in τₕ = h/n, from the recovery curve that some staircases show.
type FittedSearch struct {
	N          int
	ErrorLevel float64
	StepTrials int
}

// Run returns the mean and spread of the search's end. The standard error is what the errors of the curve do to the mean.
func (s FittedSearch) Run(_ context.Context, walks []staircase.Result) (estimate.Estimate, error) {
	var steps []staircase.Step
	for _, walk := range walks {
		steps = append(steps, walk.Steps...)
	}
	fit, err := staircase.FitCurve(steps)
	if err != nil {
		return estimate.Estimate{}, err
	}
	effect := func(level, slope float64) float64 {
		const small = 0.1 // of a standard error
		moved := func(by float64) float64 {
			return s.end(staircase.Curve{Centre: fit.Centre, Level: fit.Level + float64(by*level), Slope: fit.Slope + float64(by*slope)}).Value
		}
		return (moved(small) - moved(-small)) / (2 * small)
	}
	result := s.end(fit.Curve)
	result.SE = math.Hypot(effect(fit.LevelSE, 0), effect(0, fit.SlopeSE))
	// The standard error is as uncertain as the slope, and so is one from this many repetitions.
	sureness := fit.Slope / fit.SlopeSE
	result.Count = 2 + int(sureness*sureness/2)
	return result, nil
}

// end returns the exact mean and spread of a search on the curve. One course of passes and failures leads to each h.
func (s FittedSearch) end(curve staircase.Curve) estimate.Estimate {
	allowed, passing := bisect.AllowedFailures(s.StepTrials, s.ErrorLevel), make([]float64, s.N+1)
	for moved := range passing {
		passing[moved] = distuv.Binomial{N: float64(s.StepTrials), P: curve.ErrorRate(moved)}.CDF(float64(allowed))
	}
	var total, mean, square float64
	for end := 2; end <= s.N; end++ {
		chance, share := 1.0, float64(end)/float64(s.N)
		hsearch.Bisect(s.N, func(_, moved int) bool {
			if moved <= end {
				chance *= passing[moved]
			} else {
				chance *= 1 - passing[moved]
			}
			return moved <= end
		})
		total, mean, square = total+chance, mean+float64(chance*share), square+float64(chance*share*share)
	}
	mean, square = mean/total, square/total
	return estimate.Estimate{Value: mean, Std: math.Sqrt(square - float64(mean*mean))}
}
