// Package oracle runs trials of shuffled regression with B known.
//
// With sᵢ the rows of XB, matching row i to j costs aᵢⱼ + σ·bᵢⱼ more than the truth,
// where aᵢⱼ = ½‖sᵢ − sⱼ‖² and bᵢⱼ = wᵢ·(sᵢ − sⱼ). Recovery is exact when every cycle
// costs more than zero, which holds above one critical snr. That is a trial's result.
package oracle

import (
	"context"
	"errors"
	"fmt"
	"math/bits"

	"phaselab/internal/numeric/cycle"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/screen"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
)

// A Setting is n rows of m columns, with a diagonal B. The spectrum's scale does not matter.
type Setting struct {
	N, M     int
	Spectrum model.Spectrum
	Design   model.Design
}

// Validate reports a setting that cannot be run.
func (s Setting) Validate() error {
	if s.N < 2 || s.M < 1 {
		return fmt.Errorf("n = %d, m = %d: need n ≥ 2 and m ≥ 1", s.N, s.M)
	}
	return errors.Join(s.Spectrum.Validate(), s.Design.Validate())
}

// Bytes returns the peak memory of one worker.
func (s Setting) Bytes() float64 {
	n, m := float64(s.N), float64(s.M)
	return 8*(n*(2*m+3)+m) + screen.RowsBytes(s.N, s.M) + 2*matrix.Bytes32(min(s.M, mostByteColumns), s.N) + screen.Bytes(s.N, s.M, min(s.M, maxCells)) + cycle.Bytes(s.N)
}

// TrialSeconds estimates the time of one trial, draws included, on a fast core.
// That is for a setting alone: in a batch of several widths a trial takes about a third of it.
func (s Setting) TrialSeconds() float64 {
	n, m := float64(s.N), float64(s.M)
	if s.onLine() {
		return 1e-6 + float64(n*(float64(7e-9*float64(bits.Len(uint(s.N))))+float64(1.7e-9*m)))
	}
	return 2e-6 + float64(n*(2.5e-8+float64(2.8e-9*m))) + float64(n*n*(3e-11+float64(4e-12*m)))
}

// evenRows reports whether the design gives rows of similar lengths, and no more close pairs than Gaussian rows have.
func (s Setting) evenRows() bool { return s.Design == model.Gauss || s.Design == random.Uniform }

// onLine reports whether B has rank below two, so that a trial only sorts its rows.
func (s Setting) onLine() bool {
	rank := 0
	for l := 0; l < s.M && l < 2*len(s.Spectrum); l++ {
		if s.Spectrum.At(l) > 0 {
			rank++
		}
	}
	return rank < 2
}

// A Shard is the trials First to First+Count−1 of a setting.
type Shard struct {
	Seed uint64
	Setting
	First, Count int
	// Turns is how many trials in a row share one draw, with its noise rotated among the rows.
	// It must be one that MostTurns allows, or 0, which gives each trial a draw of its own.
	Turns int
}

// Run returns each trial's critical snr: it recovers above that and fails at or below.
// The value is +Inf if two rows of XB are equal, and 0 if no noise level defeats the trial.
func (s Shard) Run(ctx context.Context) ([]float64, error) {
	results, err := s.RunBatch(ctx, []Shard{s})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// Batch names the shards that share their draws with s.
func (s Shard) Batch() string {
	return fmt.Sprintf("oracle seed=%d n=%d design=%s first=%d count=%d turns=%d", s.Seed, s.N, s.Design, s.First, s.Count, s.Turns)
}

// RunBatch returns what Run returns for each shard of one batch, drawing only once.
func (Shard) RunBatch(ctx context.Context, shards []Shard) ([][]float64, error) {
	return runBatch(ctx, isa.Default(), shards)
}

func runBatch(ctx context.Context, set isa.Set, shards []Shard) ([][]float64, error) {
	if len(shards) == 0 {
		return nil, nil
	}
	lead, widest := shards[0], 0
	if lead.First < 0 || lead.Count < 0 {
		return nil, fmt.Errorf("%d trials from trial %d: neither may be negative", lead.Count, lead.First)
	}
	results, signals := make([][]float64, len(shards)), make([]signal, len(shards))
	for k, s := range shards {
		if err := s.Validate(); err != nil {
			return nil, err
		}
		if s.Turns < 0 || s.MostTurns(s.Turns) != s.Turns {
			return nil, fmt.Errorf("n = %d, m = %d: a draw cannot bear %d turns", s.N, s.M, s.Turns)
		}
		if s.Batch() != lead.Batch() {
			return nil, fmt.Errorf("%q and %q do not share their draws", lead.Batch(), s.Batch())
		}
		results[k], signals[k], widest = make([]float64, s.Count), newSignal(s.Setting), max(widest, s.M)
	}

	x, w := matrix.New(lead.N, widest), matrix.New(lead.N, widest)
	if lead.Turns > 0 {
		return results, lead.rotated(ctx, set, signals, x, w, results)
	}
	return results, lead.independent(ctx, set, signals, x, w, results)
}

// independent fills each signal's results, with a fresh draw for each trial.
func (s Shard) independent(ctx context.Context, set isa.Set, signals []signal, x, w matrix.Dense, results [][]float64) error {
	generator, solver := random.New(set), newSolver(set, s.N)
	families, snrs := group(signals), make([]float64, len(signals))
	for t := 0; t < s.Count && ctx.Err() == nil; t++ {
		s.draw(generator, s.First+t, x, w)
		solver.solve(families, x, w, snrs)
		for k, snr := range snrs {
			results[k][t] = snr
		}
	}
	return ctx.Err()
}

// rotated fills them with the turns of a few draws. A trial in turn 0 has the data of the independent trial of its number.
func (s Shard) rotated(ctx context.Context, set isa.Set, signals []signal, x, w matrix.Dense, results [][]float64) error {
	generator, rotator := random.New(set), newRotator(set, s.N)
	cells, snrs := inProductOrder(signals), make([][]float64, len(signals))
	for t := 0; t < s.Count && ctx.Err() == nil; t += len(snrs[0]) {
		turn := (s.First + t) % s.Turns
		for k := range snrs {
			snrs[k] = results[k][t:min(t+s.Turns-turn, s.Count)]
		}
		s.draw(generator, s.First+t-turn, x, w)
		rotator.solve(cells, x, w, turn, snrs)
	}
	return ctx.Err()
}

// draw fills x and w with a trial's data.
func (s Shard) draw(g random.Generator, trial int, x, w matrix.Dense) {
	key := random.NewKey(s.Seed).Named("oracle").At(s.N).At(trial)
	s.Design.Fill(g, key.Named("X"), x)
	model.Gauss.Fill(g, key.Named("W"), w)
}
