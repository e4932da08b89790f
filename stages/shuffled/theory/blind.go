package theory

import (
	"math"

	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/model"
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

// A Blind is a non-oracle setting with a diagonal B, scaled to ‖B‖²_F = 1.
type Blind struct {
	N, P, M  int
	Spectrum model.Spectrum
	TauH     float64
}

// Theorem3 returns the printed mean and variance of Ξ, over n and n², at noise = 1/snr.
func (b Blind) Theorem3(noise float64) (mean, variance float64) {
	tauP, kept := float64(b.P)/float64(b.N), 1-b.TauH
	mean = kept * (1 + tauP + tauP*noise)
	fourths := 2*tauP + 3*kept*kept + 6*tauP*kept*kept + (3-b.TauH)*tauP*tauP
	variance = b.TauH*kept*tauP*tauP*(1+noise)*(1+noise) + fourths*Concentration(min(b.P, b.M), b.Spectrum)
	return mean, variance
}

// Prop3 solves 2 log(nτₕ)·Var Ξ = (E Ξ)² for the snr, with every term of Theorem 3.
// It is +Inf if no snr is predicted to do, and 0 if any is.
func (b Blind) Prop3() float64 { return b.solve(b.Theorem3) }

// solve is Proposition 3 for a mean that is linear in the noise and a variance that is quadratic.
func (b Blind) solve(moments func(noise float64) (mean, variance float64)) float64 {
	margin := func(noise float64) float64 {
		mean, variance := moments(noise)
		return mean*mean - 2*math.Log(float64(b.N)*b.TauH)*variance
	}
	// The margin is a quadratic in the noise, so three values give its coefficients.
	constant := margin(0)
	linear, square := (margin(1)-margin(-1))/2, (margin(1)+margin(-1))/2-constant
	if constant <= 0 {
		return math.Inf(1)
	}
	discriminant := linear*linear - 4*square*constant
	if discriminant < 0 {
		return 0
	}
	return max(0, (math.Sqrt(discriminant)-linear)/(2*constant))
}
