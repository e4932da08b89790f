package assign

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

func gaussian(rng *rand.Rand, rows, cols int) matrix.Dense {
	d := matrix.New(rows, cols)
	for k := range d.Data {
		d.Data[k] = rng.NormFloat64()
	}
	return d
}

// noisy returns Y = X + noise and X, at a fraction of the snr that recovery needs.
// At fraction 0 they are unrelated.
func noisy(n, m int, fraction float64) (y, x matrix.Dense) {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y = gaussian(rng, n, m), gaussian(rng, n, m)
	if fraction > 0 {
		snr := fraction * (math.Pow(float64(n), 4/float64(m)) - 1)
		for k := range y.Data {
			y.Data[k] = x.Data[k] + y.Data[k]/math.Sqrt(snr)
		}
	}
	return y, x
}

// blind returns Y YᵀX and X, where Y is X with its first rows shuffled.
func blind(n, p, moved int) (u, x matrix.Dense) {
	rng := rand.New(rand.NewPCG(3, 4))
	x = gaussian(rng, n, p)
	y := matrix.New(n, p)
	copy(y.Data, x.Data)
	for i, from := range rng.Perm(moved) {
		for k := range p {
			y.Set(i, k, x.At(from, k))
		}
	}
	gram, u := matrix.New(p, p), matrix.New(n, p)
	m := matrix.NewMultiplier(isa.Default())
	m.Mul(gram, y.T(), x.N())
	m.Mul(u, y.N(), gram.N())
	return u, x
}

type family struct {
	name    string
	factors func(n int) (u, v matrix.Dense)
}

func families() []family {
	var all []family
	add := func(m int, fractions ...float64) {
		for _, f := range fractions {
			all = append(all, family{fmt.Sprintf("m=%d,snr=%g", m, f),
				func(n int) (u, v matrix.Dense) { return noisy(n, m, f) }})
		}
	}
	add(100, 1, 0.5, 0.2, 0)
	add(20, 1, 0.5, 0.2, 0)
	add(5, 1, 0)
	add(2, 1, 0)
	add(1, 1, 0)
	for _, percent := range []int{50, 90} {
		all = append(all, family{fmt.Sprintf("blind,moved=%d%%", percent),
			func(n int) (u, v matrix.Dense) { return blind(n, 100, n*percent/100) }})
	}
	return all
}

func store(costs Costs) Dense {
	rows, cols := costs.Dims()
	data := make([]float64, rows*cols)
	costs.Rows(0, rows, data)
	return NewDense(rows, cols, data)
}

func benchmarkFamilies(b *testing.B, sizes []int, prepare func(Costs) Costs) {
	for _, n := range sizes {
		for _, f := range families() {
			b.Run(fmt.Sprintf("n=%d/%s", n, f.name), func(b *testing.B) {
				u, v := f.factors(n)
				costs := prepare(NewProduct(isa.Default(), u, v, nil, nil))
				for b.Loop() {
					if _, err := Solve(b.Context(), costs); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkDense times the solver alone.
func BenchmarkDense(b *testing.B) {
	benchmarkFamilies(b, []int{500, 2000, 5000}, func(c Costs) Costs { return store(c) })
}

// BenchmarkProduct includes computing the costs.
func BenchmarkProduct(b *testing.B) {
	benchmarkFamilies(b, []int{500, 2000, 5000, 20000}, func(c Costs) Costs { return c })
}
