package covariance

import "math"

// Trials are scaled by the eigenvalues, and the last bit of math.Pow and math.Log depends on the
// processor. These series use only operations that round the same way everywhere.

// log2 sums the series of 2·atanh((m−1)/(m+1)) for the mantissa m of a positive x.
func log2(x float64) float64 {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	z := (m - 1) / (m + 1)
	var sum float64
	for k := 23.0; k > 0; k -= 2 {
		sum = float64(sum*(z*z)) + 1/k
	}
	return float64(exponent) + float64(2/math.Ln2*z*sum)
}

// power returns x^y for a positive x.
func power(x, y float64) float64 {
	exponent := float64(y * log2(x))
	whole := math.Round(exponent)
	z, sum := (exponent-whole)*math.Ln2, 1.0
	for k := 14.0; k > 0; k-- {
		sum = 1 + float64(sum*(z/k))
	}
	return math.Ldexp(sum, int(whole))
}
