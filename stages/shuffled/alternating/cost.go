package alternating

import (
	"math"

	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/curve"
	"phaselab/stages/shuffled/hsearch"
	"phaselab/stages/shuffled/matching"
	"phaselab/stages/shuffled/noisy"
)

// TrialSeconds estimates the time of one trial near the transition, which takes many assignments.
func TrialSeconds(s blind.Setting) float64 { return 20 * matching.TrialSeconds(s) }

// Bytes returns the peak memory of one worker, with whitened copies of the data and their covariances.
func Bytes(s blind.Setting) float64 {
	width := float64(s.P + s.M)
	return matching.Bytes(s) + 64*width*(float64(s.N)+width)
}

func slowdown(s blind.Setting) float64 { return TrialSeconds(s) / s.TrialSeconds() }

// Seconds estimates the shard's time on one core.
func (s Shard) Seconds() float64 { return float64(s.Count) * TrialSeconds(s.Setting) }

// Bytes returns the shard's peak memory.
func (s Shard) Bytes() float64 { return Bytes(s.Setting) }

// Units returns the number of trials.
func (s Shard) Units() int { return s.Count }

// Seconds estimates the search's time on one core.
func (s MovedSearch) Seconds() float64 { return slowdown(s.Setting) * hsearch.Search(s).Seconds() }

// Bytes returns the search's peak memory.
func (s MovedSearch) Bytes() float64 { return Bytes(s.Setting) }

// Seconds estimates the search's time on one core.
func (s NoisySearch) Seconds() float64 { return slowdown(s.Setting) * noisy.Search(s).Seconds() }

// Bytes returns the search's peak memory.
func (s NoisySearch) Bytes() float64 { return Bytes(s.Setting) }

// Seconds estimates the search's time on one core.
func (s CoarseSearch) Seconds() float64 { return math.Log2(float64(s.Steps)) * TrialSeconds(s.Setting) }

// Seconds estimates the time of a typical curve.
func (p Plan) Seconds() float64 { return slowdown(p.Setting) * curve.Plan(p).Seconds() }
