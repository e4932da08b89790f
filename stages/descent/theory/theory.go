// Package theory evaluates Theorems 1 and 2 of the double-descent paper, which are exact for its
// surrogate design. Σ is diagonal, with the positive entries tau in any order, and n is positive.
package theory

import (
	"math"
	"slices"
)

// A Design is the surrogate design with a given covariance and expected number of rows.
type Design struct {
	// Lambda is the implicit ridge: it solves Σ τ/(τ+λ) = n, and is 0 for n ≥ d.
	Lambda float64

	tau []float64
	n   int
}

// New solves for λ, in a few passes over tau. It keeps tau.
func New(tau []float64, n int) Design {
	s := Design{tau: tau, n: n}
	if n < len(tau) {
		s.Lambda = solve(tau, n)
	}
	return s
}

// solve takes Newton steps on a log scale, and bisects where one would leave the bracket.
func solve(tau []float64, n int) float64 {
	odds := float64(len(tau)-n) / float64(n)
	low, high := slices.Min(tau)*odds, slices.Max(tau)*odds
	lambda := math.Sqrt(low) * math.Sqrt(high)
	for high-low > 1e-15*high {
		gap, slope := excess(tau, n, lambda)
		step := gap / slope
		next := lambda * (1 + step)
		if step > 0 {
			low = lambda
		} else {
			high, next = lambda, lambda/(1-step)
		}
		if math.Abs(step) < 1e-8 { // The error is now about step².
			return next
		}
		if lambda = next; !(low < next && next < high) || math.Abs(step) > 0.9 {
			lambda = math.Sqrt(low) * math.Sqrt(high)
		}
	}
	return lambda
}

// excess returns Σ τ/(τ+λ) − n and its rate of fall in log λ. A term near 1 is split into 1, which
// is counted exactly, and a small remainder: a plain sum loses λ at n = d−1 or in a gap of the spectrum.
func excess(tau []float64, n int, lambda float64) (gap, slope float64) {
	whole := -n
	for _, t := range tau {
		var part float64
		if t > lambda {
			part = lambda / (t + lambda)
			whole, gap = whole+1, gap-part
		} else {
			part = t / (t + lambda)
			gap += part
		}
		slope += float64(part * (1 - part))
	}
	return gap + float64(whole), slope
}

// Variance returns V = E tr((XᵀX)⁺), the MSE for each unit of noise variance.
func (s Design) Variance() float64 {
	surplus := float64(s.n - len(s.tau))
	if surplus < 0 {
		var deficit float64 // 1 − det(ΣR), built up without subtracting from 1 a product near 1
		for _, t := range s.tau {
			deficit += float64((1 - deficit) * (s.Lambda / (t + s.Lambda)))
		}
		return deficit / s.Lambda
	}
	if surplus == 0 {
		return TraceInverse(s.tau)
	}
	return TraceInverse(s.tau) * -math.Expm1(-surplus) / surplus
}

// TraceInverse returns tr Σ⁻¹.
func TraceInverse(tau []float64) float64 {
	var sum float64
	for _, t := range tau {
		sum += 1 / t
	}
	return sum
}

// Bias returns the diagonal of B = λ(Σ+λI)⁻¹ = E[I − X⁺X].
func (s Design) Bias() []float64 {
	b := make([]float64, len(s.tau))
	for i, t := range s.tau {
		b[i] = s.Lambda / (t + s.Lambda)
	}
	return b
}

// A Risk is E‖X⁺y − w*‖² in its two parts.
type Risk struct {
	Bias     float64 // w*ᵀBw*
	Variance float64 // σ²V
}

// MSE returns their sum.
func (r Risk) MSE() float64 { return r.Bias + r.Variance }

// Risk is Theorem 1, for y = Xw + noise of the given variance σ².
func (s Design) Risk(w []float64, noiseVariance float64) Risk {
	r := Risk{Variance: float64(noiseVariance * s.Variance())}
	for i, t := range s.tau {
		r.Bias += float64(w[i] * w[i] * (s.Lambda / (t + s.Lambda)))
	}
	return r
}

// Estimator is Theorem 2: E[X⁺y] = (Σ+λI)⁻¹v, where v = E[y·x] for any response.
func (s Design) Estimator(v []float64) []float64 {
	mean := make([]float64, len(s.tau))
	for i, t := range s.tau {
		mean[i] = v[i] / (t + s.Lambda)
	}
	return mean
}

// Norm returns ‖E[X⁺y]‖ for y = Xw + noise, where v = Σw.
func (s Design) Norm(w []float64) float64 {
	var sum float64
	for i, t := range s.tau {
		mean := w[i] * (t / (t + s.Lambda))
		sum += float64(mean * mean)
	}
	return math.Sqrt(sum)
}

// EvenWeights returns the w* of the paper's figures, whose d entries are all 1/√d.
func EvenWeights(d int) []float64 {
	return slices.Repeat([]float64{1 / math.Sqrt(float64(d))}, d)
}

// GaussianMSE is the exact MSE of i.i.d. Gaussian rows with σ² = ‖w*‖² = 1, from the mean of an inverse
// Wishart matrix. It holds for n > d+1 if tr Σ⁻¹ = d, and for n < d−1 if Σ = I.
func GaussianMSE(n, d int) float64 {
	if n > d {
		return float64(d) / float64(n-d-1)
	}
	return float64(n)/float64(d-n-1) + float64(d-n)/float64(d)
}
