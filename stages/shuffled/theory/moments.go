package theory

import (
	"math"

	"phaselab/stages/shuffled/model"
)

// Generating returns (12), E exp(−θΞ), for a B with the spectrum's values as they stand.
func Generating(m int, spectrum model.Spectrum, sigma, theta float64) float64 {
	levels := make([]Level, m)
	for l := range levels {
		levels[l] = Level{Power: spectrum.At(l) * spectrum.At(l), Columns: 1}
	}
	return math.Exp(-decayAt(levels, sigma*sigma, theta))
}

// Theorem2 returns (16), the mean and variance of the oracle Ξ, for the same B.
func Theorem2(m int, spectrum model.Spectrum, sigma float64) (mean, variance float64) {
	for l := range m {
		power := spectrum.At(l) * spectrum.At(l)
		mean, variance = mean+power, variance+power*(3*power+2*sigma*sigma)
	}
	return mean, variance
}

// SwapFactor returns the limit of (1 + snr)/n^(4/m) at an error level, for B = I and a fixed m.
// Swaps then decide the trials, and about ½n²·c·(1 + snr)^(−m/2) of them beat the truth.
func SwapFactor(m int, errorLevel float64) float64 {
	half := float64(m) / 2
	above, _ := math.Lgamma(half + 0.5)
	below, _ := math.Lgamma(half + 1)
	c := math.Exp(above-below) / (2 * math.SqrtPi)
	return math.Pow(c/(-2*math.Log1p(-errorLevel)), 1/half)
}
