package stages

import (
	"cmp"
	"fmt"
	"math"
	"sync"

	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/descent/forecast"
	"phaselab/stages/descent/iid"
)

// The quantities of the double-descent measures.
const (
	riskQuantity     = "MSE"
	biasQuantity     = "bias part of the MSE"
	varianceQuantity = "variance part of the MSE"
	ridgeQuantity    = "implicit ridge λ"
	normQuantity     = "norm of E[X⁺y]"
)

// A forecasts gathers the formula cells of one experiment into a single stage.
type forecasts struct {
	batch   forecast.Batch
	place   map[forecast.Setting]int
	results func() []forecast.Prediction // decodes them once, not once a cell
}

func predicted(part func(forecast.Prediction) float64) func(site, Setting) (cell, error) {
	return descent(func(at site, pt descentPoint) (cell, error) {
		if at.forecasts == nil {
			at.forecasts = &forecasts{place: map[forecast.Setting]int{}}
		}
		f, setting := at.forecasts, forecast.Setting{Spectrum: pt.spectrum, N: pt.n, Noise: pt.noise}
		i, ok := f.place[setting]
		if !ok {
			i = len(f.batch.Settings)
			f.place[setting], f.batch.Settings = i, append(f.batch.Settings, setting)
		}
		return cell{
			value:  func() estimate.Estimate { return estimate.Exact(part(f.results()[i])) },
			method: "Theory is Theorems 1 and 2, exact for the surrogate design, with every entry of w* equal to 1/√d.",
		}, nil
	})
}

// addForecasts adds the stage of the formula cells gathered so far, if there are any.
func (b *Builder) addForecasts(output string) []pipeline.Handle {
	f := b.forecasts
	if f == nil {
		return nil
	}
	node := pipeline.Add(b.Graph, pipeline.Label{Group: output + " theory"}, f.batch)
	f.results, b.forecasts = sync.OnceValue(node.Value), nil
	return []pipeline.Handle{node}
}

func biasOf(p forecast.Prediction) float64     { return p.Bias }
func varianceOf(p forecast.Prediction) float64 { return p.Variance }
func ridgeOf(p forecast.Prediction) float64    { return p.Ridge }
func normOf(p forecast.Prediction) float64     { return p.Norm }

// fitted is a measure on Gaussian rows. All of them read the same trials.
func fitted(part func(t iid.Trials, r iid.Result, noise float64) estimate.Estimate) func(site, Setting) (cell, error) {
	return descent(func(at site, pt descentPoint) (cell, error) {
		stage := iid.Trials{Seed: at.Seed, Spectrum: pt.spectrum, N: pt.n, Count: cmp.Or(pt.trials, at.Profile.fitTrials)}
		if pt.spectrum.Kappa > iid.MaxKappa {
			return cell{}, fault.Input("kappa is %g; trials keep their accuracy up to %g, and only the formulas go further", pt.spectrum.Kappa, iid.MaxKappa)
		}
		if stage.Bytes() > MaxBytes {
			return cell{}, fault.Input("%d trials at n = %d, d = %d need %.1f GiB of memory; the limit is %d GiB", stage.Count, pt.n, pt.spectrum.D, stage.Bytes()/(1<<30), MaxBytes>>30)
		}
		node := pipeline.Add(at.Graph, at.trials(0), stage)
		return cell{
			value: func() estimate.Estimate { return part(stage, node.Value(), pt.noise) }, node: node, trials: stage.Count,
			method: fmt.Sprintf("Simulated values are from %d draws of i.i.d. Gaussian rows, with the noise integrated out, and have standard errors.", stage.Count),
		}, nil
	})
}

// withError drops the spread of single trials, so that a table prints the standard error.
func withError(e estimate.Estimate) estimate.Estimate {
	e.Std = math.NaN()
	return e
}

func fittedMSE(t iid.Trials, r iid.Result, noise float64) estimate.Estimate {
	return withError(t.MSE(r, noise))
}

func fittedVariance(t iid.Trials, r iid.Result, noise float64) estimate.Estimate {
	return withError(t.Variance(r, noise))
}

func fittedBias(_ iid.Trials, r iid.Result, _ float64) estimate.Estimate { return withError(r.Bias) }
func fittedNorm(_ iid.Trials, r iid.Result, _ float64) estimate.Estimate { return withError(r.Norm) }

// normOfFifty keeps its spread, which is the error of a published point.
func normOfFifty(at site, s Setting) (cell, error) {
	c, err := fitted(func(_ iid.Trials, r iid.Result, _ float64) estimate.Estimate { return r.PaperNorm })(at, s)
	c.method = fmt.Sprintf("The paper plots the norm of a mean of %d trials, which is biased upward; its mean and spread are found from subsets of our trials.", iid.PaperTrials)
	return c, err
}
