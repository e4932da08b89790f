package vector

import "testing"

// (1 + ε)(1 − ε) rounds to 1, so a fused product would leave −ε² where these leave 0.
func TestProductsAreNotFused(t *testing.T) {
	const epsilon = 0x1p-30
	if got := Dot([]float64{-1, 1 + epsilon}, []float64{1, 1 - epsilon}); got != 0 {
		t.Errorf("Dot left %g", got)
	}
	sum := []float64{-1}
	if AddScaled(sum, 1+epsilon, []float64{1 - epsilon}); sum[0] != 0 {
		t.Errorf("AddScaled left %g", sum[0])
	}
}
