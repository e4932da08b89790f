package xi

import (
	"math"
	"testing"

	"phaselab/stages/shuffled/model"
)

// Equation (19) is evaluated as it stands, for each pair of each draw.
func TestPooledMomentsMatchBruteForce(t *testing.T) {
	const noise = 0.7
	b := Blind{Seed: 3, N: 9, P: 4, M: 3, Moved: 5, Spectrum: model.Spectrum{2, 1}, Draws: 3}
	const energy = 1 + 0.25 + 1
	sigma := math.Sqrt(noise * energy / float64(b.M))
	var sum, squares float64
	for trial := range b.Draws {
		d, w := b.source()(trial)
		y := func(i, c int) float64 { return d.Y.At(i, c) + sigma*w.At(i, c) }
		for pair := range b.N * b.N {
			i, j, xi := pair/b.N, pair%b.N, 0.0
			for l := range b.N {
				for c := range b.M {
					for e := range b.P {
						xi += y(i, c) * y(l, c) * d.X.At(l, e) * (d.X.At(d.Perm[i], e) - d.X.At(j, e)) / (energy * float64(b.N))
					}
				}
			}
			sum, squares = sum+xi, squares+xi*xi
		}
	}
	count := float64(b.Draws * b.N * b.N)
	mean, variance := sum/count, squares/count-sum*sum/(count*count)
	draws, err := b.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got, _ := Pool{Noise: noise}.Run(t.Context(), [][]Averages{draws})
	if math.Abs(got.Mean.Value-mean) > 1e-12 || math.Abs(got.Variance.Value-variance) > 1e-12 {
		t.Errorf("mean %v and variance %v, want %v and %v", got.Mean.Value, got.Variance.Value, mean, variance)
	}
}
