package cycles

import "math"

// detourBelow returns the chance that a fresh row (s′, y′) has (y′ − y)·(s′ − s) < limit.
// The left side is what the detour from y through that row to s adds to the cost.
func (f flat) detourBelow(y, s []float64, limit float64) float64 {
	perY, perS := 1/math.Sqrt(1+f.snr), 1/math.Sqrt(f.snr)
	correlation := perY / perS
	law := difference{m: float64(f.m), up: 1 + correlation, down: perY * perY / (1 + correlation)}
	for d := range y {
		u, v := y[d]*perY, s[d]*perS
		law.upShift += (u + v) * (u + v) / 4
		law.downShift += (u - v) * (u - v) / 4
	}
	return law.below(limit * perY * perS)
}

// A difference is the law of ‖a‖² − ‖b‖², for independent normal m-vectors whose entries have the
// variances up/2 and down/2, and whose means have the squared lengths upShift and downShift.
type difference struct{ m, up, down, upShift, downShift float64 }

// below returns the distribution function, by Barndorff-Nielsen's saddlepoint formula.
func (d difference) below(x float64) float64 {
	low, high := -1/d.down, 1/d.up
	t := low / 2 // the tilt of a bad cycle, near which the saddle lies if the chance matters
	var a, b, curvature float64
	for range 200 {
		a, b = 1/(1-d.up*t), 1/(1+d.down*t)
		miss := a*(d.m*d.up/2+d.upShift*a) - b*(d.m*d.down/2+d.downShift*b) - x
		curvature = d.up*a*a*(d.m*d.up/2+2*d.upShift*a) + d.down*b*b*(d.m*d.down/2+2*d.downShift*b)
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
	cumulant := d.m/2*math.Log(a*b) + t*(d.upShift*a-d.downShift*b)
	w := math.Copysign(math.Sqrt(max(0, 2*(t*x-cumulant))), t)
	if math.Abs(w) < 0.02 { // The formula is 0/0 at the mean.
		return normalBelow(w)
	}
	return normalBelow(w + math.Log(t*math.Sqrt(curvature)/w)/w)
}
