package blind

import (
	"math"
	"slices"

	"phaselab/internal/numeric/cycle"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/screen"
	"phaselab/stages/shuffled/model"
)

// A roughTest is the cycleTest in float32.
//
// If rounding moves uᵢ by at most eᵢ, it moves a cycle's cost, Σ uᵢ·(vᵢ − vⱼ), by at most Σ eᵢ(‖vᵢ‖ + ‖vⱼ‖).
// The truth wins if it does with that taken from every arc, and loses to a cycle that beats it with that added.
// The rows of a cycle that does neither are formed again in float64, which all but removes their eᵢ.
type roughTest struct {
	*search
	fit roughFit

	rows      []roughRow
	vLength   []float64
	errors    []float64 // eᵢ, but for that of the dot products
	errorSign float64   // Costs adds this multiple of an arc's error bound

	refined matrix.Dense32 // holds the rows that were formed again
	used    int            // of its columns
	exact   exactRows
}

type roughRow struct {
	own, err float64 // gᵢᵢ and eᵢ
	slot     int     // its column of refined, or unrefined
}

const (
	unrefined = -1
	// Once one row in refinedShare has been formed again, it is cheaper to form them all.
	refinedShare = 4
	// refinedError is float64's error as a share of float32's, generously.
	refinedError = 0x1p-10
	// shortestU and longestU are the screen's limits on the square of U's longest row.
	shortestU, longestU = 0x1p-80, 0x1p120
)

func newRoughTest(s *search, n, p int) *roughTest {
	t := &roughTest{
		search: s, fit: roughFit{work: s.work},
		rows: make([]roughRow, n), vLength: make([]float64, n), errors: make([]float64, n),
	}
	t.refined.Resize(p, n/refinedShare)
	return t
}

func (t *roughTest) recovers(d model.LazyDraw) (recovered, sure bool) {
	t.fit.form(d)
	level := t.screen.Load32(&t.fit.u, &t.fit.v)
	if !t.measure(level, d.Perm) {
		return false, false
	}
	farthest := 2 * slices.Max(t.vLength)
	t.begin(level, d.Perm, func(i int) float64 { return farthest * t.rows[i].err })
	for t.used = 0; ; {
		t.errorSign = -1
		nodes := t.find(t)
		if nodes == nil || t.beatsTruth(nodes) {
			return nodes == nil, true
		}
		if !t.refine(nodes, d) {
			return false, false
		}
		if t.beatsTruth(nodes) {
			return false, true
		}
	}
}

// measure sets the rows and their bounds, and reports whether those hold.
func (t *roughTest) measure(level *screen.Level, perm []int) bool {
	p, _ := t.fit.v.Dims()
	for i, square := range level.BB {
		t.vLength[i] = matrix.Length32(square, p)
	}
	if longest := slices.Max(level.AA); !(longest > shortestU && longest < longestU && t.fit.bound(t.errors, t.vLength, perm)) {
		return false
	}
	for i := range t.rows {
		t.rows[i] = roughRow{own: level.AB[i], err: t.errors[i] + dotError(level.AA[i], p), slot: unrefined}
		if perm[i] != i {
			t.order.staying[i] = t.work.Dot32(t.fit.u.Col(i), t.fit.x.Col(i))
		}
	}
	return true
}

// dotError is the part of eᵢ that comes from rounding uᵢ and vⱼ and their product, given ‖uᵢ‖².
func dotError(square float64, p int) float64 {
	return float64((matrix.Dot32Error(p) + 2*matrix.Rounding32) * matrix.Length32(square, p))
}

func (t *roughTest) beatsTruth(nodes []int) bool {
	t.errorSign = 1
	return cycle.Cost(t, nodes) <= 0
}

// refine forms a cycle's rows of U in float64. It returns false if that has been done for all of them, or for too many.
func (t *roughTest) refine(nodes []int, d model.LazyDraw) bool {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(i int) bool { return t.rows[i].slot != unrefined })
	if _, room := t.refined.Dims(); len(nodes) == 0 || t.used+len(nodes) > room {
		return false
	}
	for batch := range slices.Chunk(nodes, exactBatch) {
		exact := t.exact.of(t.work.Multiplier, d, batch)
		for k, i := range batch {
			u := t.refined.Col(t.used)
			for l := range u {
				u[l] = float32(exact.At(k, l))
			}
			err := float64(refinedError*t.errors[i]) + dotError(t.work.Dot32(u, u), len(u))
			t.rows[i] = roughRow{own: t.work.Dot32(u, t.fit.v.Col(i)), err: err, slot: t.used}
			t.used++
		}
	}
	return true
}

// Costs implements cycle.Graph. The way back serves only to spot a bad swap, and that has an arc of cost at most zero.
func (t *roughTest) Costs(i, j int) (forth, back float64) {
	if forth = t.cost(i, j); forth > 0 {
		return forth, math.Inf(1)
	}
	return forth, t.cost(j, i)
}

// cost keeps the level's halves of gᵢᵢ and gⱼⱼ, which cancel around a cycle, even if a row has been refined.
func (t *roughTest) cost(i, j int) float64 {
	row, u := &t.rows[i], t.fit.u.Col(i)
	if row.slot != unrefined {
		u = t.refined.Col(row.slot)
	}
	doubt := t.errorSign * row.err * (t.vLength[i] + t.vLength[j])
	return row.own - t.work.Dot32(u, t.fit.v.Col(j)) + (t.level.ColTerm[j] - t.level.ColTerm[i]) + float64(doubt)
}
