// Package theory holds the paper's closed-form predictions. Equation numbers are the paper's.
package theory

import (
	"math"
	"slices"

	"phaselab/stages/shuffled/model"
)

// Prop1 solves (14) for the oracle threshold. It is +Inf where (14) has no positive solution.
func Prop1(n, m int, spectrum model.Spectrum) float64 { return oracleThreshold(n, m, spectrum, 2) }

// Prop2 solves (17), the Gaussian approximation, likewise.
func Prop2(n, m int, spectrum model.Spectrum) float64 { return oracleThreshold(n, m, spectrum, 6) }

// oracleThreshold solves snr·(1 − weight·log n·Concentration) = 4 log n/m, the form of both propositions.
func oracleThreshold(n, m int, spectrum model.Spectrum, weight float64) float64 {
	logN := math.Log(float64(n))
	room := 1 - weight*logN*Concentration(m, spectrum)
	if room <= 0 {
		return math.Inf(1)
	}
	return 4 * logN / float64(m) / room
}

// Concentration returns ‖BᵀB‖²/‖B‖⁴ in Frobenius norms, which is 1/m for the identity.
func Concentration(m int, spectrum model.Spectrum) float64 {
	largest := slices.Max(spectrum)
	var squares, fourths float64
	for l := range m {
		v := spectrum.At(l) / largest
		squares += v * v
		fourths += v * v * v * v
	}
	return fourths / (squares * squares)
}
