// Package passing runs min-sum message passing and the exact solver on the same oracle trials.
package passing

import (
	"context"
	"fmt"
	"math"
	"slices"

	"phaselab/internal/numeric/assign"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/minsum"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
)

// A Comparison is some trials at one snr, with Gaussian X and B = I. Every snr sees the same X and W.
type Comparison struct {
	Seed              uint64
	N, M              int
	SNR               float64
	Trials, MaxSweeps int
}

// A Tally counts a comparison's trials.
type Tally struct {
	Converged    int
	Agreed       int // converged on the exact solver's permutation
	ExactRight   int // the exact solver found the truth
	PassingRight int // converged on the truth
	// MedianSweeps and SlowSweeps are the sweeps within which half and nine tenths
	// of the trials converge, or +Inf if so many do not.
	MedianSweeps, SlowSweeps estimate.Estimate
}

// Seconds estimates the time on one core, at 20 sweeps a trial.
func (c Comparison) Seconds() float64 { return 5e-8 * float64(c.Trials*c.N*c.N) }

// Units returns the number of trials.
func (c Comparison) Units() int { return c.Trials }

// Run solves each trial both ways.
func (c Comparison) Run(ctx context.Context) (Tally, error) {
	if c.N < 2 || c.M < 1 || c.Trials < 1 || !(c.SNR > 0) {
		return Tally{}, fmt.Errorf("%+v: need n ≥ 2, and positive m, trials and snr", c)
	}
	generator, multiplier := random.Default(), matrix.NewMultiplier(isa.Default())
	x, y, costs := matrix.New(c.N, c.M), matrix.New(c.N, c.M), matrix.New(c.N, c.N)
	sigma := 1 / math.Sqrt(c.SNR)
	var tally Tally
	sweeps := make([]float64, c.Trials)
	for trial := range sweeps {
		key := random.NewKey(c.Seed).Named("passing").At(c.N).At(trial)
		model.Gauss.Fill(generator, key.Named("X"), x)
		model.Gauss.Fill(generator, key.Named("W"), y)
		for i, w := range y.Data {
			y.Data[i] = -(x.Data[i] + float64(sigma*w))
		}
		multiplier.Mul(costs, x.N(), y.T()) // read row after row, this is the −YXᵀ of (9)
		exact, err := assign.Solve(ctx, assign.NewDense(c.N, c.N, costs.Data))
		if err != nil {
			return Tally{}, err
		}
		passed, err := minsum.Solve(ctx, c.N, costs.Data, c.MaxSweeps)
		if err != nil {
			return Tally{}, err
		}
		tally.add(exact.Column, passed)
		sweeps[trial] = math.Inf(1)
		if passed.Converged {
			sweeps[trial] = float64(passed.Sweeps)
		}
	}
	slices.Sort(sweeps)
	tally.MedianSweeps, tally.SlowSweeps = percentile(sweeps, 50), percentile(sweeps, 90)
	return tally, nil
}

// percentile takes its standard error from the order statistics two binomial deviations to either
// side. It is never below half a sweep, since whole numbers tie.
func percentile(sorted []float64, percent int) estimate.Estimate {
	at := (percent*len(sorted) - 1) / 100
	e := estimate.Exact(sorted[at])
	if !math.IsInf(e.Value, 1) {
		reach := int(math.Ceil(2 * math.Sqrt(float64(len(sorted)*percent*(100-percent))) / 100))
		converged, _ := slices.BinarySearch(sorted, math.Inf(1))
		e.SE = max(0.5, (sorted[min(at+reach, converged-1)]-sorted[max(at-reach, 0)])/4)
	}
	return e
}

// add counts a trial. The truth is the identity, the only sorted permutation.
func (t *Tally) add(exact []int, passed minsum.Result) {
	if slices.IsSorted(exact) {
		t.ExactRight++
	}
	if !passed.Converged {
		return
	}
	t.Converged++
	if slices.Equal(exact, passed.Column) {
		t.Agreed++
	}
	if slices.IsSorted(passed.Column) {
		t.PassingRight++
	}
}
