// Package phase measures the recovery rate on a grid of snr and h, spending its trials where the rate changes.
package phase

import (
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/trial"
)

// FirstTrials is the number of trials that every cell gets.
const FirstTrials = 2

// A Plan has a row of cells for each snr, and a column for each h. The Setting's own Noise is not used.
type Plan[E trial.Estimator] struct {
	trial.Setting[E]
	SNRs   []float64
	Moved  []int
	Trials int // in a cell that lies in the transition
}

// Next first runs a few trials in every cell. It runs the rest where the cell and its neighbours have not all ended alike.
func (p Plan[E]) Next(asked []trial.Shard[E], results [][]int) ([]trial.Shard[E], [][]estimate.Rate, error) {
	rates := p.tally(asked, results)
	var more []trial.Shard[E]
	for row := range p.SNRs {
		for column := range p.Moved {
			switch {
			case len(asked) == 0:
				more = append(more, p.shard(row, column, 0, FirstTrials))
			case len(asked) == len(p.SNRs)*len(p.Moved) && mixedAround(rates, row, column):
				more = append(more, p.shard(row, column, FirstTrials, p.Trials-FirstTrials))
			}
		}
	}
	return more, rates, nil
}

// shard numbers the trials through the whole grid, so that no two cells share a draw.
func (p Plan[E]) shard(row, column, first, count int) trial.Shard[E] {
	setting := p.Setting
	setting.Noise = 1 / p.SNRs[row]
	return setting.Recoveries(p.Moved[column], (row*len(p.Moved)+column)*p.Trials+first, count)
}

func (p Plan[E]) tally(asked []trial.Shard[E], results [][]int) [][]estimate.Rate {
	rates := make([][]estimate.Rate, len(p.SNRs))
	for row := range rates {
		rates[row] = make([]estimate.Rate, len(p.Moved))
	}
	for i, shard := range asked {
		cell := shard.First / p.Trials
		rate := &rates[cell/len(p.Moved)][cell%len(p.Moved)]
		for _, right := range results[i] {
			rate.Trials++
			if right == p.N {
				rate.Hits++
			}
		}
	}
	return rates
}

func mixedAround(rates [][]estimate.Rate, row, column int) bool {
	var around estimate.Rate
	for _, cells := range rates[max(0, row-1):min(len(rates), row+2)] {
		for _, rate := range cells[max(0, column-1):min(len(cells), column+2)] {
			around.Hits, around.Trials = around.Hits+rate.Hits, around.Trials+rate.Trials
		}
	}
	return around.Hits > 0 && around.Hits < around.Trials
}

// Seconds allows for a transition that takes in a fifth of the cells.
func (p Plan[E]) Seconds() float64 {
	return float64(len(p.SNRs)*len(p.Moved)) * (FirstTrials + float64(p.Trials)/5) * p.RecoveryCost().Seconds
}
