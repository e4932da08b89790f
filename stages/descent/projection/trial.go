package projection

import (
	"math"

	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/random"
)

// A column holds what a trial needs of column x of X. With G = (XXᵀ)⁻¹:
type column struct {
	residual  float64 // 1 − xᵀGx, its entry on the diagonal of I − X⁺X
	tracePart float64 // ‖Gx‖²; these sum to tr G
	// control is a control variate: its mean is zero whatever the other columns are.
	control float64
}

// traceWithout returns what tr G would be without the column.
func (c column) traceWithout(trace float64) float64 { return trace + c.tracePart/c.residual }

// residualOf keeps 1 − leverage positive, as it is but for rounding.
func residualOf(leverage float64) float64 { return max(1-leverage, 0x1p-53) }

func (t *trial) draw(key random.Key) {
	t.normal.Normal(key, t.x.Data)
	for j, tau := range t.tau {
		vector.Scale(t.x.Col(j), math.Sqrt(tau))
	}
	t.work.Gram(t.gram, t.x.N())
}

// measure sets the gap of the trial that was drawn, and spoils the draw.
func (t *trial) measure() error {
	switch {
	case t.Full():
		return t.plainBias()
	case t.Plain:
		return t.plainVariance()
	case t.Quantity == Bias:
		return t.conditionalBias()
	}
	return t.conditionalVariance()
}

func (t *trial) plainVariance() error {
	if err := t.work.Cholesky(t.gram); err != nil {
		return err
	}
	t.work.Invert(t.gram)
	t.gap[0] = vector.SquaredNorm(t.gram.Data)/t.v - 1
	return nil
}

// whiten replaces X by L⁻¹X, whose rows are orthonormal, and XXᵀ by its factor L.
func (t *trial) whiten() error {
	err := t.work.Cholesky(t.gram)
	if err == nil {
		t.work.Solve(t.gram, t.x)
	}
	return err
}

func (t *trial) plainBias() error {
	if err := t.whiten(); err != nil {
		return err
	}
	d := len(t.tau)
	t.projector.Resize(d, d)
	t.work.Gram(t.projector, t.x.T())
	gap, scale := t.gap, t.shares
	for j, b := range t.bias {
		scale[j] = 1 / math.Sqrt(b)
	}
	for j, b := range t.bias {
		for i, p := range t.projector.Col(j)[j:] {
			gap[i] = -p * scale[j] * scale[j+i]
		}
		gap[0] += 1/b - 1
		gap = gap[d-j:]
	}
	return nil
}

// conditionalBias replaces each entry of the diagonal by its mean given the other columns.
func (t *trial) conditionalBias() error {
	if err := t.integral.average(t.work, t.columns, t.x, t.gram); err != nil {
		return err
	}
	t.combine()
	for j, b := range t.bias {
		t.gap[j] = t.diagonal[j]/b - 1
	}
	return nil
}

// conditionalVariance rests on E tr((XᵀX)⁺) = Σⱼ E[X⁺X]ⱼⱼ/τⱼ / (d−n−1). Write X = ZΣ^(1/2): the Wishart
// matrix ZZᵀ, which gives the trace its heavy tail, is independent of Z's row space and integrates out.
func (t *trial) conditionalVariance() error {
	if err := t.whiten(); err != nil {
		return err
	}
	for j := range t.columns {
		t.columns[j].residual = residualOf(vector.SquaredNorm(t.x.Col(j)))
	}
	t.work.SolveTransposed(t.gram, t.x)
	for j := range t.columns {
		t.columns[j].tracePart = vector.SquaredNorm(t.x.Col(j))
	}
	// The residual is 1/(1+q), where q has mean τ·traceWithout given the other columns. The tangent
	// there removes most of its noise, and in a sum over columns the rest averages out.
	trace := t.trace()
	for j, c := range t.columns {
		atMean := 1 + float64(t.tau[j]*c.traceWithout(trace))
		t.columns[j].control = (1/c.residual - atMean) / (atMean * atMean)
	}
	t.combine()
	var sum float64
	for j, tau := range t.tau {
		sum += (1 - t.diagonal[j]) / tau
	}
	t.gap[0] = sum/float64(len(t.tau)-t.N-1)/t.v - 1
	return nil
}

func (t *trial) trace() float64 {
	var sum float64
	for _, c := range t.columns {
		sum += c.tracePart
	}
	return sum
}

// combine estimates the diagonal. Residual plus control is near 1/(1 + τ·tr G), so its noise is that
// of tr G, which the sum of the controls measures. Each control is therefore taken back from all the
// entries, in proportion to the slopes of their chords from tr G to 1/λ: that cancels tr G to every
// order. A column's shares use the trace without it, so they add no bias, and nothing is fitted.
func (t *trial) combine() {
	for j, c := range t.columns {
		t.diagonal[j] = c.residual + c.control
	}
	trace := t.trace()
	for _, c := range t.columns {
		without, total := c.traceWithout(trace), 0.0
		for j, tau := range t.tau {
			t.shares[j] = tau * t.bias[j] / (1 + float64(tau*without))
			total += t.shares[j]
		}
		vector.AddScaled(t.diagonal, -c.control/total, t.shares)
	}
}
