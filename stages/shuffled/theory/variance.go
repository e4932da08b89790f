package theory

// A Part is one summand of Var Ξ, for Ξ = Ξ₁ + σ(Ξ₂ + Ξ₃) + σ²Ξ₄ as in (21).
// The other covariances are odd in W, and so 0.
type Part int

// The parts, each with its power of σ and, for a covariance, its factor of 2.
const (
	Var1 Part = iota
	Var2
	Var3
	Var4
	Cov14
	Cov23
	partCount
)

// Terms splits a variance, over n², by where it comes from. docs/math/moments.md derives each.
type Terms struct {
	Printed float64 // what Theorem 3 keeps
	Noise   float64 // its ‖BᵀB‖² terms again, with noise in place of signal
	Lengths float64 // from lengths and inner products of rows, which it takes for their means
	Ties    float64 // from the pairs in which j is π(i) or i
}

// Sum returns the whole variance.
func (t Terms) Sum() float64 { return t.Printed + t.Noise + t.Lengths + t.Ties }

// Parts returns every part of Var Ξ at noise = 1/snr, up to a relative error of order 1/min(n, p, m).
func (b Blind) Parts(noise float64) [partCount]Terms {
	n, t, k := float64(b.N), float64(b.P)/float64(b.N), 1-b.TauH
	sigma2, split := noise/float64(b.M), b.TauH*k*t*t
	_, noiseless := b.Theorem3(0)
	return [...]Terms{
		Var1: {Printed: noiseless, Lengths: (k + (2+k)*t + 6*k*(k+t)) / n, Ties: (k*k*(1+2*t) + t*t) / n},
		Var2: {Noise: sigma2 * 2 * t * (1 + t)},
		Var3: {Noise: sigma2 * 2 * (t + k*k + t*t + 2*t*k*k)},
		Var4: {
			Printed: noise * noise * split, Noise: noise * sigma2 * (2*t + (2+k)*t*t),
			Lengths: noise * noise * (2 + k) * t / n, Ties: noise * noise * t * t / n,
		},
		Cov14: {Printed: 2 * noise * split, Lengths: noise * (2*(2+k)*t + 6*k*(k+t)) / n, Ties: 2 * noise * t * (k*k + t) / n},
		Cov23: {Noise: sigma2 * 2 * t * k * (k + t)},
	}
}

// Variance adds up the Parts.
func (b Blind) Variance(noise float64) Terms {
	var sum Terms
	for _, part := range b.Parts(noise) {
		sum = Terms{sum.Printed + part.Printed, sum.Noise + part.Noise, sum.Lengths + part.Lengths, sum.Ties + part.Ties}
	}
	return sum
}

// Lemma7 returns the part Var3 as printed, where τₚ(1 − τₕ)² has twice the weight that Parts gives it.
func (b Blind) Lemma7(noise float64) float64 {
	t, k := float64(b.P)/float64(b.N), 1-b.TauH
	return noise / float64(b.M) * 2 * (t + k*k + t*t + 4*t*k*k)
}

// Lemma7Coefficient returns the weight that τₚ(1 − τₕ)² would need for Var3 to have the given value. In Parts it is 2.
func (b Blind) Lemma7Coefficient(noise, var3 float64) float64 {
	t, k := float64(b.P)/float64(b.N), 1-b.TauH
	return 2 + (var3-b.Parts(noise)[Var3].Sum())/(noise/float64(b.M)*2*t*k*k)
}

// CompletedProp3 is Prop3 with the whole Variance.
func (b Blind) CompletedProp3() float64 {
	return b.solve(func(noise float64) (mean, variance float64) {
		mean, _ = b.Theorem3(noise)
		return mean, b.Variance(noise).Sum()
	})
}
