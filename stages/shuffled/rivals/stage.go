package rivals

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats/scalar"
)

// rateSeconds is about the time of one ErrorRate.
const rateSeconds = 0.04

// A Point is a number of rows moved, or None, and an snr.
type Point struct {
	Moved int
	SNR   float64
}

// Needed is the stage of the snr that is needed with so many rows moved.
type Needed struct {
	Setting
	Moved      int
	ErrorLevel float64
}

// Run returns the predicted point.
func (n Needed) Run(context.Context) (Point, error) {
	snr, _ := n.Threshold(n.Moved, n.ErrorLevel)
	return Point{n.Moved, snr}, nil
}

// Seconds estimates the stage's time.
func (Needed) Seconds() float64 { return 6 * rateSeconds }

// Allowed is the stage of the most rows that may move at an snr.
type Allowed struct {
	Setting
	SNR, ErrorLevel float64
}

// Run returns the predicted point.
func (a Allowed) Run(context.Context) (Point, error) {
	return Point{a.MaxMoved(a.SNR, a.ErrorLevel), a.SNR}, nil
}

// Seconds estimates the stage's time.
func (Allowed) Seconds() float64 { return 2.5 * rateSeconds }

// Recovery is the stage of the recovery rate at a point.
type Recovery struct {
	Setting
	Point
}

// Run returns the predicted rate to six decimals. The count says nothing about a smaller one.
func (r Recovery) Run(context.Context) (float64, error) {
	return scalar.Round(1-r.ErrorRate(r.Moved, r.SNR), 6), nil
}

// Seconds estimates the stage's time.
func (Recovery) Seconds() float64 { return rateSeconds }

// Transition is the stage of the recovery rate against h, where it falls.
type Transition struct{ Setting }

// A Rate is the predicted recovery rate with so many rows moved.
type Rate struct {
	Moved    int
	Recovery float64
}

// Run takes a point in the transition, and steps both ways from it until the rate is nearly flat.
func (t Transition) Run(_ context.Context, points []Point) ([]Rate, error) {
	const flat = 0.015
	middle, step := points[0], int(math.Sqrt(float64(t.N))/3) // a transition is one or two √n wide
	recovery := func(moved int) float64 { return math.Exp(-t.at(float64(moved), middle.SNR).count(drawingEffort)) }
	var rates []Rate
	for moved, rate := middle.Moved, 0.0; moved >= 2 && rate < 1-flat; moved -= step {
		rate = recovery(moved)
		rates = append(rates, Rate{moved, rate})
	}
	slices.Reverse(rates)
	for moved, rate := middle.Moved+step, 1.0; moved <= t.N && rate > flat; moved += step {
		rate = recovery(moved)
		rates = append(rates, Rate{moved, rate})
	}
	return rates, nil
}

// Seconds estimates the stage's time.
func (Transition) Seconds() float64 { return 5 * rateSeconds }
