package oracle

import (
	"cmp"
	"slices"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

// products holds SSᵀ and SWᵀ for one draw, where S is X times the weights.
type products struct {
	gram, cross matrix.Dense // sᵢ·sⱼ and sᵢ·wⱼ
	half, noise []float64    // ½‖sᵢ‖² and ‖wᵢ‖²
	summed      []float64    // the weights of the columns that they hold, or nil for a new draw

	multiplier *matrix.Multiplier
	further    matrix.Dense // the columns of S being added
}

func newProducts(set isa.Set, n int) products {
	return products{
		gram: matrix.New(n, n), cross: matrix.New(n, n), half: make([]float64, n), noise: make([]float64, n),
		multiplier: matrix.NewMultiplier(set),
	}
}

// inProductOrder returns cells so that each adds only its further columns to the one before, wherever its weights allow.
func inProductOrder(signals []signal) []cell {
	cells := cellsOf(signals)
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(slices.Compare(a.weights, b.weights), a.index-b.index) })
	return cells
}

// multiply makes the products those of the weights. They sum their columns in order, so the bits do not depend on the cell before.
func (p *products) multiply(weights []float64, x, w matrix.Dense) {
	done := len(p.summed)
	if done == 0 || done > len(weights) || !slices.Equal(p.summed, weights[:done]) {
		done = 0
		p.gram.Clear()
		p.cross.Clear()
		clear(p.noise)
	}
	n, more := x.Rows, len(weights)-done
	p.further.Resize(n, more)
	for l := range more {
		to, noise := p.further.Col(l), w.Col(done+l)
		for i, entry := range x.Col(done + l) {
			to[i] = weights[done+l] * entry
			p.noise[i] += float64(noise[i] * noise[i])
		}
	}
	p.multiplier.AddMul(p.gram, 1, p.further.N(), p.further.T())
	p.multiplier.AddMul(p.cross, 1, p.further.N(), w.Block(0, done, n, more).T())
	for i := range p.half {
		p.half[i] = p.gram.At(i, i) / 2
	}
	p.summed = weights
}

// diagonals sets entry (i, k) of dst to sᵢ·wⱼ, where j is i + first + k, counting round the end.
// Taken one diagonal at a time, every entry would miss the cache.
func (p *products) diagonals(dst *matrix.Dense, first, count int) {
	n := p.cross.Rows
	dst.Resize(n, count)
	for j := range n {
		column, i := p.cross.Col(j), (j+n-first)%n
		for k := range count {
			dst.Set(i, k, column[i])
			if i--; i < 0 {
				i += n
			}
		}
	}
}
