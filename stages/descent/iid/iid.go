// Package iid measures the least-norm estimator X⁺y on n independent rows, for y = Xw* + noise
// with every entry of w* equal to 1/√d. The noise is integrated out: given X, the squared error is
// ‖(I − X⁺X)w*‖² + σ² tr((XᵀX)⁺), and the mean estimator is X⁺Xw*.
package iid

import (
	"context"
	"fmt"
	"math"

	"phaselab/internal/numeric/isa"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
	"phaselab/stages/descent/covariance"
)

// MaxKappa is the largest condition number at which the normal equations keep enough digits.
const MaxKappa = 1e8

// Trials is a stage: the trials of one setting from First on. Count is at least 2.
type Trials struct {
	Seed            uint64
	Spectrum        covariance.Spectrum
	Rows            random.Design // Gaussian unless set. At a small n or d, Rademacher rows may be singular, which is an error.
	N, First, Count int
}

// A Result sums up the trials.
type Result struct {
	Bias  estimate.Estimate // of ‖(I − X⁺X)w*‖²
	Trace estimate.Estimate // of tr((XᵀX)⁺)
	// Covariance is that of a trial's bias and trace.
	Covariance float64
	// Norm estimates ‖E[X⁺y]‖, without the upward bias of the norm of a mean.
	Norm estimate.Estimate
	// PaperNorm is the norm of a mean of PaperTrials trials, with its spread. It needs more than that many.
	PaperNorm estimate.Estimate
	// Biases and Traces are those of each trial, if there are at most MaxKept.
	Biases, Traces []float64
}

// MaxKept is the most trials whose own results fit in a cache entry with room to spare.
const MaxKept = 1_000_000

// Units counts the trials.
func (t Trials) Units() int { return t.Count }

// Seconds estimates the work.
func (t Trials) Seconds() float64 {
	n, d := float64(t.N), float64(t.Spectrum.D)
	short := min(n, d)
	return float64(t.Count) * (1.5e-9*n*d + 2e-9*short*short + 1.7e-11*short*(n*d+short*short))
}

// Bytes estimates the memory: X, its Gram matrix, and every trial's estimator.
func (t Trials) Bytes() float64 {
	n, d, count := float64(t.N), float64(t.Spectrum.D), float64(t.Count)
	return 8 * (3*n*d + count*(d+8))
}

// Run runs the trials.
func (t Trials) Run(ctx context.Context) (Result, error) {
	if err := t.Rows.Validate(); err != nil && t.Rows != "" && t.Rows != Rescaled {
		return Result{}, err
	}
	key := random.NewKey(t.Seed).Named("iid").Named(fmt.Sprint(t.Spectrum)).At(t.N)
	solver := newSolver(isa.Default(), t.Spectrum.Eigenvalues(), t.N)
	solver.rows = t.Rows
	biases, traces := make([]float64, t.Count), make([]float64, t.Count)
	var estimators [][]float64
	for i := range t.Count {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		solver.draw(key.At(t.First + i))
		fit, err := solver.solve()
		if err != nil {
			return Result{}, fmt.Errorf("trial %d: %w", t.First+i, err)
		}
		biases[i], traces[i], estimators = fit.bias, fit.trace, append(estimators, fit.estimator)
	}
	r := summarize(biases, traces)
	if t.Count <= MaxKept {
		r.Biases, r.Traces = biases, traces
	}
	if t.N >= t.Spectrum.D { // X⁺X = I in every trial.
		r.Norm = estimate.Estimate{Value: 1}
		r.PaperNorm = r.Norm
	} else {
		r.Norm, r.PaperNorm = normOfExpectation(estimators), paperNorm(estimators, key.Named("subsets"))
	}
	return r, nil
}

func summarize(biases, traces []float64) Result {
	r := Result{Bias: estimate.Mean(biases), Trace: estimate.Mean(traces)}
	for i := range biases {
		r.Covariance += (biases[i] - r.Bias.Value) * (traces[i] - r.Trace.Value) / float64(len(biases)-1)
	}
	return r
}

// Variance returns the part of the MSE that noise of the given variance causes.
func (t Trials) Variance(r Result, noise float64) estimate.Estimate {
	return t.withHeavyTail(estimate.Estimate{Value: noise * r.Trace.Value, Std: noise * r.Trace.Std, SE: noise * r.Trace.SE, Count: t.Count}, noise)
}

// MSE returns E‖X⁺y − w*‖² for noise of the given variance.
func (t Trials) MSE(r Result, noise float64) estimate.Estimate {
	spread := noise * r.Trace.Std
	std := math.Sqrt(float64(r.Bias.Std*r.Bias.Std) + float64(spread*spread) + float64(2*noise*r.Covariance))
	return t.withHeavyTail(estimate.Estimate{Value: r.Bias.Value + float64(noise*r.Trace.Value), Std: std, SE: std / math.Sqrt(float64(t.Count)), Count: t.Count}, noise)
}

// withHeavyTail allows for the moments that the trace of an inverse Wishart matrix lacks.
func (t Trials) withHeavyTail(e estimate.Estimate, noise float64) estimate.Estimate {
	switch gap := max(t.N-t.Spectrum.D, t.Spectrum.D-t.N); {
	case noise == 0:
	case gap <= 1:
		return estimate.Without(math.Inf(1), "the mean is infinite for Gaussian rows when n is within 1 of d")
	case gap <= 3:
		e.Note = "trials have infinite variance when n is within 3 of d, so the error is understated"
	}
	return e
}
