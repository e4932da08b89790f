package blind

import (
	"slices"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/screen"
	"phaselab/stages/shuffled/model"
)

// leastFloat32 is the least p at which float32 pays. It is tuned by timing, and changes no verdict.
const leastFloat32 = 32

// A cycleTest decides a trial without solving the assignment.
//
// With U = Y(YᵀX) and V = ΠX, the estimator gains gᵢⱼ = uᵢ·vⱼ by giving row i the
// true match of row j. The truth wins when every cycle of the costs
// ½(gᵢᵢ + gⱼⱼ) − gᵢⱼ sums to more than zero.
//
// A roughTest settles nearly every trial in float32. The rest are done in float64.
type cycleTest struct {
	*search
	rough *roughTest // nil if float32 does not pay

	estimate matrix.Dense // YᵀX
	u, v     matrix.Dense
	ones     []float64 // the screen's weights
}

func newCycleTest(set isa.Set, n, p int) *cycleTest {
	t := &cycleTest{
		search: &search{work: linalg.New(set), screen: screen.New(set), order: newSearchOrder(n)},
		ones:   slices.Repeat([]float64{1}, p),
	}
	if t.work.HasMul32() && p >= leastFloat32 {
		t.rough = newRoughTest(t.search, n, p)
	}
	return t
}

func (t *cycleTest) recovers(d model.LazyDraw) bool {
	if t.rough != nil {
		if recovered, sure := t.rough.recovers(d); sure {
			return recovered
		}
	}
	fit(t.work.Multiplier, &t.estimate, &t.u, d.X, d.Y())
	t.v.Resize(d.X.Rows, d.X.Cols)
	model.Shuffle(t.v, d.X, d.Perm)
	copy(t.order.staying, t.load(d.X).AB)
	level := t.load(t.v)
	t.screen.Quantise(screen.Mix{A: 1}, screen.Mix{B: 1})
	t.begin(level, d.Perm, func(int) float64 { return 0 })
	return t.find(t) == nil
}

// load gives the screen U and a second matrix, and returns their one level.
func (t *cycleTest) load(second matrix.Dense) *screen.Level {
	t.screen.Load(t.u, t.ones, second, second.Cols)
	return &t.screen.Levels[0]
}

// Costs implements cycle.Graph. It works from the rows' differences: taken from g,
// the swap of two close rows would cancel to nothing.
func (t *cycleTest) Costs(i, j int) (forth, back float64) {
	var swap, skew float64 // the sum and the difference of the two costs
	ui, uj, vi, vj := t.u.Data[i:], t.u.Data[j:], t.v.Data[i:], t.v.Data[j:]
	for l := range t.u.Cols {
		inU, inV := l*t.u.Stride, l*t.v.Stride
		du, dv := ui[inU]-uj[inU], vi[inV]-vj[inV]
		swap += float64(du * dv)
		skew += float64(uj[inU]*dv) - float64(du*vj[inV])
	}
	return (swap + skew) / 2, (swap - skew) / 2
}
