package population

import "math"

// A weight is the inner product of two m-vectors whose coordinates are independent pairs of
// centred Gaussians. Diagonalised, it is up·χ²ₘ − down·χ²ₘ with independent terms.
type weight struct {
	m        int
	up, down float64
}

func innerProduct(m int, variance1, variance2, covariance float64) weight {
	scale := math.Sqrt(variance1 * variance2)
	return weight{m, (scale + covariance) / 2, (scale - covariance) / 2}
}

func (w weight) negated() weight { return weight{w.m, w.down, w.up} }

// truth is Ω = −(x + σw)·x, the cost of a true edge.
func (s Setting) truth() weight { return innerProduct(s.M, 1+1/s.SNR, 1, -1) }

// rival is Ω̂ = −(x + σw)·y, the cost of any other edge.
func (s Setting) rival() weight { return innerProduct(s.M, 1+1/s.SNR, 1, 0) }

// xi is the Ξ = (x + σw)·(x − y) of (10).
func (s Setting) xi() weight { return innerProduct(s.M, 1+1/s.SNR, 2, 1) }

// spacing returns the lattice's step: a sixteenth of Ξ's standard deviation.
func (s Setting) spacing() float64 { return math.Sqrt(float64(s.M)*(3+2/s.SNR)) / 16 }

// negligible is the mass below which a tail is cut. No run makes enough draws to miss it.
const negligible = 1e-18

func (w weight) law(spacing float64) law {
	return chiSquared(w.m, spacing/w.up).plus(chiSquared(w.m, spacing/w.down).negated()).trimmed(negligible)
}

// chiSquared returns the density of χ²ₘ at multiples of spacing, scaled to sum to 1.
// As the density is smooth, this keeps its moments far better than rounding would.
func chiSquared(m int, spacing float64) law {
	// Each mass follows from the last, with a series for the one exponential: math.Exp's bits vary.
	growth, term := 1.0, 1.0
	for k := 1.0; term > negligible; k++ {
		term = term * spacing / (2 * k)
		growth += term
	}
	mass, total := []float64{0, 1}, 1.0
	for i := 1.0; mass[len(mass)-1] > negligible*total; i++ {
		next := mass[len(mass)-1] * power(math.Sqrt((i+1)/i), m-2) / growth
		mass, total = append(mass, next), total+next
	}
	for i := range mass {
		mass[i] /= total
	}
	return law{0, mass}
}
