// Package probe runs estimator (18) at a point that the count of rivals has predicted.
package probe

import (
	"context"
	"fmt"
	"math"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/rivals"
)

// Failures is the stage that counts the trials that fail at a point.
type Failures struct {
	Seed uint64
	rivals.Setting
	Trials int
}

func (f Failures) law(noise float64) model.Regression {
	return model.Regression{N: f.N, P: f.P, M: f.P, Signal: model.Diagonal, Spectrum: f.Spectrum, Design: model.Gauss, Noise: noise}
}

// Run takes one point, and returns the error rate there.
func (f Failures) Run(ctx context.Context, points []rivals.Point) (estimate.Rate, error) {
	// The last digits of a prediction depend on the platform, and the trials must not.
	const grid = 1 << 16
	at, rate := points[0], estimate.Rate{Trials: f.Trials}
	if at.Moved == rivals.None || at.SNR == 0 {
		return rate, fmt.Errorf("no threshold is predicted at n = %d, p = %d", f.N, f.P)
	}
	law := f.law(math.Round(grid/at.SNR) / grid)
	source, recovers := model.NewSource(isa.Default(), f.Seed, law), blind.Estimator{}.NewTest(law)
	perm, x := cyclic(f.N, at.Moved, f.CycleLength), matrix.New(f.N, f.P)
	for trial := 0; trial < f.Trials && ctx.Err() == nil; trial++ {
		d := source.DrawLazily(at.Moved, 0, trial)
		if f.CycleLength > 0 {
			d = rearranged(d, perm, x)
		}
		if !recovers(d) {
			rate.Hits++
		}
	}
	return rate, ctx.Err()
}

// Seconds estimates the stage's time.
func (f Failures) Seconds() float64 {
	return float64(f.Trials) * blind.Estimator{}.TestCost(f.law(1)).Seconds
}

// cyclic moves the first rows in cycles of one length. The last cycle takes any that are left over.
func cyclic(n, moved, length int) []int {
	perm, first := make([]int, n), 0
	for i := range perm {
		switch {
		case i >= moved:
			perm[i] = i
		case i == moved-1, i+1-first == length && i+length < moved:
			perm[i], first = first, i+1
		default:
			perm[i] = i + 1
		}
	}
	return perm
}

// rearranged gives a draw another Π by moving the rows of its X into x. Rows are independent, so the law is right.
func rearranged(d model.LazyDraw, perm []int, x matrix.Dense) model.LazyDraw {
	from := make([]int, len(perm))
	for i, j := range perm {
		from[j] = d.Perm[i]
	}
	model.Shuffle(x, d.X, from)
	d.X, d.Perm = x, perm
	return d
}
