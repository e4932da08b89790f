package screen

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

func TestNoPairIsMissedInFloat32(t *testing.T) {
	for _, set := range isa.Available() {
		multiplier, s := matrix.NewMultiplier(set), New(set) // reused, so that it holds stale words
		if !multiplier.HasMul32() {
			continue
		}
		formats := map[bool]int{}
		rapid.Check(t, func(t *rapid.T) {
			r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			n, m, size := 1+r.IntN(70), 1+r.IntN(130), []float64{1, 1e-8, 1e8}[r.IntN(3)]
			// Equal entries attain the bounds on rounding and on the sums, and rare ones those on a single entry.
			entry := []func() float64{
				r.NormFloat64, func() float64 { return 1 }, func() float64 { return -1 }, func() float64 { return float64(2*r.IntN(2) - 1) },
				func() float64 { return float64(r.IntN(30)/29) + 1e-3 }, func() float64 { return 1 / r.NormFloat64() },
			}[r.IntN(6)]
			p := newProblem(n, m, func() float64 { return float64(float32(size * entry())) })
			for i := range n {
				if i%3 == 0 { // a row that meets itself gives the largest product
					for l := range m {
						p.a.Set(i, l, p.b.At(n-1-i, l))
					}
				}
				p.rowTerm[i], p.colTerm[i] = math.Abs(p.dot(i, r.IntN(n), m)), size*size*r.NormFloat64()
				p.depth[i] = -size * size * r.Float64()
			}
			var u, v matrix.Dense32
			multiplier.Narrow(&u, p.a.T())
			multiplier.Narrow(&v, p.b.T())
			s.Load32(&u, &v)
			formats[s.narrow.inBytes]++
			rows := r.Perm(n)
			if err := p.check(p.search(s, rows, size*size)[0], rows, m); err != nil {
				t.Fatalf("%s, bytes %v: %v", set, s.narrow.inBytes, err)
			}
		})
		if _, hasBytes := byteKernelsFor[set]; formats[false] == 0 || hasBytes && formats[true] == 0 {
			t.Errorf("%s: a format was never chosen: %v", set, formats)
		}
	}
}
