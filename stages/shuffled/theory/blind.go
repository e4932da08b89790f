package theory

import (
	"math"

	"phaselab/stages/shuffled/bisect"
)

// Equation20 returns η₁/η₂, the predicted non-oracle threshold when a share tauH ≥ 1/n of the
// rows has moved. It is 0 where the ratio is negative before the pole, since any snr is then
// predicted to do, and +Inf from the pole on.
func Equation20(n, p int, tauH float64) float64 {
	eta1, eta2 := etas(n, p, tauH)
	if eta2 <= 0 {
		return math.Inf(1)
	}
	return max(0, eta1/eta2)
}

// Pole returns the τₕ at which η₂ = 0. There is exactly one: η₂ falls from
// positive at τₕ = 1/n to negative at 1.
func Pole(n, p int) float64 {
	pole, _ := bisect.Range[float64]{Low: 1 / float64(n), High: 1, Stop: 1e-14}.Search(func(_ int, tauH float64) bool {
		_, eta2 := etas(n, p, tauH)
		return eta2 <= 0
	})
	return pole
}

func etas(n, p int, tauH float64) (eta1, eta2 float64) {
	tauP, logH := float64(p)/float64(n), math.Log(float64(n)*tauH)
	shared := 2 * tauH * tauP * tauP * logH
	eta1 = shared - tauP*(tauP+1)*(1-tauH) + tauP*math.Sqrt(2*(1-tauH)*tauH*logH)
	eta2 = (1-tauH)*(tauP+1)*(tauP+1) - shared
	return eta1, eta2
}
