// Package rare holds what the two counts of rival matchings share: the oracle's, in package
// cycles, and that of the estimator which does not know B, in package rivals.
package rare

import (
	"math"

	"phaselab/stages/shuffled/bisect"
)

// NormalBelow is the standard normal distribution function.
func NormalBelow(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// A Difference is the law of ‖a‖² − ‖b‖², for independent normal M-vectors whose entries have the
// variances Up/2 and Down/2, and whose means have the squared lengths UpShift and DownShift.
type Difference struct{ M, Up, Down, UpShift, DownShift float64 }

// WithCumulants returns the Difference without shifts that has these second, third and fourth cumulants.
func WithCumulants(second, third, fourth float64) Difference {
	skew := 1.5 * third * third / (second * fourth)
	ratio, _ := bisect.Range[float64]{High: 1, Stop: 1e-9}.Search(func(_ int, x float64) bool {
		return (1-x*x*x)*(1-x*x*x) < skew*(1+x*x)*(1+x*x*x*x)
	})
	square := ratio * ratio
	larger := math.Sqrt(fourth / second * (1 + square) / (6 + 6*square*square))
	law := Difference{M: 2 * second / (larger * larger * (1 + square)), Up: larger, Down: larger * ratio}
	if third < 0 {
		law.Up, law.Down = law.Down, law.Up
	}
	return law
}

// Mean returns the law's mean.
func (d Difference) Mean() float64 { return d.M*(d.Up-d.Down)/2 + d.UpShift - d.DownShift }

// Below returns the distribution function, by Barndorff-Nielsen's saddlepoint formula.
func (d Difference) Below(x float64) float64 {
	low, high := -1/d.Down, 1/d.Up
	t := low / 2 // the tilt of a bad cycle, near which the saddle lies if the chance matters
	var a, b, curvature float64
	for range 200 {
		a, b = 1/(1-d.Up*t), 1/(1+d.Down*t)
		miss := a*(d.M*d.Up/2+d.UpShift*a) - b*(d.M*d.Down/2+d.DownShift*b) - x
		curvature = d.Up*a*a*(d.M*d.Up/2+2*d.UpShift*a) + d.Down*b*b*(d.M*d.Down/2+2*d.DownShift*b)
		if miss*miss < 1e-8*curvature {
			break
		}
		if miss > 0 {
			high = t
		} else {
			low = t
		}
		if t -= miss / curvature; t <= low || t >= high {
			t = (low + high) / 2
		}
	}
	cumulant := d.M/2*math.Log(a*b) + t*(d.UpShift*a-d.DownShift*b)
	w := math.Copysign(math.Sqrt(max(0, 2*(t*x-cumulant))), t)
	if math.Abs(w) < 0.02 { // The formula is 0/0 at the mean.
		return NormalBelow(w)
	}
	return NormalBelow(w + math.Log(t*math.Sqrt(curvature)/w)/w)
}
