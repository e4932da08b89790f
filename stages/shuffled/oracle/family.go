package oracle

import (
	"cmp"
	"math"
	"slices"
)

// These are tuned by timing, and change no result.
const (
	// reachShare is the cost up to which arcs are listed, as a share of their scatter.
	reachShare = 0.65
	// maxSpread limits how far the guesses of a family differ: by this many scatters, in an arc's mean cost.
	maxSpread = 1.7
	// lowPull places a family's t between its guesses. A guess below t loosens the bounds more than one above.
	lowPull = 0.35
	// maxCells bounds a family's memory.
	maxCells = 8
	// A screen in int8 pays from so many rows and columns, while √m‖u‖‖v‖, which its slack follows, is at most so many scatters.
	leastByteRows, leastByteColumns, coarsestBytes = 500, 32, 260
	// mostByteColumns follows from coarsestBytes, as that measure is never below m.
	mostByteColumns = coarsestBytes
)

// A cell is one signal of a batch, with what its first guess implies.
type cell struct {
	signal
	index        int     // in the batch
	reach        float64 // of the screen's lists
	met          float64 // a ratio that an earlier search found
	perAA, perAB float64 // see potential
}

func newCell(sig signal, index int) cell {
	t := sig.guesses[0]
	c := cell{signal: sig, index: index, reach: reachShare * sig.scatter(t)}
	if sig.rank < 2 {
		return c
	}
	for _, weight := range sig.weights {
		c.perAB -= weight * weight / (2 + float64(t*weight*t*weight)) / sig.energy()
	}
	c.perAA = c.perAB * t / 2
	return c
}

// potential is added to the arcs that leave row i and taken from those that enter it, so it cancels around
// a cycle. It shares a bad swap's cost evenly between its arcs, which leaves the fewest negative arcs to follow.
// It is given ‖sᵢ‖², and sᵢ times its noise.
func (c *cell) potential(square, withNoise float64) float64 {
	return float64(c.perAA*square) + float64(c.perAB*withNoise)
}

// lowered returns the cell at its next guess, or at a ratio already met if that is higher.
func (c *cell) lowered(met float64) cell {
	sig := c.signal
	sig.guesses = slices.Clone(sig.guesses[1:])
	sig.guesses[0] = max(sig.guesses[0], met)
	next := newCell(sig, c.index)
	next.met = met
	return next
}

// A family is cells that share one product: the weights of each begin the next one's, and their guesses are close.
type family struct {
	cells  []cell
	widths []int
	t      float64 // the 1/σ of the product
}

func newFamily(cells []cell) family {
	f := family{cells: cells}
	for _, c := range cells {
		f.widths = append(f.widths, len(c.weights))
	}
	high, low := cells[0].guesses[0], cells[len(cells)-1].guesses[0]
	f.t = low + float64(lowPull*(high-low))
	return f
}

func cellsOf(signals []signal) []cell {
	cells := make([]cell, len(signals))
	for k, sig := range signals {
		cells[k] = newCell(sig, k)
	}
	return cells
}

// group sorts signals into families.
func group(signals []signal) []family { return groupCells(cellsOf(signals)) }

// groupCells starts from the widest, which gain most by sharing.
func groupCells(cells []cell) []family {
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(len(b.weights), len(a.weights)) })
	var families []family
	for _, c := range cells {
		if k := slices.IndexFunc(families, func(f family) bool { return f.admits(c) }); k >= 0 {
			families[k] = newFamily(slices.Insert(families[k].cells, 0, c))
		} else {
			families = append(families, newFamily([]cell{c}))
		}
	}
	return families
}

// suitsBytes reports whether the family's product is worth rounding to int8, which is twice as fast but lists more arcs.
func (f family) suitsBytes(n int) bool {
	c := f.cells[0]
	m, vSquare := float64(len(c.weights)), c.energy()
	uSquare := float64(f.t*f.t*vSquare) + m
	return len(f.cells) == 1 && c.evenRows && n >= leastByteRows && m >= leastByteColumns &&
		math.Sqrt(m*uSquare*vSquare) <= coarsestBytes*c.scatter(f.t)
}

// admits reports whether c can be the family's narrowest cell.
func (f family) admits(c cell) bool {
	m, widest := len(c.weights), f.cells[len(f.cells)-1]
	t := widest.guesses[0]
	return c.rank > 1 && len(f.cells) < maxCells && m < f.widths[0] && slices.Equal(c.weights, widest.weights[:m]) &&
		(c.guesses[0]-t)*widest.energy() <= maxSpread*widest.scatter(t)
}
