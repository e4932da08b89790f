package iid

import (
	"math"
	"testing"

	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

func TestLawsHaveTheirMoments(t *testing.T) {
	const fourthOfScale = (0.25*0.25 + 1.75*1.75) / 2
	// E a⁴ and E a²b², for two entries of a row.
	for law, fourth := range map[random.Design][2]float64{"": {3, 1}, random.Rademacher: {1, 1}, random.Uniform: {1.8, 1}, Rescaled: {3 * fourthOfScale, fourthOfScale}} {
		z := matrix.New(50_000, 2)
		fillRows(law, random.Default(), random.NewKey(1), z)
		for powers, want := range map[[2]float64]float64{{1, 0}: 0, {1, 1}: 0, {2, 0}: 1, {4, 0}: fourth[0], {2, 2}: fourth[1]} {
			values := make([]float64, z.Rows)
			for i := range values {
				values[i] = math.Pow(z.At(i, 0), powers[0]) * math.Pow(z.At(i, 1), powers[1])
			}
			if got := estimate.Mean(values); math.Abs(got.Value-want) > 4*got.SE {
				t.Errorf("law %q, powers %v: %g ± %g, want %g", law, powers, got.Value, got.SE, want)
			}
		}
	}
}

func TestUnknownLawIsRefused(t *testing.T) {
	if _, err := (Trials{Spectrum: geometric(4, 1), Rows: "cauchy", N: 2, Count: 2}).Run(t.Context()); err == nil {
		t.Error("no error")
	}
}
