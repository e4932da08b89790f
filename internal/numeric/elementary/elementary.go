// Package elementary has logarithms and powers with the same bits on every platform. The last bit of math.Pow,
// math.Exp and math.Log depends on the processor. These series use only operations that round the same way everywhere.
package elementary

import "math"

// Log2 sums the series of 2·atanh((m−1)/(m+1)) for the mantissa m of a positive x.
func Log2(x float64) float64 {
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

// Power returns x^y for a positive x.
func Power(x, y float64) float64 { return exp2(float64(y * Log2(x))) }

// Exp returns e^x, for x under 10⁹ in size.
func Exp(x float64) float64 { return exp2(float64(x * math.Log2E)) }

func exp2(exponent float64) float64 {
	whole := math.Round(exponent)
	z, sum := (exponent-whole)*math.Ln2, 1.0
	for k := 14.0; k > 0; k-- {
		sum = 1 + float64(sum*(z/k))
	}
	return math.Ldexp(sum, int(whole))
}
