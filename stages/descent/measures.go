package descent

import (
	"cmp"
	"fmt"
	"slices"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/stages/descent/forecast"
	"phaselab/stages/descent/iid"
	"phaselab/stages/descent/projection"
)

var (
	mseQuantity      = experiment.Quantity{Label: "MSE"}
	biasQuantity     = experiment.Quantity{Label: "bias part of the MSE"}
	varianceQuantity = experiment.Quantity{Label: "variance part of the MSE"}
	ridgeQuantity    = experiment.Quantity{Label: "implicit ridge λ"}
	normQuantity     = experiment.Quantity{Label: "norm of E[X⁺y]"}

	discrepancyKeys = experiment.Keys{N, design, trials, Covariance, D, ratio, Kappa}
	riskKeys        = append(experiment.Keys{Noise}, discrepancyKeys...)
)

var measures = []experiment.Measure{
	predicted("mse-theory", "the MSE of the least-norm estimator, by Theorem 1", mseQuantity, forecast.Prediction.MSE),
	predicted("bias-theory", "the part of it that remains without noise", biasQuantity, func(p forecast.Prediction) float64 { return p.Bias }),
	predicted("variance-theory", "the part of it that noise causes", varianceQuantity, func(p forecast.Prediction) float64 { return p.Variance }),
	predicted("norm-theory", "the norm of the mean estimator, by Theorem 2", normQuantity, func(p forecast.Prediction) float64 { return p.Norm }),
	predicted("ridge", "the implicit ridge penalty λ", ridgeQuantity, func(p forecast.Prediction) float64 { return p.Ridge }),
	simulated("mse", "the MSE, simulated on Gaussian rows", mseQuantity, iid.Trials.MSE),
	simulated("bias", "the part of it that remains without noise", biasQuantity, func(_ iid.Trials, r iid.Result, _ float64) estimate.Estimate { return r.Bias }),
	simulated("variance", "the part of it that noise causes", varianceQuantity, iid.Trials.Variance),
	simulated("norm", "the norm of the mean estimator, simulated", normQuantity, func(_ iid.Trials, r iid.Result, _ float64) estimate.Estimate { return r.Norm }),
	{Name: "norm-of-50", Help: "the norm of a mean of 50 trials, which the paper plots", Quantity: normQuantity, Keys: riskKeys, Add: atPoint(normOfFifty)},
	discrepancyMeasure(projection.Variance, "how far the variance on Gaussian rows is from Theorem 1's, as a share"),
	discrepancyMeasure(projection.Bias, "the same for the bias, in the worst direction"),
}

func predicted(name, help string, quantity experiment.Quantity, part func(forecast.Prediction) float64) experiment.Measure {
	add := func(at experiment.Place, pt point) (experiment.Cell, error) {
		setting := forecast.Setting{Spectrum: pt.spectrum, N: pt.n, Noise: pt.noise}
		prediction := experiment.Gather(at, "theory", setting, func(all []forecast.Setting) forecast.Batch { return forecast.Batch{Settings: all} })
		return experiment.Cell{
			Value:  func() estimate.Estimate { return estimate.Exact(part(prediction())) },
			Method: "Theory is Theorems 1 and 2, exact for the surrogate design, with every entry of w* equal to 1/√d.",
		}, nil
	}
	return experiment.Measure{Name: name, Help: help, Quantity: quantity, Formula: true, Keys: riskKeys, Add: atPoint(add)}
}

// A statistic is what a measure reads from the trials on Gaussian rows, which all such measures share.
type statistic func(t iid.Trials, r iid.Result, noise float64) estimate.Estimate

func simulated(name, help string, quantity experiment.Quantity, of statistic) experiment.Measure {
	withError := func(t iid.Trials, r iid.Result, noise float64) estimate.Estimate { return of(t, r, noise).WithoutStd() }
	add := func(at experiment.Place, pt point) (experiment.Cell, error) {
		return statistic(withError).add(at, pt, name)
	}
	return experiment.Measure{Name: name, Help: help, Quantity: quantity, Keys: append(experiment.Keys{experiment.Precision}, riskKeys...), Add: atPoint(add)}
}

func (of statistic) add(at experiment.Place, pt point, name string) (experiment.Cell, error) {
	stage := iid.Trials{Seed: at.Seed, Spectrum: pt.spectrum, N: pt.n, Count: cmp.Or(pt.trials, riskTrials.In(at.Profile))}
	if pt.spectrum.Kappa > iid.MaxKappa {
		return experiment.Cell{}, fmt.Errorf("kappa is %g; trials keep their accuracy up to %g, and only the formulas go further", pt.spectrum.Kappa, iid.MaxKappa)
	}
	if err := experiment.CheckMemory(stage.Bytes(), fmt.Sprintf("a run of %d trials at n = %d, d = %d", stage.Count, pt.n, pt.spectrum.D)); err != nil {
		return experiment.Cell{}, err
	}
	node := experiment.Add(at, "trials", stage)
	c := experiment.Cell{
		Value: func() estimate.Estimate {
			e := of(stage, node.Value(), pt.noise)
			e.Trials = stage.Count
			return e
		},
		Node: node, Method: fmt.Sprintf("Simulated values are from %d draws of i.i.d. Gaussian rows, with the noise integrated out, and have standard errors.", stage.Count),
	}
	if stage.Count <= iid.MaxKept {
		c = c.With(singleTrials(node, pt.noise, name))
	}
	return c, nil
}

// singleTrials gives each trial's squared error and its two parts. The norms are not means of trials.
func singleTrials(node pipeline.Node[iid.Result], noise float64, measure string) experiment.Series {
	names := []string{"mse", "bias", "variance"}
	series := experiment.Series{Draws: "gaussian rows", Trials: func(yield func(experiment.Trial) bool) {
		if !node.Done() {
			return
		}
		r := node.Value()
		for i, bias := range r.Biases {
			variance := float64(noise * r.Traces[i])
			if !yield(experiment.Trial{Number: i, Names: names, Results: []float64{bias + variance, bias, variance}}) {
				return
			}
		}
	}}
	if slices.Contains(names, measure) {
		series.Averaged = measure
	}
	return series
}

// normOfFifty keeps its spread, which is the error of a published point.
func normOfFifty(at experiment.Place, pt point) (experiment.Cell, error) {
	c, err := statistic(func(_ iid.Trials, r iid.Result, _ float64) estimate.Estimate { return r.PaperNorm }).add(at, pt, "")
	c.Method = fmt.Sprintf("The paper plots the norm of a mean of %d trials, which is biased upward; its mean and spread are found from subsets of our trials.", iid.PaperTrials)
	return c, err
}
