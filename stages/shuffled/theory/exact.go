package theory

import (
	"math"

	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/model"
)

// A Level is a squared singular value of B, over the largest, and the number of columns that have it.
type Level struct{ Power, Columns float64 }

// Levels returns a Level for each entry of the spectrum, and ‖B‖²_F/m on their scale.
func Levels(m int, spectrum model.Spectrum) (levels []Level, meanPower float64) {
	weights, _ := spectrum.Weights(min(m, len(spectrum)))
	levels = make([]Level, len(weights))
	for i, w := range weights {
		levels[i] = Level{Power: w * w, Columns: float64((m - i + len(weights) - 1) / len(weights))}
		meanPower += levels[i].Power * levels[i].Columns / float64(m)
	}
	return levels, meanPower
}

// Remark4 returns n^(4/m) − 1, which ignores the spectrum.
func Remark4(n, m int, _ model.Spectrum) float64 {
	return math.Expm1(4 * math.Log(float64(n)) / float64(m))
}

// Lemma1 solves (11) with the exact expectation (12), where Proposition 1 takes a lower bound on it.
// It is +Inf if n·E exp(−θΞ) exceeds 1 at every θ even without noise.
func Lemma1(n, m int, spectrum model.Spectrum) float64 {
	levels, meanPower := Levels(m, spectrum)
	logN := math.Log(float64(n))
	if decay(levels, 0) <= logN {
		return math.Inf(1)
	}
	logSNR, _ := bisect.Range[float64]{Low: -20, High: 44, Stop: 1e-9}.Search(func(_ int, logSNR float64) bool {
		return decay(levels, meanPower/math.Exp(logSNR)) > logN
	})
	return math.Exp(logSNR)
}

// decay returns the largest −log E exp(−θΞ) at σ² = noise. That is concave in θ, up to where (13) fails.
func decay(levels []Level, noise float64) float64 {
	limit := (1 + math.Sqrt(2+2*noise)) / (1 + 2*noise)
	theta, _ := bisect.Range[float64]{High: limit, Stop: 1e-7 * limit}.Search(func(_ int, theta float64) bool {
		var slope float64
		for _, l := range levels {
			bend := theta * (l.Power + 2*noise)
			slope += l.Columns * l.Power * (1 - bend) / (1 + theta*l.Power*(2-bend))
		}
		return slope <= 0
	})
	return decayAt(levels, noise, theta)
}

// decayAt returns minus the logarithm of (12).
func decayAt(levels []Level, noise, theta float64) float64 {
	var sum float64
	for _, l := range levels {
		sum += l.Columns * math.Log1p(theta*l.Power*(2-theta*(l.Power+2*noise)))
	}
	return sum / 2
}
