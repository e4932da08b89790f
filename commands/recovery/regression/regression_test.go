package regression

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/matrix"
)

func columns(values ...[]float64) matrix.Dense {
	a := matrix.New(len(values[0]), len(values))
	for k, column := range values {
		copy(a.Col(k), column)
	}
	return a
}

// The reference values are from R's lm.
func TestFitAgainstReference(t *testing.T) {
	a, b := []float64{1, 2, 3, 4, 5, 6, 7, 9}, []float64{3, 1, 4, 1, 5, 9, 2, 6}
	fit := Sample{
		X: columns(a, floats.ScaleTo(make([]float64, 8), 2, a), b),
		Y: columns([]float64{2, 7, 1, 8, 2, 8, 1, 8}, []float64{2, 7, math.NaN(), 8, 2, 8, 1, 8}),
	}.Fit()
	for name, c := range map[string][2][]float64{
		"coefficients": {fit.Coefficients.Data, {2.8532562, 0.27415979, 0, 0.13000123, 3.8086382, 0.09929296, 0, 0.22087304}},
		"errors":       {fit.StandardErrors.Col(0), {3.008941, 0.61856951, 0, 0.60076521}},
	} {
		if !floats.EqualApprox(c[0], c[1], 1e-6) {
			t.Errorf("%s: %v, want %v", name, c[0], c[1])
		}
	}
}

func TestTooFewRowsGiveAnExactFitWithoutErrors(t *testing.T) {
	fit := Sample{X: columns([]float64{0, 1}, []float64{0, 2}, []float64{4, 0}), Y: columns([]float64{1, 4})}.Fit()
	if !floats.EqualApprox(fit.Coefficients.Data, []float64{2, 1, 0.5, -0.25}, 1e-6) || !math.IsNaN(fit.StandardErrors.At(1, 0)) {
		t.Error(fit)
	}
}

func TestKnownShareUndoesTheFlattening(t *testing.T) {
	const n, draws, share, slope = 200, 300, 0.3, 2
	r := rand.New(rand.NewPCG(1, 1))
	var mean, covered float64
	for range draws {
		x, y := matrix.New(n, 1), matrix.New(n, 1)
		for i := range n {
			x.Data[i] = r.NormFloat64()
		}
		for i := range n {
			source := i
			if r.Float64() < share {
				source = (i + 1 + r.IntN(n-1)) % n
			}
			y.Data[i] = slope*x.Data[source] + r.NormFloat64()
		}
		fit := Sample{X: ExpectedPartners(x, nil, share), Y: y, Uneven: true}.Fit()
		if mean += fit.Coefficients.At(1, 0) / draws; math.Abs(fit.Coefficients.At(1, 0)-slope) < 1.96*fit.StandardErrors.At(1, 0) {
			covered += 1.0 / draws
		}
	}
	if math.Abs(mean-slope) > 0.04 || covered < 0.91 || covered > 0.99 {
		t.Errorf("the mean slope is %v, and the intervals cover %v", mean, covered)
	}
}

func TestGapIsFilledFromItsRow(t *testing.T) {
	a := matrix.New(200, 2)
	for i := range 200 {
		a.Set(i, 0, float64(i))
		a.Set(i, 1, float64(3*i))
	}
	a.Set(20, 1, math.NaN())
	if got := FillGaps(a).At(20, 1); math.Abs(got-60) > 6 {
		t.Errorf("%v, want about 60 and not the mean of 300", got)
	}
}
