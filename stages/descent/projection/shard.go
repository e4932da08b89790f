// Package projection runs the trials of the discrepancy experiment. With Gaussian rows, they
// estimate E tr((XᵀX)⁺) and E[I − X⁺X], as gaps from the surrogate design's V and B.
package projection

import (
	"context"
	"fmt"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/random"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/theory"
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

func (s Setting) width() int {
	switch d := s.Spectrum.D; {
	case s.Full():
		return d * (d + 1) / 2
	case s.Quantity == Bias:
		return d
	}
	return 1
}

// TrialSeconds is the rough cost of a trial.
func (s Setting) TrialSeconds() float64 {
	n, d := float64(s.N), float64(s.Spectrum.D)
	seconds := 2e-6 + 4e-9*n*d + 1.5e-9*d*d + 5e-11*n*n*d
	if s.Quantity == Bias && !s.Plain {
		seconds += 2e-7*d + 8e-8*n*n + 1.2e-9*n*n*n
	}
	return seconds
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
	t := newTrial(s.Setting)
	key := random.NewKey(s.Seed).Named("discrepancy").Named(string(s.Quantity)).Named(string(s.Spectrum.Name)).At(s.Spectrum.D).At(s.N)
	means := make([][]float64, s.Batches)
	for b := range means {
		means[b] = make([]float64, s.width())
	}
	for i := range s.Units() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t.draw(key.At(s.First + i))
		if err := t.measure(); err != nil {
			return nil, fmt.Errorf("XXᵀ of trial %d: %w", s.First+i, err)
		}
		vector.AddScaled(means[i%s.Batches], 1/float64(s.Each), t.gap)
	}
	return means, nil
}

// A trial holds what the trials of a setting share, and the storage of one.
type trial struct {
	Setting
	tau    []float64
	bias   []float64 // the diagonal of B
	v      float64
	normal random.Generator
	work   *linalg.Workspace

	x, gram   matrix.Dense // X and XXᵀ
	projector matrix.Dense // X⁺X
	columns   []column
	integral  *integral
	diagonal  []float64 // an unbiased estimate of that of E[I − X⁺X]
	shares    []float64
	gap       []float64
}

func newTrial(s Setting) *trial {
	d, tau := s.Spectrum.D, s.Spectrum.Eigenvalues()
	design := theory.New(tau, s.N)
	t := &trial{
		Setting: s, tau: tau, bias: design.Bias(), v: design.Variance(),
		normal: random.Default(), work: linalg.New(isa.Default()),
		x: matrix.New(s.N, d), gram: matrix.New(s.N, s.N), columns: make([]column, d),
		diagonal: make([]float64, d), shares: make([]float64, d), gap: make([]float64, s.width()),
	}
	if s.Quantity == Bias && !s.Plain {
		t.integral = newIntegral(tau, design.Lambda)
	}
	return t
}
