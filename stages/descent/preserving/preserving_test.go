package preserving

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"phaselab/pipeline/random"
)

func TestArithmeticMatchesGonum(t *testing.T) {
	dense := func(a square) *mat.Dense { return mat.NewDense(Size, Size, slices.Concat(a[0][:], a[1][:], a[2][:])) }
	rapid.Check(t, func(t *rapid.T) {
		s := random.NewKey(rapid.Uint64().Draw(t, "seed")).Stream()
		a, b := m.noisy(s), n.noisy(s)
		var want mat.Dense
		want.Mul(dense(a), dense(b).T())
		want.Sub(&want, dense(a).T())
		if got := a.timesTransposed(b).plus(-1, a.transposed()).det(); math.Abs(got-mat.Det(&want)) > 1e-8 {
			t.Fatalf("det(ABᵀ − Aᵀ) = %g, want %g", got, mat.Det(&want))
		}
	})
}

// The true means come from expanding each determinant, and owe nothing to the lemmas for the counterexamples.
// M has trace 4, determinant 3, squared entries that sum to 9, principal 2×2 minors that sum to 5,
// and squared 2×2 minors that sum to 19.
func TestMeansMatchExpansions(t *testing.T) {
	for law, c := range map[Law]struct {
		mean      float64
		preserved bool
	}{
		Entries:          {3, true},
		RankOne:          {5, true},
		RankTwo:          {5 + 2, false}, // E s² times N₃₃
		Sum:              {20, true},
		DependentSum:     {10 - 2*8, false}, // each diagonal entry times the variance of the opposite pair
		Product:          {3 * 5, true},
		DependentProduct: {9 + 19 + 2*9 + 6, false},
		PoissonGram:      {64 * 3, true},
		FixedGram:        {4 * 3 * 2 * 3, false},
		PoissonKernel:    {math.Exp(-2) * (1 + 2*4 + 4*5 + 8*3), true},
		FixedKernel:      {2 * 5, false},
	} {
		got, err := MeanDeterminant{Seed: 1, Law: law, Trials: 100_000}.Run(t.Context())
		if err != nil || math.Abs(got.Value-c.mean) > 4*got.SE {
			t.Errorf("%s: mean %g ± %g, want %g (%v)", law, got.Value, got.SE, c.mean, err)
		}
		if (math.Abs(law.Formula()-c.mean) < 1e-9) != c.preserved {
			t.Errorf("%s: formula %g, true mean %g", law, law.Formula(), c.mean)
		}
	}
	if got := FixedRowsFactor(); got != 24./64 {
		t.Errorf("Lemma 8's factor is %g", got)
	}
}
