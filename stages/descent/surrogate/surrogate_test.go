package surrogate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

// At λ = 1 the columns are chosen with probabilities 3/4 and 1/4, so n = 1.
var designs = []Design{{[]float64{3, 1. / 3}, 1, 1}, {[]float64{3, 1. / 3}, 2, 0}, {[]float64{3, 1. / 3}, 4, 0}, {[]float64{4, 2, 1, 0.5, 0.25}, 4, 0.175}}

func dense(x matrix.Dense) *mat.Dense {
	return mat.DenseCopyOf(mat.NewDense(x.Cols, x.Rows, x.Data[:x.Rows*x.Cols]).T())
}

// features are bounded, and between them see the number of rows, their order, signs, lengths and angles.
func features(x matrix.Dense) []float64 {
	if x.Rows == 0 {
		return []float64{1, 0, 0, 0, 0, 0, 0, 0}
	}
	last := x.Rows - 1
	a, b, c, d := x.At(0, 0), x.At(0, 1), x.At(last, 0), x.At(last, 1)
	return []float64{0, 1 / float64(x.Rows), math.Tanh(a), math.Cos(a / 2), math.Cos(b), math.Cos(d), math.Cos((a*d - b*c) / 2), math.Tanh(a * b * c * d)}
}

// byDefinition draws i.i.d. rows and their weight, with none of the sampler's code.
func byDefinition(design Design, source *rand.Rand) (matrix.Dense, float64) {
	d, k := len(design.Spectrum), design.N
	if design.N < d {
		k = int(distuv.Poisson{Lambda: 1 / design.Lambda, Src: source}.Rand())
	} else if design.N > d {
		k = int(distuv.Poisson{Lambda: float64(design.N - d), Src: source}.Rand())
	}
	x := matrix.New(k, d)
	for i := range x.Data {
		x.Data[i] = source.NormFloat64() * math.Sqrt(design.Spectrum[i/k])
	}
	if design.N < d && k > d || design.N > d && k < d {
		return x, 0
	}
	if k == 0 {
		return x, 1
	}
	var gram mat.SymDense
	if design.N < d {
		gram.SymOuterK(1, dense(x))
	} else {
		gram.SymOuterK(1, dense(x).T())
	}
	return x, mat.Det(&gram)
}

func TestSamplerMatchesWeightedIIDRows(t *testing.T) {
	const trials = 100_000
	// The last design has d = 3, so that a proper subset of two columns can be chosen.
	for _, design := range append(designs[:3:3], Design{[]float64{2, 2, 0.5}, 2, 0.6}) {
		sampler, err := NewSampler(design, random.NewKey(1).Stream())
		if err != nil {
			t.Fatal(err)
		}
		source := rand.New(rand.NewPCG(1, 2))
		sampled, plain, weights := make([][]float64, trials), make([][]float64, trials), make([]float64, trials)
		for i := range trials {
			var x matrix.Dense
			x, weights[i] = byDefinition(design, source)
			sampled[i], plain[i] = features(sampler.Draw()), features(x)
		}
		// If the laws agree, weight × (feature − the sampler's mean) has mean zero.
		values, total := make([]float64, trials), estimate.Mean(weights).Value
		for j := range sampled[0] {
			for i := range values {
				values[i] = sampled[i][j]
			}
			got := estimate.Mean(values)
			for i := range values {
				values[i] = weights[i] / total * (plain[i][j] - got.Value)
			}
			if gap := estimate.Mean(values); math.Abs(gap.Value) > 4*math.Hypot(gap.SE, got.SE)+1e-12 {
				t.Errorf("%v, feature %d: sampled %.4f, weighted %.4f ± %.4f", design, j, got.Value, got.Value+gap.Value, gap.SE)
			}
		}
	}
}

func TestPseudoInverseMatchesGonum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		design := rapid.SampledFrom(designs).Draw(t, "design")
		sampler, _ := NewSampler(design, random.NewKey(rapid.Uint64().Draw(t, "seed")).Stream())
		x, f := sampler.Draw(), fit{work: linalg.New(isa.Default())}
		if err := f.set(x); err != nil {
			t.Fatal(err)
		}
		if x.Rows == 0 {
			return
		}
		identity := mat.NewDiagDense(x.Rows, nil)
		for i := range x.Rows {
			identity.SetDiag(i, 1)
		}
		var want mat.Dense
		if err := want.Solve(dense(x), identity); err != nil || !mat.EqualApprox(dense(f.pinv), &want, 1e-7) {
			t.Fatalf("X⁺ = %v, want %v (%v)", f.pinv, want, err)
		}
	})
}

func near(t *testing.T, name string, got estimate.Estimate, want float64) {
	t.Helper()
	if !(math.Abs(got.Value-want) <= 4*got.SE && got.SE < 0.03*want) {
		t.Errorf("%s = %g ± %g, want %g", name, got.Value, got.SE, want)
	}
}

// Given k rows, the whitened Gram matrix is Wishart with k + 2 degrees of freedom. For Σ = I and k ≤ d,
// that gives E tr (XᵀX)⁺ = k/(d − k + 1); for k ≥ d, E (XᵀX)⁻¹ = Σ⁻¹/(k − d + 1).
func TestSmoothedStatisticsMatchInverseWishart(t *testing.T) {
	run := func(design Design) Means {
		means, err := Sampled{Seed: 1, Design: design, Truth: []float64{1, 1, 1}, Trials: 20_000}.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return means
	}
	// k is binomial, with 3 coins of bias 2/3.
	near(t, "trace", run(Design{[]float64{1, 1, 1}, 2, 0.5}).Trace, (6*1./3+12*2./2+8*3.)/27)
	for n, factor := range map[int]float64{3: 1, 6: (1 - math.Exp(-3)) / 3} {
		spectrum := []float64{4, 1, 0.25}
		for j, got := range run(Design{spectrum, n, 0}).Inverse {
			near(t, fmt.Sprintf("entry %d at n = %d", j, n), got, factor/spectrum[j])
		}
	}
}

func TestWeightedRows(t *testing.T) {
	means, err := Weighted{Seed: 1, N: 4, Trials: 200_000}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	near(t, "rows", means.Rows, 4)
	near(t, "square", means.Square, math.Exp(-2))
	near(t, "Gram", means.Gram, 6)
}

func TestBadDesignsAreRefused(t *testing.T) {
	for _, design := range []Design{{nil, 1, 0}, {[]float64{1, 0}, 2, 0}, {[]float64{math.NaN()}, 1, 0}, {[]float64{1}, 0, 1}, {[]float64{1, 1}, 1, 0}, {[]float64{1}, 2, 1}} {
		if _, err := NewSampler(design, nil); err == nil {
			t.Errorf("%v was accepted", design)
		}
	}
}
