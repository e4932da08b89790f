package oracle

import (
	"phaselab/internal/numeric/cycle"
	"phaselab/internal/numeric/sieve"
)

// Seconds estimates the shard's time on one core.
func (s Shard) Seconds() float64 {
	if s.Turns == 0 {
		return float64(s.Count) * s.TrialSeconds()
	}
	n := float64(s.N)
	products := n * n * float64(s.M) * 6e-11
	return s.SharedSeconds() + float64(float64(s.Count)/float64(s.Turns)*products)
}

// SharedSeconds is what the shard adds to a batch, whose draws and products it shares.
func (s Shard) SharedSeconds() float64 {
	if s.Turns == 0 {
		return 0.35 * s.Seconds()
	}
	return float64(s.Count) * float64(s.N*s.N) * 1.5e-10
}

// Bytes returns the peak memory of one worker.
func (s Shard) Bytes() float64 {
	if s.Turns == 0 {
		return s.Setting.Bytes()
	}
	return 8*float64(s.N)*float64(2*s.N+3*s.M+s.Turns+16) + sieve.Bytes(s.N) + cycle.Bytes(s.N)
}

// Units returns the number of trials.
func (s Shard) Units() int { return s.Count }
