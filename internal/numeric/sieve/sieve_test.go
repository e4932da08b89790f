package sieve

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"phaselab/internal/numeric/isa"
)

func TestEveryKernelFindsTheLowColumnsAndFewOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		n := rapid.IntRange(2, 100).Draw(t, "n")
		between := func(low, high float64) []float64 {
			values := make([]float64, n)
			for j := range values {
				values[j] = min(max(low+(high-low)*(1.2*r.Float64()-0.1), low), high) // often at an end
			}
			return values
		}
		// Where something is cut to fit, the sieve may find more than it must.
		const bound = 3
		cut := rapid.Bool().Draw(t, "cut")
		top, most, factor, limit := 4.0, 1.0*bound, r.Float64(), 4*r.Float64()-2
		if cut {
			top, most, factor, limit = 2, 10*bound, 20*factor, 20*limit
		}
		half, gram, cross, terms := between(0.5, 1.5), between(-1, 1), between(-bound, bound), between(-bound, most)
		i, row := r.IntN(n), r.IntN(n)
		var first []int
		for k, set := range isa.Available() {
			s := New(set)
			s.Reset(n, top, bound)
			s.SetA(i, half, gram)
			s.SetB(row, cross)
			s.SetFactor(factor)
			for j, term := range terms {
				s.SetTerm(j, term)
			}
			found := s.Find(i, row, limit)
			if k == 0 {
				first = found
			} else if !slices.Equal(found, first) {
				t.Fatalf("%s found %v, want %v", set, found, first)
			}
			for j := range n {
				a, b := half[i]+half[j]-gram[j], -cross[j]
				value, has := factor*a+b+terms[j], slices.Contains(found, j)
				if j != i && (value <= limit && !has || !cut && value > limit+0.01 && has || s.FloorA(i, j) > a || s.FloorB(row, j) > b) {
					t.Fatalf("%s, column %d: value %v, limit %v, found %v", set, j, value, limit, has)
				}
			}
		}
	})
}
