// Package estimate holds a number together with its uncertainty.
package estimate

import "math"

// An Estimate is one cell of a result. A Std or SE that does not apply is NaN.
type Estimate struct {
	Value float64
	Std   float64 // spread of the repetitions that Value averages
	SE    float64 // standard error of Value
	// Count is the number of independent repetitions that Value averages, or that would give as sure an SE. It is 0 if that is not known.
	Count int
	// Trials is the number of draws behind Value, where a figure should state it.
	Trials int
	// Band is the 95% interval, where that is not the normal one.
	Band *Interval
	Note string // why Value is not finite, or what else a reader must know
}

// An Interval runs from Low to High.
type Interval struct{ Low, High float64 }

// Z95 is the half-width of a 95% normal interval, in standard errors.
const Z95 = 1.959963984540054

// Interval returns the 95% interval, whose ends are NaN for an estimate without an error.
func (e Estimate) Interval() Interval {
	if e.Band != nil {
		return *e.Band
	}
	return Interval{e.Value - Z95*e.SE, e.Value + Z95*e.SE}
}

// WithoutStd drops the spread of single repetitions, so that a table prints the standard error.
func (e Estimate) WithoutStd() Estimate {
	e.Std = math.NaN()
	return e
}

// WithError returns an estimate with a standard error and no other spread.
func WithError(value, se float64) Estimate { return Estimate{Value: value, Std: math.NaN(), SE: se} }

// Exact returns an estimate without sampling error.
func Exact(value float64) Estimate { return WithError(value, math.NaN()) }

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
	return Estimate{Value: mean, Std: std, SE: std / math.Sqrt(n), Count: len(values)}
}
