package screen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

type problem struct {
	a, b             matrix.Dense
	weights          []float64
	u, v             Mix
	rowTerm, colTerm []float64
	depth            []float64
	widths           []int
}

func newProblem(n, m int, entry func() float64) problem {
	p := problem{
		a: matrix.New(n+3, m).Block(1, 0, n, m), b: matrix.New(n, m), weights: slices.Repeat([]float64{1}, m),
		u: Mix{A: 1}, v: Mix{B: 1}, rowTerm: make([]float64, n), colTerm: make([]float64, n),
		depth: make([]float64, n), widths: []int{m},
	}
	for l := range m {
		for i := range n {
			p.a.Set(i, l, entry())
			p.b.Set(i, l, entry())
		}
	}
	return p
}

func (p problem) dot(i, j, width int) (sum float64) {
	for l, w := range p.weights[:width] {
		sum += (p.u.A*w*p.a.At(i, l) + p.u.B*p.b.At(i, l)) * (p.v.A*w*p.a.At(j, l) + p.v.B*p.b.At(j, l))
	}
	return sum
}

func (p problem) value(i, j, width int) float64 {
	return p.rowTerm[i] - (p.dot(i, j, width) - p.colTerm[j])
}

// An outcome is all that one level says.
type outcome struct {
	Scanned []Arc
	Lists   [][]Arc
	Reach   []float64
	Moments []float64
}

func (p problem) screen(s *Screen, rows []int, reach float64) []outcome {
	s.Load(p.a, p.weights, p.b, p.widths...)
	s.Quantise(p.u, p.v)
	return p.search(s, rows, reach)
}

// search lists and scans the rows of a screen that holds the problem's factors.
func (p problem) search(s *Screen, rows []int, reach float64) []outcome {
	for k := range s.Levels {
		copy(s.Levels[k].RowTerm, p.rowTerm)
		copy(s.Levels[k].ColTerm, p.colTerm)
		s.Levels[k].SetTerms(reach)
	}
	outcomes := make([]outcome, len(s.Levels))
	for k := range outcomes {
		l, o := &s.Levels[k], &outcomes[k]
		l.ResetDepths()
		for j, depth := range p.depth {
			l.Lower(j, depth)
		}
		o.Lists, o.Reach, o.Moments = make([][]Arc, len(p.depth)), make([]float64, len(p.depth)), slices.Concat(l.AA, l.AB, l.BB)
		for tile := range slices.Chunk(rows, TileRows) {
			l.List(tile)
			var depths []float64
			for _, i := range tile {
				depths, o.Reach[i] = append(depths, p.depth[i]), l.Reach(i)
				for arc := l.First(i); arc != nil; arc = l.Next(arc) {
					o.Lists[i] = append(o.Lists[i], *arc)
				}
			}
			l.Scan(tile, depths, func(i, j int, floor float64) bool {
				o.Scanned = append(o.Scanned, Arc{From: int32(i), To: int32(j), Floor: floor})
				return true
			})
		}
	}
	return outcomes
}

// check returns the first broken promise of a level.
func (p problem) check(o outcome, rows []int, width int) error {
	scanned := map[[2]int]bool{}
	for _, arc := range o.Scanned {
		i, j := int(arc.From), int(arc.To)
		if scanned[[2]int{i, j}] = true; arc.Floor >= p.value(i, j, width) {
			return fmt.Errorf("the scan puts %v at or above its value", arc)
		}
	}
	for _, i := range rows {
		floors := slices.Repeat([]float64{o.Reach[i]}, p.a.Rows)
		if o.Reach[i] < 0 {
			floors = slices.Repeat([]float64{math.Inf(-1)}, p.a.Rows)
		}
		for _, arc := range o.Lists[i] {
			if floors[arc.To] = arc.Floor; int(arc.From) != i || arc.To == arc.From {
				return fmt.Errorf("row %d lists %v", i, arc)
			}
		}
		for j, floor := range floors {
			switch value := p.value(i, j, width); {
			case i == j:
			case !(floor < value):
				return fmt.Errorf("(%d, %d) has the value %v and the floor %v", i, j, value, floor)
			case value+p.depth[i] <= p.depth[j] && !scanned[[2]int{i, j}]:
				return fmt.Errorf("(%d, %d) was missed", i, j)
			}
		}
	}
	return nil
}

func TestNoPairIsMissedOnAnyKernel(t *testing.T) {
	screens := map[isa.Set]*Screen{} // reused, so that they hold stale words
	for _, set := range isa.Available() {
		screens[set] = New(set)
	}
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		n, m := rapid.OneOf(rapid.IntRange(1, 100), rapid.IntRange(chunkCols-1, chunkCols+40)).Draw(t, "n"), rapid.IntRange(1, 40).Draw(t, "m")
		size := rapid.SampledFrom([]float64{1, 1e-60, 1e60, 0}).Draw(t, "size")
		// Equal entries all round the same way, which attains the bound.
		entry := rapid.SampledFrom([]func() float64{
			r.NormFloat64, func() float64 { return float64(r.IntN(3) - 1) }, func() float64 { return 1 },
		}).Draw(t, "entry")
		p := newProblem(n, m, func() float64 { return size * entry() })
		mixes := rapid.SampledFrom([]Mix{{1, 0}, {0, 1}, {0.3, 1}, {1e7, 1}, {1, -1}})
		p.u, p.v = mixes.Draw(t, "u"), mixes.Draw(t, "v")
		p.weights[r.IntN(m)] = rapid.SampledFrom([]float64{1, 0.5, 0}).Draw(t, "weight")
		p.widths = slices.Compact(slices.Sorted(slices.Values([]int{1 + r.IntN(m), 1 + r.IntN(m), m})))
		// Each row gets a pair right on the boundary, with terms in or far out of range.
		spread := rapid.SampledFrom([]float64{0, 1, 3, 1000}).Draw(t, "spread")
		fall := rapid.SampledFrom([]float64{0, 0.1}).Draw(t, "fall") * math.Abs(p.dot(0, 0, m))
		for j := range n {
			p.colTerm[j], p.depth[j] = spread*p.dot(j, j, m)*r.NormFloat64(), -fall*r.Float64()
		}
		for i := range n {
			width, j := p.widths[r.IntN(len(p.widths))], r.IntN(n)
			for range r.IntN(3) * 10 { // favours a row's cheapest pairs, so that lists are often complete
				if k := r.IntN(n); p.value(i, k, width) < p.value(i, j, width) {
					j = k
				}
			}
			p.rowTerm[i] = p.dot(i, j, width) - p.colTerm[j]
		}
		rows := r.Perm(n)
		if rapid.Bool().Draw(t, "in order") {
			slices.Sort(rows)
		}
		rows = rows[:min(n, 27)]

		want := p.screen(screens[isa.Portable], rows, fall)
		for k, width := range p.widths {
			if err := p.check(want[k], rows, width); err != nil {
				t.Fatalf("width %d: %v", width, err)
			}
		}
		for set, s := range screens {
			if !reflect.DeepEqual(p.screen(s, rows, fall), want) {
				t.Fatalf("%s differs from the portable kernel", set)
			}
		}
	})
}

func TestQuantiseRoundsHalvesToEven(t *testing.T) {
	halves, even := []float64{-3.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 3.5}, []int32{-4, -2, -2, 0, 0, 2, 2, 4}
	src, weights := [4][]float64{halves, halves, halves, halves}, [4]float64{2, -1, 0, -1}
	for _, set := range isa.Available() {
		words, sizes := make([]uint32, len(halves)), make([]int32, len(halves))
		kernelsFor[set].quantise(words, panelCols, sizes, &src, &weights)
		for i, want := range even {
			if low, high := int32(int16(words[i])), int32(words[i])>>16; low != want || high != -want || sizes[i] != 2*max(want, -want) {
				t.Errorf("%s: ±%v became %d and %d, of size %d", set, halves[i], low, high, sizes[i])
			}
		}
	}
}

// The entries are so small that many sums land exactly on their thresholds.
func TestSweepMatchesItsTwinAtTheBars(t *testing.T) {
	const words, panels, stride = 3, 2, 4 * panelCols
	r := rand.New(rand.NewPCG(1, 2))
	small := func(n int) (entries []int32, packed []uint32) {
		for range n {
			low, high := r.Int32N(3)-1, r.Int32N(3)-1
			entries, packed = append(entries, low), append(packed, uint32(low)&0xffff|uint32(high)<<16)
		}
		return entries, packed
	}
	thresholds, tile := small(words * TileRows)
	before, v := small(panels * TileRows * panelCols)
	cols, _ := small(panels * panelCols)
	for _, add := range []bool{false, true} {
		run := func(k kernels) ([]int32, []uint64) {
			sums, hits := slices.Clone(before), make([]uint64, panels*hitWords)
			k.sweep(sums, hits, tile, v, stride, cols, (*[TileRows]int32)(thresholds), add)
			return sums, hits
		}
		wantSums, wantHits := run(kernelsFor[isa.Portable])
		for _, set := range isa.Available() {
			if sums, hits := run(kernelsFor[set]); !slices.Equal(sums, wantSums) || !slices.Equal(hits, wantHits) {
				t.Errorf("%s with add %t differs from the portable kernel", set, add)
			}
		}
	}
}

func TestRowSums(t *testing.T) {
	const n, m = 21, 5
	p := newProblem(n, m, rand.New(rand.NewPCG(1, 2)).NormFloat64)
	p.weights[1] = 0.3
	s := New(isa.Default())
	s.Load(p.a, p.weights, p.b, 2, m)
	for _, l := range s.Levels {
		for i := range n {
			for _, c := range []struct {
				u, v Mix
				got  float64
			}{{Mix{A: 1}, Mix{A: 1}, l.AA[i]}, {Mix{A: 1}, Mix{B: 1}, l.AB[i]}, {Mix{B: 1}, Mix{B: 1}, l.BB[i]}} {
				if p.u, p.v = c.u, c.v; math.Abs(c.got-p.dot(i, i, l.width)) > 1e-12 {
					t.Errorf("width %d, row %d, %v·%v: got %v, want %v", l.width, i, c.u, c.v, c.got, p.dot(i, i, l.width))
				}
			}
		}
	}
}

func TestGap(t *testing.T) {
	const n, m, i, j = 7, 37, 6, 2
	r := rand.New(rand.NewPCG(1, 2))
	p := newProblem(n, m, r.NormFloat64)
	var want [3]float64
	for l := range m {
		p.weights[l] = r.Float64()
		gap := p.weights[l] * (p.a.At(i, l) - p.a.At(j, l))
		want = [3]float64{want[0] + gap*gap, want[1] + gap*p.b.At(i, l), want[2] + gap*p.b.At(j, l)}
		var got, twin [3]float64
		for _, set := range isa.Available() {
			rows := NewRows(set)
			rows.Load(p.a, p.b)
			if got[0], got[1], got[2] = rows.Gap(Pad(p.weights[:l+1]), i, j); set == isa.Portable {
				twin = got
			}
			if got != twin || !floats.EqualApprox(got[:], want[:], 1e-12) {
				t.Errorf("%s, %d columns: got %v, want %v and the bits of %v", set, l+1, got, want, twin)
			}
		}
	}
}

func TestListsAndScansAreClose(t *testing.T) {
	const n, m, term, reach = 200, 50, 15, 1
	r := rand.New(rand.NewPCG(1, 2))
	p := newProblem(n, m, r.NormFloat64)
	for i := range n {
		p.rowTerm[i] = term
	}
	o := p.screen(New(isa.Default()), r.Perm(n), reach)[0]
	arcs := slices.Concat(o.Lists...)
	if len(o.Scanned) == 0 || len(arcs) <= len(o.Scanned) || slices.Min(o.Reach) < 0.99*reach {
		t.Fatalf("%d pairs scanned, %d listed, least reach %v", len(o.Scanned), len(arcs), slices.Min(o.Reach))
	}
	// Rows are shorter than 10, so twice the bound is under 2·√m·10²/2¹⁴ < 0.09.
	for _, arc := range o.Scanned {
		if value := p.value(int(arc.From), int(arc.To), m); value > 0.09 {
			t.Errorf("%v was visited at a value of %v", arc, value)
		}
	}
	for _, arc := range arcs {
		if value := p.value(int(arc.From), int(arc.To), m); value-arc.Floor > 0.09 || arc.Floor > reach {
			t.Errorf("%v was listed at a value of %v", arc, value)
		}
	}
}
