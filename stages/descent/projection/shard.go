// Package projection runs the trials of the discrepancy experiment. With Gaussian rows, they
// estimate E tr((XᵀX)⁺) and E[I − X⁺X], as gaps from the surrogate design's V and B.
package projection

import (
	"context"
	"fmt"

	"phaselab/internal/numeric/isa"
	"phaselab/pipeline/random"
	"phaselab/stages/descent/covariance"
)

// A Quantity is one of the two terms of the MSE.
type Quantity string

// The quantities, and the gap whose norm is the discrepancy of each.
const (
	Variance Quantity = "variance" // tr((XᵀX)⁺)/V − 1
	Bias     Quantity = "bias"     // B^(−1/2) (I − X⁺X) B^(−1/2) − I
)

// MinSpare is the least d − n at which the trace has a mean.
const MinSpare = 2

// A Setting is one point of the experiment. N is at least 1 and at most d − MinSpare.
type Setting struct {
	Quantity Quantity
	Spectrum covariance.Spectrum
	N        int
	// Plain averages the gaps as they are, as the paper does. Otherwise a trial
	// gives something with the same mean and far less noise.
	Plain bool
}

// Full reports whether a trial gives the whole lower triangle of its gap, column
// after column. If not, it gives the diagonal, and the rest has mean zero.
func (s Setting) Full() bool { return s.Plain && s.Quantity == Bias }

// TrialSeconds is the rough cost of a trial.
func (s Setting) TrialSeconds() float64 {
	n, d := float64(s.N), float64(s.Spectrum.D)
	switch {
	case s.Full():
		return 2e-7 + 6e-8*n + 2e-9*n*d + 2.5e-11*n*d*(2*n+d)
	case s.Plain:
		return 5e-7 + 6e-8*n + 2e-9*n*d + 2.5e-11*n*n*(d+n)
	}
	rows := min(n, d-n)
	return 1e-6 + 6e-8*d + 5e-9*rows*d + 5e-10*d*d + 1e-10*rows*rows*d
}

// Bytes is the rough memory of a trial.
func (s Setting) Bytes() float64 { return 32 * float64(s.Spectrum.D) * float64(s.Spectrum.D) }

// A Shard deals the trials from First on to Batches batches in turn, Each to a batch.
type Shard struct {
	Seed uint64
	Setting
	First, Batches, Each int
}

// Units counts the trials.
func (s Shard) Units() int { return s.Batches * s.Each }

// Seconds is the rough cost.
func (s Shard) Seconds() float64 { return float64(s.Units()) * s.TrialSeconds() }

// Run returns the mean gap of each batch.
func (s Shard) Run(ctx context.Context) ([][]float64, error) {
	e := newEstimator(s.Setting, isa.Default())
	key := random.NewKey(s.Seed).Named("discrepancy").Named(string(s.Quantity)).Named(string(s.Spectrum.Name)).At(s.Spectrum.D).At(s.N)
	means := make([][]float64, s.Batches)
	for b := range means {
		for trial := s.First + b; trial < s.First+s.Units(); trial += s.Batches {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := e.add(key.At(trial)); err != nil {
				return nil, fmt.Errorf("XXᵀ of trial %d: %w", trial, err)
			}
		}
		means[b] = e.takeGap(float64(s.Each))
	}
	return means, nil
}

// An estimator sums trials.
type estimator interface {
	add(key random.Key) error
	// takeGap returns the mean gap of the trials that were added, given their count, and starts a new sum.
	takeGap(count float64) []float64
}

func newEstimator(s Setting, set isa.Set) estimator {
	tau := s.Spectrum.Eigenvalues()
	switch {
	case s.Full():
		return newPlainBias(set, tau, s.N)
	case s.Plain:
		return newPlainVariance(set, tau, s.N)
	}
	return newReduced(set, tau, s.N, s.Quantity)
}
