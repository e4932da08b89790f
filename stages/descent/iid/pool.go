package iid

import (
	"context"
	"math"
)

// Split cuts t into stages of about the given work or less. Each keeps its trials, for a Pool.
func (t Trials) Split(seconds float64) []Trials {
	count := max(math.Ceil(t.Seconds()/seconds), math.Ceil(float64(t.Count)/MaxKept))
	parts := make([]Trials, min(int(count), t.Count/2))
	for i := range parts {
		from, to := i*t.Count/len(parts), (i+1)*t.Count/len(parts)
		parts[i] = t
		parts[i].First, parts[i].Count = t.First+from, to-from
	}
	return parts
}

// A Pool is a stage that joins the parts of a Split.
type Pool struct{}

// Run returns the bias, trace and covariance of the whole. It leaves out the norms.
func (Pool) Run(_ context.Context, parts []Result) (Result, error) {
	var biases, traces []float64
	for _, part := range parts {
		biases, traces = append(biases, part.Biases...), append(traces, part.Traces...)
	}
	return summarize(biases, traces), nil
}
