package strip

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

// fenced returns random values between NaNs, at an address that no vector is aligned to.
func fenced(rng *rand.Rand, n int) []float64 {
	all := slices.Repeat([]float64{math.NaN()}, n+1+Height)
	for i := range n {
		all[1+i] = rng.Float64() + 0.5
	}
	return all[1 : 1+n]
}

func TestEveryKernelGivesTheBitsOfItsDefinition(t *testing.T) {
	for _, set := range isa.Available() {
		for _, cols := range []int{0, 1, 2, 37} {
			rng, k := rand.New(rand.NewPCG(1, uint64(cols))), For(set)
			s, u, v, w := Strip(fenced(rng, Height*(cols+1))), Part(fenced(rng, Height), 0), fenced(rng, cols), fenced(rng, cols)
			product, recurrence, fractions, roots, updated := *u, *u, *u, *u, slices.Clone(s)
			numerators := Strip(fenced(rng, Height*cols))
			k.OverRoots(&roots, u, s, numerators, v, 2)
			k.Product(&product, s, v)
			k.Recurrence(&recurrence, s, v, w)
			k.Fractions(&fractions, u, v, w)
			k.SubtractOuter(updated, u, v)
			for i := range Height {
				var z float64
				var want [4]float64
				for j := range cols {
					z = s.Col(j)[i] + float64(v[j]*z)
					want[0] += float64(s.Col(j)[i] * v[j])
					want[1] += float64(z * z * w[j])
					want[2] += v[j] / (u[i] + w[j])
					want[3] += numerators.Col(j)[i] / math.Sqrt(v[j]*(2-min(s.Col(j)[i], u[i])))
					s.Col(j)[i] -= float64(u[i] * v[j])
				}
				if got := [4]float64{product[i], recurrence[i], fractions[i], roots[i]}; got != want {
					t.Errorf("%s, %d columns, row %d: got %v, want %v", set, cols, i, got, want)
				}
			}
			if !slices.Equal(updated, s) {
				t.Errorf("%s, %d columns: SubtractOuter differs", set, cols)
			}
		}
	}
}

func TestLoadPadsWithZeros(t *testing.T) {
	var m Matrix
	for _, rows := range []int{2 * Height, Height + 1, 3} {
		const cols = 5
		a := matrix.Dense{Rows: cols, Cols: rows, Stride: cols, Data: fenced(rand.New(rand.NewPCG(1, 1)), rows*cols)}
		m.Load(matrix.NewMultiplier(isa.Default()), a.T())
		for i := range Padded(rows) {
			got, want := make([]float64, cols), make([]float64, cols)
			if m.Strips[i/Height].Row(got, i%Height); i < rows {
				want = a.Col(i)
			}
			if !slices.Equal(got, want) {
				t.Errorf("row %d of %d is %v, want %v", i, rows, got, want)
			}
		}
	}
}
