package oracle

import (
	"cmp"
	"math"
	"slices"

	"phaselab/internal/numeric/cycle"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/sieve"
)

// A rotator makes many trials of one draw. In turn k, row i of S gets the noise of row i + k, counting round
// the end. That is as much a draw of the model as turn 0, and its costs are other entries of the same
// two products, SSᵀ and SWᵀ. So a turn multiplies nothing, and its time does not grow with m.
type rotator struct {
	ascent
	multiplier *matrix.Multiplier
	sieve      *sieve.Sieve
	clearer    cycle.Clearer

	s           matrix.Dense
	summed      []float64    // the weights of the columns that the products hold
	gram, cross matrix.Dense // sᵢ·sⱼ and sᵢ·wⱼ
	half, noise []float64    // ½‖sᵢ‖² and ‖wᵢ‖²
	owns        matrix.Dense // a column for each turn
	criticals   [][][]int      // each turn's critical cycles, in the cells so far

	turn           int
	own, potential []float64 // of each row in this turn; own is sᵢ times its noise
	suspect        []bool    // whether a row has been on a cycle in this turn
}

func newRotator(set isa.Set, n int) *rotator {
	r := &rotator{
		multiplier: matrix.NewMultiplier(set), sieve: sieve.New(set), gram: matrix.New(n, n), cross: matrix.New(n, n),
		half: make([]float64, n), noise: make([]float64, n), potential: make([]float64, n), suspect: make([]bool, n), criticals: make([][][]int, n),
	}
	r.ascent.arc = r.arc
	return r
}

func rotatorBytes(n, m int) float64 {
	return 8*float64(n)*float64(3*n+3*m+16) + sieve.Bytes(n)
}

// inProductOrder returns cells so that each can add its further columns to the products of the one before, wherever its weights allow.
func inProductOrder(signals []signal) []cell {
	cells := cellsOf(signals)
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(slices.Compare(a.weights, b.weights), a.index-b.index) })
	return cells
}

// solve sets snrs[k][i] to the critical snr of signal k in turn first + i.
func (r *rotator) solve(cells []cell, x, w matrix.Dense, first int, snrs [][]float64) {
	r.summed = nil
	clear(r.criticals)
	for _, c := range cells {
		r.multiply(c.weights, x, w)
		r.fillSieve(c.energy())
		r.gatherOwn(first, len(snrs[c.index]))
		for i := range snrs[c.index] {
			r.turn, r.own = first+i, r.owns.Col(i)
			best := r.search(c)
			snrs[c.index][i] = c.power*best*best
		}
	}
}

// multiply makes the products those of the weights. They sum their columns in order, so the bits do not depend on the cell before.
func (r *rotator) multiply(weights []float64, x, w matrix.Dense) {
	done := len(r.summed)
	if done == 0 || done > len(weights) || !slices.Equal(r.summed, weights[:done]) {
		done = 0
		r.gram.Clear()
		r.cross.Clear()
		clear(r.noise)
	}
	n, more := x.Rows, len(weights)-done
	r.s.Resize(n, more)
	for l := range more {
		to, noise := r.s.Col(l), w.Col(done+l)
		for i, entry := range x.Col(done + l) {
			to[i] = weights[done+l] * entry
			r.noise[i] += float64(noise[i] * noise[i])
		}
	}
	if more > 0 {
		r.multiplier.AddMul(r.gram, 1, r.s.N(), r.s.T())
		r.multiplier.AddMul(r.cross, 1, r.s.N(), w.Block(0, done, n, more).T())
	}
	r.summed = weights
}

// fillSieve is given the mean of aᵢⱼ. An arc whose a is far above that is never cheap.
func (r *rotator) fillSieve(meanA float64) {
	const farAbove = 2
	for i := range r.half {
		r.half[i] = r.gram.At(i, i) / 2
	}
	r.sieve.Reset(len(r.half), farAbove*meanA, math.Sqrt(2*slices.Max(r.half)*slices.Max(r.noise)))
	for i := range r.half {
		r.sieve.SetA(i, r.half, r.gram.Col(i))
		r.sieve.SetB(i, r.cross.Col(i))
	}
}

// gatherOwn takes each turn's diagonal out of SWᵀ. Taken one at a time, every entry would miss the cache.
func (r *rotator) gatherOwn(first, turns int) {
	n := r.cross.Rows
	r.owns.Resize(n, turns)
	for row := range n {
		column, i := r.cross.Col(row), (row+n-first)%n
		for k := range turns {
			r.owns.Set(i, k, column[i])
			if i--; i < 0 {
				i += n
			}
		}
	}
}

// search returns the critical 1/σ of the turn. If no cycle is bad at the cell's guess, it tries the next.
func (r *rotator) search(c cell) float64 {
	clear(r.suspect)
	r.critical = nil
	for _, nodes := range r.criticals[r.turn] {
		c.met = max(c.met, r.ratio(nodes))
	}
	for ; ; c = c.lowered(r.best) {
		for i, own := range r.own {
			r.potential[i] = c.potential(2*r.half[i], own)
			r.Lower(i, 0)
		}
		r.start(&c)
		r.sieve.SetFactor(r.t)
		if r.clearer.Clear(r, len(r.own)); r.best >= c.guesses[0] {
			if r.critical != nil {
				r.criticals[r.turn] = append(r.criticals[r.turn], r.critical)
			}
			return r.best
		}
	}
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
// except between rows that have been on a cycle.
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

// Raise implements cycle.Stored.
func (r *rotator) Raise(nodes []int) {
	known := true
	for _, i := range nodes {
		known, r.suspect[i] = known && r.suspect[i], true
	}
	if known || r.ratio(nodes) >= r.t {
		r.pass(nodes)
	}
	r.sieve.SetFactor(r.t)
}
