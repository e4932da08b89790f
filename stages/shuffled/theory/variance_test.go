package theory

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"phaselab/stages/shuffled/model"
)

// The closed form is that of docs/math/moments.md, which is not derived part by part.
func TestPartsAddUpToTheClosedForm(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		size := rapid.IntRange(2, 500)
		b := Blind{N: size.Draw(r, "n"), P: size.Draw(r, "p"), M: size.Draw(r, "m"), Spectrum: model.Spectrum{1, 0.5}, TauH: rapid.Float64Range(0, 1).Draw(r, "tauH")}
		noise := rapid.Float64Range(0, 10).Draw(r, "noise")
		n, t, k, e, s := float64(b.N), float64(b.P)/float64(b.N), 1-b.TauH, 1+noise, noise/float64(b.M)
		mean, printed := b.Theorem3(noise)
		got := b.Variance(noise)
		for i, pair := range [][2]float64{
			{got.Printed, printed},
			{got.Noise, s*(2+6*t)*k*k + s*(2+noise)*(2*t+(2+k)*t*t)},
			{got.Lengths, (k + (2+k)*t*e*e + 6*k*(k+t)*e) / n},
			{got.Ties, (mean*mean + (1-k*k)*t*t*e*e) / n},
		} {
			if math.Abs(pair[0]-pair[1]) > 1e-12*got.Sum() {
				r.Fatalf("term %d is %g, want %g", i, pair[0], pair[1])
			}
		}
	})
}
