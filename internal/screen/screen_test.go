package screen

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"phaselab/internal/isa"
	"phaselab/internal/matrix"
)

type problem struct {
	a, b             matrix.Dense
	weights          []float64
	u, v             Mix
	rowTerm, colTerm []float64
}

func newProblem(n, m int, entry func() float64) problem {
	p := problem{
		a: matrix.New(n+3, m).Block(1, 0, n, m), b: matrix.New(n, m), weights: slices.Repeat([]float64{1}, m),
		u: Mix{A: 1}, v: Mix{B: 1}, rowTerm: make([]float64, n), colTerm: make([]float64, n),
	}
	for l := range m {
		for i := range n {
			p.a.Set(i, l, entry())
			p.b.Set(i, l, entry())
		}
	}
	return p
}

func (p problem) dot(i, j int) (sum float64) {
	for l, w := range p.weights {
		sum += (p.u.A*w*p.a.At(i, l) + p.u.B*p.b.At(i, l)) * (p.v.A*w*p.a.At(j, l) + p.v.B*p.b.At(j, l))
	}
	return sum
}

func (p problem) list(s *Screen, rows []int) (pairs [][2]int, floors []float64) {
	s.Load(p.a, p.weights, p.b)
	s.Quantise(p.u, p.v)
	for j, term := range p.colTerm {
		s.SetColumn(j, term)
	}
	for tile := range slices.Chunk(rows, TileRows) {
		var terms []float64
		for _, i := range tile {
			terms = append(terms, p.rowTerm[i])
		}
		s.Scan(tile, terms, func(i, j int) bool {
			pairs = append(pairs, [2]int{i, j})
			return true
		})
		s.Floors(tile, terms)
		floors = append(floors, terms...)
	}
	return pairs, floors
}

func TestNoPairIsMissedOnAnyKernel(t *testing.T) {
	screens := map[isa.Set]*Screen{} // reused, so that they hold stale words
	for _, set := range isa.Available() {
		screens[set] = New(set)
	}
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		n, m := rapid.IntRange(1, 100).Draw(t, "n"), rapid.IntRange(1, 40).Draw(t, "m")
		size := rapid.SampledFrom([]float64{1, 1e-60, 1e60, 0}).Draw(t, "size")
		// Equal entries all round the same way, which attains the bound.
		entry := rapid.SampledFrom([]func() float64{
			r.NormFloat64, func() float64 { return float64(r.IntN(3) - 1) }, func() float64 { return 1 },
		}).Draw(t, "entry")
		p := newProblem(n, m, func() float64 { return size * entry() })
		mixes := rapid.SampledFrom([]Mix{{1, 0}, {0, 1}, {0.3, 1}, {1e7, 1}, {1, -1}})
		p.u, p.v = mixes.Draw(t, "u"), mixes.Draw(t, "v")
		p.weights[r.IntN(m)] = rapid.SampledFrom([]float64{1, 0.5, 0}).Draw(t, "weight")
		// Each row gets a pair right on the boundary, with terms in or far out of range.
		spread := rapid.SampledFrom([]float64{0, 1, 3, 1000}).Draw(t, "spread")
		for j := range n {
			p.colTerm[j] = spread * p.dot(j, j) * r.NormFloat64()
		}
		for i := range n {
			j := r.IntN(n)
			p.rowTerm[i] = p.dot(i, j) - p.colTerm[j]
		}
		rows := r.Perm(n)
		if rapid.Bool().Draw(t, "in order") {
			slices.Sort(rows)
		}

		want, wantFloors := p.list(screens[isa.Portable], rows)
		listed := map[[2]int]bool{}
		for _, pair := range want {
			listed[pair] = true
		}
		for r, i := range rows {
			for j := range n {
				cost := p.rowTerm[i] - (p.dot(i, j) - p.colTerm[j])
				if cost <= 0 && !listed[[2]int{i, j}] {
					t.Fatalf("(%d, %d) was missed", i, j)
				}
				if i != j && !(wantFloors[r] < cost) {
					t.Fatalf("(%d, %d) costs %v, with a floor of %v", i, j, cost, wantFloors[r])
				}
			}
		}
		for set, s := range screens {
			twin := screens[isa.Portable]
			if got, floors := p.list(s, rows); !slices.Equal(got, want) || !slices.Equal(floors, wantFloors) ||
				!slices.Equal(slices.Concat(s.AA, s.AB, s.BB), slices.Concat(twin.AA, twin.AB, twin.BB)) {
				t.Fatalf("%s differs from the portable kernel", set)
			}
		}
	})
}

func TestRowSums(t *testing.T) {
	const n, m = 21, 3
	p := newProblem(n, m, rand.New(rand.NewPCG(1, 2)).NormFloat64)
	p.weights[1] = 0.3
	var twin []float64
	for _, set := range isa.Available() {
		s, form := New(set), make([]float64, n)
		s.Load(p.a, p.weights, p.b)
		s.Form(form, func(int) Mix { return Mix{0.7, -3} })
		for i := range n {
			for _, c := range []struct {
				u, v Mix
				got  float64
			}{{Mix{A: 1}, Mix{A: 1}, s.AA[i]}, {Mix{A: 1}, Mix{B: 1}, s.AB[i]}, {Mix{B: 1}, Mix{B: 1}, s.BB[i]}, {Mix{A: 1}, Mix{0.7, -3}, form[i]}} {
				if p.u, p.v = c.u, c.v; math.Abs(c.got-p.dot(i, i)) > 1e-12 {
					t.Errorf("%s, row %d, %v·%v: got %v, want %v", set, i, c.u, c.v, c.got, p.dot(i, i))
				}
			}
		}
		if set == isa.Portable {
			twin = form
		} else if !slices.Equal(form, twin) {
			t.Errorf("%s differs from the portable kernel", set)
		}
	}
}

func TestPairsAndFloorsAreClose(t *testing.T) {
	const n, m, term = 200, 50, 15
	r := rand.New(rand.NewPCG(1, 2))
	p := newProblem(n, m, r.NormFloat64)
	for i := range n {
		p.rowTerm[i] = term
	}
	rows := r.Perm(n)
	pairs, floors := p.list(New(isa.Default()), rows)
	if len(pairs) == 0 {
		t.Fatal("nothing was listed")
	}
	// Rows are shorter than 10, so twice the bound is under 2·√m·10²/2¹⁴ < 0.09.
	for _, pair := range pairs {
		if cost := term - p.dot(pair[0], pair[1]); cost > 0.09 {
			t.Errorf("%v was listed at a cost of %v", pair, cost)
		}
	}
	for r, i := range rows {
		least := math.Inf(1)
		for j := range n {
			if j != i {
				least = min(least, term-p.dot(i, j))
			}
		}
		if least-floors[r] > 0.09 {
			t.Errorf("row %d: floor %v under %v", i, floors[r], least)
		}
	}
}
