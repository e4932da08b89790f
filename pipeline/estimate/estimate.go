// Package estimate holds a number together with its uncertainty.
package estimate

import "math"

// An Estimate is one cell of a result. What does not apply is NaN.
type Estimate struct {
	Value float64
	Std   float64 // spread of the repetitions that Value averages
	SE    float64 // standard error of Value
	Note  string  // why Value is not finite, or what else a reader must know
}

// Exact returns an estimate without sampling error.
func Exact(value float64) Estimate { return Estimate{Value: value, Std: math.NaN(), SE: math.NaN()} }

// Without returns an infinite or undefined estimate with its cause.
func Without(value float64, cause string) Estimate {
	e := Exact(value)
	e.Note = cause
	return e
}

// Mean averages independent repetitions. It sums in order and without fused
// operations, so its bits are the same on every platform, unlike gonum's.
func Mean(values []float64) Estimate {
	n := float64(len(values))
	var sum, squares float64
	for _, v := range values {
		sum += v
	}
	mean := sum / n
	for _, v := range values {
		squares += float64((v - mean) * (v - mean))
	}
	std := math.Sqrt(squares / (n - 1))
	return Estimate{Value: mean, Std: std, SE: std / math.Sqrt(n)}
}
