package random

import "math"

const (
	oneBits      = 0x3ff0000000000000
	sqrtHalfBits = 0x3fe6a09e667f3bcd
	mantissaMask = 1<<52 - 1
)

// Taylor series in x², highest power first, each good to 1e-13 where it is used.
// Package math's functions differ between platforms in the last bit; these do not.
// The assembly reads the same arrays.
var (
	// -4·atanh(x)/x, for |x| < 0.172.
	logSeries = [8]float64{-4. / 15, -4. / 13, -4. / 11, -4. / 9, -4. / 7, -4. / 5, -4. / 3, -4}
	// sin(x)/x, for |x| < π/2.
	sinSeries = [9]float64{
		1. / 355687428096000, -1. / 1307674368000, 1. / 6227020800, -1. / 39916800,
		1. / 362880, -1. / 5040, 1. / 120, -1. / 6, 1,
	}
	// cos(x), for |x| < π/2.
	cosSeries = [10]float64{
		-1. / 6402373705728000, 1. / 20922789888000, -1. / 87178291200, 1. / 479001600,
		-1. / 3628800, 1. / 40320, -1. / 720, 1. / 24, -1. / 2, 1,
	}
)

// boxMullerGo turns values uniform on (-1, 1) into normal ones, in place.
// Each value is paired with the next of its lane.
func boxMullerGo(values []float64) {
	for ; len(values) > 0; values = values[2*lanes:] {
		for i := range lanes {
			values[i], values[i+lanes] = normalPair(values[i], values[i+lanes])
		}
	}
}

// normalPair takes the radius from |u| and an angle in the right half plane
// from v, which needs no range reduction. The sign of u supplies the other half.
func normalPair(u, v float64) (x, y float64) {
	radius := math.Copysign(math.Sqrt(minusTwoLog(math.Abs(u))), u)
	angle := v * (math.Pi / 2)
	square := angle * angle
	return radius * horner(cosSeries[:], square), radius * (angle * horner(sinSeries[:], square))
}

// minusTwoLog returns -2·ln(u). It writes u as m·2ᵉ with m in [√½, √2), and
// uses ln(m) = 2·atanh((m-1)/(m+1)).
func minusTwoLog(u float64) float64 {
	shifted := math.Float64bits(u) + (oneBits - sqrtHalfBits)
	e := float64(int(shifted>>52) - 1023)
	m := math.Float64frombits(shifted&mantissaMask + sqrtHalfBits)
	x := (m - 1) / (m + 1)
	return float64(x*horner(logSeries[:], x*x)) + float64(e*(-2*math.Ln2))
}

// horner rounds each product. A processor without FMA would take 75 times as long over a fused one.
func horner(series []float64, x float64) float64 {
	sum := series[0]
	for _, c := range series[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}
