package oracle

import (
	"math"
	"slices"

	"phaselab/internal/numeric/cycle"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/sieve"
)

// A rotator makes many trials of one draw. In turn k, row i of S gets the noise of row i + k, counting round
// the end. That is as much a draw of the model as turn 0, and its costs are other entries of the same
// two products. So a turn multiplies nothing, and its time does not grow with m.
type rotator struct {
	ascent
	products
	sieve   *sieve.Sieve
	clearer cycle.Clearer

	owns      matrix.Dense // sᵢ times its own noise, with a column for each turn
	criticals [][][]int    // each turn's critical cycles in the cells so far, which are often critical in the next

	turn           int
	own, potential []float64 // of each row, in this turn
	suspect        []bool    // whether a row has been on a cycle in this turn
}

func newRotator(set isa.Set, n int) *rotator {
	r := &rotator{
		products: newProducts(set, n), sieve: sieve.New(set),
		criticals: make([][][]int, n), potential: make([]float64, n), suspect: make([]bool, n),
	}
	r.ascent.arc = r.arc
	return r
}

// solve sets snrs[k][i] to the critical snr of signal k in turn first + i.
func (r *rotator) solve(cells []cell, x, w matrix.Dense, first int, snrs [][]float64) {
	r.summed = nil
	clear(r.criticals)
	for _, c := range cells {
		r.multiply(c.weights, x, w)
		r.diagonals(&r.owns, first, len(snrs[c.index]))
		r.fillSieve(c.energy())
		for i := range snrs[c.index] {
			r.turn, r.own = first+i, r.owns.Col(i)
			r.search(c)
			snrs[c.index][i] = c.power * r.best * r.best
		}
	}
}

// fillSieve is given the mean of aᵢⱼ. An arc whose a is far above that is never cheap.
func (r *rotator) fillSieve(meanA float64) {
	const farAbove = 2
	r.sieve.Reset(len(r.half), farAbove*meanA, math.Sqrt(2*slices.Max(r.half)*slices.Max(r.noise)))
	for i := range r.half {
		r.sieve.SetA(i, r.half, r.gram.Col(i))
		r.sieve.SetB(i, r.cross.Col(i))
	}
}

// search leaves the turn's largest ratio in r.best. If no cycle is bad at the cell's guess, it tries the next.
func (r *rotator) search(c cell) {
	clear(r.suspect)
	r.critical = nil
	for _, nodes := range r.criticals[r.turn] {
		c.met = max(c.met, r.ratio(nodes))
	}
	for r.climb(&c); r.best < c.guesses[0]; r.climb(&c) {
		c = c.lowered(r.best)
	}
	if r.critical != nil {
		r.criticals[r.turn] = append(r.criticals[r.turn], r.critical)
	}
}

// climb raises t from the cell's guess until no cycle is bad.
func (r *rotator) climb(c *cell) {
	for i, own := range r.own {
		r.potential[i] = c.potential(2*r.half[i], own)
		r.Lower(i, 0)
	}
	r.start(c)
	r.sieve.SetFactor(r.t)
	r.clearer.Clear(r, len(r.own))
}

func (r *rotator) noiseRow(i int) int {
	if row := i + r.turn; row < len(r.own) {
		return row
	}
	return i + r.turn - len(r.own)
}

// arc returns aᵢⱼ and bᵢⱼ. Rows are far apart wherever trials rotate, so a does not cancel.
func (r *rotator) arc(i, j int) (a, b float64) {
	return r.half[i] + r.half[j] - r.gram.At(j, i), r.own[i] - r.cross.At(j, r.noiseRow(i))
}

// Costs implements cycle.Graph. The products lie outside the cache, so the sieve's floors stand in for them,
// except between suspects. If no cycle is bad on floors, none is.
func (r *rotator) Costs(i, j int) (forth, back float64) {
	var a, forthB, backB float64
	if r.suspect[i] && r.suspect[j] {
		a, forthB = r.arc(i, j)
		_, backB = r.arc(j, i)
	} else {
		a, forthB, backB = r.sieve.FloorA(i, j), r.own[i]+r.sieve.FloorB(r.noiseRow(i), j), r.own[j]+r.sieve.FloorB(r.noiseRow(j), i)
	}
	gap, shift := float64(r.t*a), r.potential[i]-r.potential[j]
	return gap + (forthB + shift), gap + (backB - shift)
}

// Heads implements cycle.Stored.
func (r *rotator) Heads(i int, depth float64) []int {
	return r.sieve.Find(i, r.noiseRow(i), -(depth + r.own[i] + r.potential[i]))
}

// Lower implements cycle.Stored. A potential is at most half of the sieve's bound, and no depth is positive.
func (r *rotator) Lower(j int, depth float64) { r.sieve.SetTerm(j, -(depth + r.potential[j])) }

// Raise implements cycle.Stored. A cycle that was bad only on floors is made good by its exact costs.
func (r *rotator) Raise(nodes []int) {
	wasExact := true
	for _, i := range nodes {
		wasExact, r.suspect[i] = wasExact && r.suspect[i], true
	}
	if wasExact || r.ratio(nodes) >= r.t {
		r.pass(nodes)
		r.sieve.SetFactor(r.t)
	}
}
