package blind

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/cycle"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/screen"
	"phaselab/stages/shuffled/model"
)

// A cycleTest decides a trial without solving the assignment.
//
// With U = Y(YᵀX) and V = ΠX, the estimator gains gᵢⱼ = uᵢ·vⱼ by giving row i the
// true match of row j. The truth wins when every cycle of the costs
// ½(gᵢᵢ + gⱼⱼ) − gᵢⱼ sums to more than zero.
//
// Forming U takes most of the time, so it is first done in float32. If that moves uᵢ by at most
// eᵢ, it moves a cycle's cost, Σ uᵢ·(vᵢ − vⱼ), by at most Σ eᵢ‖vᵢ − vⱼ‖. The truth wins if it does with
// that taken from every arc, and loses if it does with that added. Otherwise U is formed in float64.
// The screen's own bounds take more from every arc, and they alone settle most trials.
type cycleTest struct {
	multiplier *matrix.Multiplier
	screen     *screen.Screen
	finder     cycle.Finder

	estimate matrix.Dense // YᵀX
	u, v     matrix.Dense
	ones     []float64 // the screen's weights
	order    searchOrder

	tryFloat32 bool
	errorBound []float64 // eᵢ
	errorSign  float64   // Costs adds this multiple of an arc's error bound
}

// These are tuned by timing, and change no verdict.
const (
	// reach is the cost up to which arcs are listed, as a share of the mean gᵢᵢ.
	reach = 0.09
	// leastGain is what a run of staying rows must gain to be looked at first, as a share of the same.
	leastGain = 0.1
	// leastFloat32 is the least p and m at which float32 pays.
	leastFloat32 = 32
	// shortRun is how many terms of YᵀX are summed in float32 at a time. Fewer are slower, but bound its error more tightly.
	shortRun = 32
)

// Within these limits float32 neither overflows nor loses more to underflow than the error bound allows.
const minRowSquare, maxNormProduct = 0x1p-20, 0x1p40

func newCycleTest(set isa.Set, n, p, m int) *cycleTest {
	g := &cycleTest{
		multiplier: matrix.NewMultiplier(set), screen: screen.New(set),
		ones: slices.Repeat([]float64{1}, max(p, m)), errorBound: make([]float64, n), order: newSearchOrder(n),
	}
	g.tryFloat32 = g.multiplier.HasMul32() && min(p, m) >= leastFloat32
	return g
}

func (g *cycleTest) recovers(d model.Draw) bool {
	g.v = d.Shuffled
	if g.tryFloat32 {
		if recovered, sure := g.recoversInFloat32(d); sure {
			return recovered
		}
	}
	fit(g.multiplier, &g.estimate, &g.u, d)
	clear(g.errorBound)
	level := g.loadGains(d)
	g.setTerms(level)
	return g.finder.Find(level, g, g.order.groups[:]...) == nil
}

func (g *cycleTest) recoversInFloat32(d model.Draw) (recovered, sure bool) {
	g.multiplier.Mul32(&g.estimate, d.Y.T(), d.X.N(), shortRun)
	g.multiplier.Mul32(&g.u, d.Y.N(), g.estimate.N(), matrix.MaxRun)

	// In Frobenius norms, YᵀX moves by at most its Mul32Error times ‖Y‖‖X‖, and so uᵢ by ‖yᵢ‖ times that. The second
	// product adds its own Mul32Error times ‖yᵢ‖‖YᵀX‖. A hundredth more covers underflow and float64's rounding.
	plain := d.Y.Cols == g.v.Cols && &d.Y.Data[0] == &g.v.Data[0] // Y is V, so one pass measures both
	if !plain {
		copy(g.errorBound, g.load(d.Y, d.Y).AA)
	}
	level, square := g.loadGains(d), 0.0
	if plain {
		copy(g.errorBound, level.BB)
	}
	for l := range g.estimate.Cols {
		square += floats.Dot(g.estimate.Col(l), g.estimate.Col(l))
	}
	norms := math.Sqrt(floats.Sum(g.errorBound) * floats.Sum(level.BB))
	inRange := min(slices.Min(g.errorBound), slices.Min(level.BB)) > minRowSquare && norms < maxNormProduct
	if !inRange {
		return false, false
	}
	share := 1.01 * (float64(matrix.Mul32Error(shortRun)*norms) + float64(matrix.Mul32Error(matrix.MaxRun)*math.Sqrt(square)))
	for i, ySquare := range g.errorBound {
		g.errorBound[i] = share * math.Sqrt(ySquare)
	}

	g.setTerms(level)
	groups := g.order.groups[:]
	nodes := g.finder.FindOnFloors(level, groups...)
	g.errorSign = 1 // in the truth's favour
	if nodes == nil || cycle.Cost(g, nodes) <= 0 {
		return nodes == nil, true
	}
	g.errorSign = -1 // against it
	if g.finder.Find(level, g, groups...) == nil {
		return true, true
	}
	g.errorSign = 1
	return false, g.finder.Find(level, g, groups...) != nil
}

// load gives the screen two matrices, and returns their one level.
func (g *cycleTest) load(a, b matrix.Dense) *screen.Level {
	g.screen.Load(a, g.ones[:a.Cols], b, a.Cols)
	return &g.screen.Levels[0]
}

// loadGains returns the level of U and V, and sorts its rows.
func (g *cycleTest) loadGains(d model.Draw) *screen.Level {
	copy(g.order.staying, g.load(g.u, d.X).AB)
	level := g.load(g.u, g.v)
	g.order.sort(d.Perm, level.AB)
	return level
}

// setTerms readies the level of U and V for a search, allowing for the error bounds.
func (g *cycleTest) setTerms(level *screen.Level) {
	g.screen.Quantise(screen.Mix{A: 1}, screen.Mix{B: 1})
	farthest, total := 2*math.Sqrt(slices.Max(level.BB)), 0.0
	for i, own := range level.AB {
		level.RowTerm[i], level.ColTerm[i] = own/2-float64(farthest*g.errorBound[i]), own/2
		total += own
	}
	level.SetTerms(reach * total / float64(len(level.AB)))
}

// Costs implements cycle.Graph. It works from the rows' differences: taken from g,
// the swap of two close rows would cancel to nothing.
func (g *cycleTest) Costs(i, j int) (forth, back float64) {
	var swap, skew, square float64 // the sum and the difference of the two costs, and ‖vᵢ − vⱼ‖²
	ui, uj, vi, vj := g.u.Data[i:], g.u.Data[j:], g.v.Data[i:], g.v.Data[j:]
	for l := range g.u.Cols {
		inU, inV := l*g.u.Stride, l*g.v.Stride
		du, dv := ui[inU]-uj[inU], vi[inV]-vj[inV]
		swap += float64(du * dv)
		skew += float64(uj[inU]*dv) - float64(du*vj[inV])
		square += float64(dv * dv)
	}
	shift := g.errorSign * math.Sqrt(square)
	return float64((swap+skew)/2) + float64(shift*g.errorBound[i]), float64((swap-skew)/2) + float64(shift*g.errorBound[j])
}
