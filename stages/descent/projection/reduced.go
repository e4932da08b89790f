package projection

import (
	"slices"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/strip"
	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/random"
	"phaselab/stages/descent/theory"
)

// reduced is the variance-reduced estimator. It finds the diagonal of E[I − X⁺X], from which both gaps follow.
//
// The null space of X has the law of the row space of a dual matrix, whose d − n rows have covariance Σ⁻¹.
// So it draws whichever has fewer rows. The dual's B is I − B, and its miss is that of X with the sign changed.
type reduced struct {
	sampler
	quantity Quantity
	tau      []float64
	n        int
	design   theory.Design
	sign     float64 // −1 if the dual is drawn

	// The rest is of the matrix that is drawn.
	integral   *integral
	bias       []float64
	inverseTau []float64 // padded to whole strips
	scaled     []float64 // each control over the sum of its shares
	column     strip.Column
	miss       []float64 // the sum over trials of the diagonal less that of B
}

func newReduced(set isa.Set, tau []float64, n int, quantity Quantity) *reduced {
	d, padded := len(tau), strip.Padded(len(tau))
	r := &reduced{
		quantity: quantity, tau: tau, n: n, design: theory.New(tau, n), sign: 1,
		inverseTau: inverses(tau), scaled: make([]float64, d), miss: make([]float64, d),
	}
	if d-n <= n {
		tau, r.inverseTau, n, r.sign = r.inverseTau, tau, d-n, -1
	}
	drawn := theory.New(tau, n)
	r.sampler, r.bias = newSampler(set, tau, n), drawn.Bias()
	r.integral = newIntegral(r.work, tau, drawn.Lambda)
	r.inverseTau = slices.Concat(r.inverseTau, make([]float64, padded-d))
	return r
}

func inverses(values []float64) []float64 {
	inverted := make([]float64, len(values))
	for i, v := range values {
		inverted[i] = 1 / v
	}
	return inverted
}

// add replaces each entry of the diagonal by its mean given the other columns, and then removes the noise that those share.
//
// A mean is near 1/(1 + τ·tr G), for G = (XXᵀ)⁻¹, so its noise is that of tr G. The sum of the controls, which are the means
// less the entries, measures that. Each control is therefore taken back from all the entries, in proportion to the slopes
// B/(1/τ + tr G) of their chords from tr G to 1/λ: that cancels tr G to every order. A column's shares use the trace
// without it, so they add no bias, and nothing is fitted.
func (r *reduced) add(key random.Key) error {
	r.draw(key)
	q, d := r.integral, len(r.tau)
	if err := q.average(r.work, r.x); err != nil {
		return err
	}
	for top := 0; top < d; top += strip.Height {
		r.work.Fractions(&r.column, (*strip.Column)(q.traces[top:]), r.bias, r.inverseTau)
		for i := top; i < min(top+strip.Height, d); i++ {
			r.scaled[i] = (q.means[i] - q.residuals[i]) / r.column[i-top]
		}
	}
	for top := 0; top < d; top += strip.Height {
		r.work.Fractions(&r.column, (*strip.Column)(r.inverseTau[top:]), r.scaled, q.traces)
		for j := top; j < min(top+strip.Height, d); j++ {
			r.miss[j] += q.means[j] - r.bias[j] - float64(r.bias[j]*r.column[j-top])
		}
	}
	return nil
}

func (r *reduced) takeGap(count float64) []float64 {
	miss := r.miss
	r.miss = make([]float64, len(miss))
	vector.Scale(miss, r.sign/count)
	if r.quantity == Variance {
		return []float64{r.trace(miss)/r.design.Variance() - 1}
	}
	for j, b := range r.design.Bias() {
		miss[j] /= b
	}
	return miss
}

// trace rests on E tr((XᵀX)⁺) = Σⱼ E[X⁺X]ⱼⱼ/τⱼ / (d−n−1). Write X = ZΣ^(1/2): the Wishart
// matrix ZZᵀ, which gives the trace its heavy tail, is independent of Z's row space and integrates out.
func (r *reduced) trace(miss []float64) float64 {
	var sum float64
	for j, tau := range r.tau {
		sum += 1/(tau+r.design.Lambda) - miss[j]/tau
	}
	return sum / float64(len(r.tau)-r.n-1)
}
