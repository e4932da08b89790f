// Package tally sums up the first Trials trials of one setting, whose shards may hold more.
package tally

import (
	"context"
	"slices"

	"phaselab/pipeline/estimate"
)

func rate[T any](shards [][]T, trials int, hit func(T) bool) estimate.Rate {
	r := estimate.Rate{Trials: trials}
	for _, outcome := range slices.Concat(shards...)[:trials] {
		if hit(outcome) {
			r.Hits++
		}
	}
	return r
}

// Critical is the recovery rate at an snr, from each trial's critical snr.
type Critical struct {
	Trials int
	SNR    float64
}

// Run counts.
func (c Critical) Run(_ context.Context, shards [][]float64) (estimate.Rate, error) {
	return rate(shards, c.Trials, func(critical float64) bool { return c.SNR > critical }), nil
}

// Complete is the recovery rate, from how many of its N rows each trial got right.
type Complete struct{ Trials, N int }

// Run counts.
func (c Complete) Run(_ context.Context, shards [][]int) (estimate.Rate, error) {
	return rate(shards, c.Trials, func(right int) bool { return right == c.N }), nil
}

// Matched is the mean share of the N rows that a trial gets right.
type Matched struct{ Trials, N int }

// Run averages over trials, since the rows of one trial fail together.
func (m Matched) Run(_ context.Context, shards [][]int) (estimate.Estimate, error) {
	shares := make([]float64, m.Trials)
	for t, right := range slices.Concat(shards...)[:m.Trials] {
		shares[t] = float64(right) / float64(m.N)
	}
	e := estimate.Mean(shares)
	// Trials that all agree show nothing finer than one swap in one of them.
	e.SE, e.Trials = max(e.SE, 2/(float64(m.N)*float64(m.Trials))), m.Trials
	band := e.Interval()
	e.Band = &estimate.Interval{Low: max(band.Low, 0), High: min(band.High, 1)}
	return e.WithoutStd(), nil
}
