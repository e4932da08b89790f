package matrix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"phaselab/internal/numeric/isa"
)

// A problem is the product of a rows×depth and a depth×cols matrix.
type problem struct {
	rows, depth, cols int
	opA, opB          Op
}

func (p problem) String() string {
	letter := map[Op]string{Plain: "N", Transposed: "T"}
	return fmt.Sprintf("%dx%dx%d%s%s", p.rows, p.depth, p.cols, letter[p.opA], letter[p.opB])
}

// fenced returns a random rows×cols operand and all its storage, in which pad
// NaNs lie on every side of it. They are signalling NaNs, so that any
// arithmetic on one changes its bits.
func fenced(r *rand.Rand, rows, cols int, op Op, pad int) (Operand, []float64) {
	if op == Transposed {
		rows, cols = cols, rows
	}
	whole := New(rows+2*pad, cols+2*pad)
	for i := range whole.Data {
		whole.Data[i] = math.Float64frombits(0x7ff0000000000001)
	}
	d := whole.Block(pad, pad, rows, cols)
	for j := range cols {
		for i := range rows {
			d.Set(i, j, r.Float64()-0.5)
		}
	}
	return Operand{d, op}, whole.Data
}

func entry(o Operand, i, j int) float64 {
	if o.Op == Transposed {
		i, j = j, i
	}
	return o.Dense.At(i, j)
}

func naive(c Dense, alpha float64, a, b Operand, depth int, add bool) {
	for j := range c.Cols {
		for i := range c.Rows {
			var sum float64
			if add {
				sum = c.At(i, j)
			}
			for k := range depth {
				sum += float64(alpha * entry(a, i, k) * entry(b, k, j))
			}
			c.Set(i, j, sum)
		}
	}
}

func sameBits(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }

// multipliers has one Multiplier for each set. Reusing them leaves stale values in their scratch.
type multipliers map[isa.Set]*Multiplier

func newMultipliers() multipliers {
	all := multipliers{}
	for _, set := range isa.Available() {
		all[set] = NewMultiplier(set)
	}
	return all
}

// check compares every kernel with the naive loop, bit for bit and fences included.
func (all multipliers) check(t rapid.TB, p problem, pad int, add bool) {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 2))
	a, _ := fenced(r, p.rows, p.depth, p.opA, pad)
	b, _ := fenced(r, p.depth, p.cols, p.opB, pad)
	c, storage := fenced(r, p.rows, p.cols, Plain, pad)
	alpha := 1.0
	if add {
		alpha = -0.7
	}
	before := slices.Clone(storage)
	naive(c.Dense, alpha, a, b, p.depth, add)
	want := slices.Clone(storage)
	for set, m := range all {
		copy(storage, before)
		if add {
			m.AddMul(c.Dense, alpha, a, b)
		} else {
			m.Mul(c.Dense, a, b)
		}
		if !slices.EqualFunc(storage, want, sameBits) {
			t.Fatalf("%s: %v with pad %d and add %t differs from the naive product", set, p, pad, add)
		}
	}
}

func TestKnownProduct(t *testing.T) {
	a := Dense{Rows: 2, Cols: 3, Stride: 2, Data: []float64{1, 4, 2, 5, 3, 6}}
	for set, m := range newMultipliers() {
		c := Dense{Rows: 2, Cols: 2, Stride: 2, Data: slices.Repeat([]float64{math.NaN()}, 4)}
		m.Mul(c, a.N(), a.T())
		m.AddMul(c, 2, a.N(), a.T())
		if want := []float64{42, 96, 96, 231}; !slices.Equal(c.Data, want) {
			t.Errorf("%s: 3·a·aᵀ = %v, want %v", set, c.Data, want)
		}
	}
}

func TestEdgesOfTilesAndBlocks(t *testing.T) {
	var shapes [][3]int
	for rows := range 27 {
		for cols := range 10 {
			shapes = append(shapes, [3]int{rows, 5, cols})
		}
	}
	for depth := range 10 {
		shapes = append(shapes, [3]int{25, depth, 9})
	}
	for off := -1; off <= 1; off++ {
		shapes = append(shapes,
			[3]int{blockRows + off, blockDepth + off, 9},
			[3]int{2*blockRows + off, 6, 17},
			[3]int{29, 2*blockDepth + off, 3})
	}
	all := newMultipliers()
	for _, s := range shapes {
		for variant := range 8 {
			p := problem{s[0], s[1], s[2], variant&1 != 0, variant&2 != 0}
			all.check(t, p, 3, variant&4 != 0)
		}
	}
}

func TestAnyShape(t *testing.T) {
	all, size := newMultipliers(), rapid.IntRange(0, 70)
	rapid.Check(t, func(t *rapid.T) {
		p := problem{
			size.Draw(t, "rows"), size.Draw(t, "depth"), size.Draw(t, "cols"),
			Op(rapid.Bool().Draw(t, "aT")), Op(rapid.Bool().Draw(t, "bT")),
		}
		all.check(t, p, rapid.IntRange(0, 2).Draw(t, "pad"), rapid.Bool().Draw(t, "add"))
	})
}

func TestWrongShapesPanic(t *testing.T) {
	square := New(3, 3)
	short := Dense{Rows: 3, Cols: 3, Stride: 3, Data: make([]float64, 8)}
	overlapping := Dense{Rows: 3, Cols: 3, Stride: 2, Data: make([]float64, 9)}
	for name, cab := range map[string][3]Dense{
		"inner sizes":   {square, New(3, 2), square},
		"rows of c":     {New(2, 3), square, square},
		"columns of c":  {New(3, 2), square, square},
		"short c":       {short, square, square},
		"short a":       {square, short, square},
		"short b":       {square, square, short},
		"narrow stride": {overlapping, square, square},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.HasPrefix(message, "matrix: ") {
					t.Errorf("recovered %s, want a refusal", message)
				}
			}()
			NewMultiplier(isa.Default()).Mul(cab[0], cab[1].N(), cab[2].N())
		})
	}
}

func TestScratchIsBoundedAndReused(t *testing.T) {
	a, b, c := New(700, 600), New(600, 2), New(700, 2)
	for set, m := range newMultipliers() {
		if n := testing.AllocsPerRun(2, func() { m.Mul(c, a.N(), b.N()) }); n != 0 {
			t.Errorf("%s: a repeated product allocates %v times", set, n)
		}
		if bytes := 8 * cap(m.scratch); bytes > 1<<19 {
			t.Errorf("%s: the scratch takes %d bytes", set, bytes)
		}
	}
}

func reportRate(b *testing.B, rows, depth, cols int) {
	b.Helper()
	b.ReportMetric(2*float64(rows*depth*cols)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
}

func BenchmarkMul(b *testing.B) {
	for _, set := range isa.Available() {
		for _, p := range []problem{
			{20, 20, 20, Plain, Plain},
			{50, 50, 50, Plain, Plain},
			{100, 100, 100, Plain, Plain},
			{500, 100, 100, Plain, Plain},
			{100, 500, 100, Transposed, Plain},
			{500, 100, 500, Plain, Transposed},
			{500, 500, 500, Plain, Plain},
			{500, 500, 500, Transposed, Plain},
			{500, 500, 500, Plain, Transposed},
			{512, 512, 512, Plain, Transposed},
			{1400, 1400, 1400, Plain, Transposed},
		} {
			b.Run(fmt.Sprint(set, "/", p), func(b *testing.B) {
				r := rand.New(rand.NewPCG(1, 2))
				left, _ := fenced(r, p.rows, p.depth, p.opA, 0)
				right, _ := fenced(r, p.depth, p.cols, p.opB, 0)
				c, m := New(p.rows, p.cols), NewMultiplier(set)
				for b.Loop() {
					m.Mul(c, left, right)
				}
				reportRate(b, p.rows, p.depth, p.cols)
			})
		}
	}
}
