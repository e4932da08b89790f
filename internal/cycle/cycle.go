// Package cycle finds the cycles of cost at most zero in a complete graph whose
// costs are a low-rank product, in O(n) memory beyond the factors.
//
// It is Bellman-Ford, which may start from any labels, and it stores no arcs. One
// pass finds a floor under each row. A row with a positive floor takes the lowest
// label at which none of its arcs matters, and few paths then run low enough to
// reach it. The other rows, and any whose label falls later, are scanned for the
// arcs that could lower a label. The whole search usually takes one to two products.
package cycle

import (
	"slices"

	"phaselab/internal/screen"
)

// A Graph settles what the screen proposes.
type Graph interface {
	// Costs returns the costs of the arcs i→j and j→i, for i ≠ j.
	Costs(i, j int) (forth, back float64)
	// Found receives the nodes of a cycle of cost at most zero, in order, and may
	// overwrite them. It returns false to end the search. To go on, it must raise
	// the cost of that cycle, and lower that of no arc.
	Found(cycle []int) bool
}

// A node's label is (depth, −hops), compared in that order. Counting hops makes
// each arc cheaper by an infinitesimal, so that a tie is a negative cycle.
type node struct {
	depth   float64
	hops    int
	parent  int  // the node that last lowered the label, or none
	waiting bool // for its floor or a scan
}

const none = -1

// A Finder holds a search's memory, for reuse. The zero value is ready.
type Finder struct {
	screen           *screen.Screen
	graph            Graph
	rowTerm, colTerm []float64
	nodes            []node
	queue            []int // rows to scan, oldest first
	terms            [screen.TileRows]float64
	cycle            []int
}

// Bytes returns the memory that a Finder needs for n nodes.
func Bytes(n int) float64 { return 96 * float64(n) }

// Search hands cycles of cost at most zero to g. It returns true once none is left,
// or false if g ended the search. The arc i→j must cost at least
// rowTerm[i] + colTerm[j] − uᵢ·vⱼ, with the factors that s has quantised.
// order lists every node once; those likeliest to be on a cycle should come first.
func (f *Finder) Search(s *screen.Screen, rowTerm, colTerm []float64, order []int, g Graph) bool {
	f.screen, f.graph, f.rowTerm, f.colTerm = s, g, rowTerm, colTerm
	f.nodes, f.queue = slices.Grow(f.nodes[:0], len(order))[:len(order)], f.queue[:0]
	for j := range f.nodes {
		f.nodes[j] = node{parent: none, waiting: true}
		s.SetColumn(j, colTerm[j])
	}
	for done := 0; done < len(order) || len(f.queue) > 0; {
		// Scans are cheapest once every floor is known. But if most rows need
		// one, bad cycles abound, and scanning now will end the search early.
		if done < len(order) && len(f.queue) < screen.TileRows+done/2 {
			rows := order[done:min(done+screen.TileRows, len(order))]
			f.sink(rows)
			done += len(rows)
		} else if !f.scan() {
			return false
		}
	}
	return true
}

// take marks rows as seen at their present labels, and returns their terms.
func (f *Finder) take(rows []int) []float64 {
	for r, i := range rows {
		f.nodes[i].waiting = false
		f.terms[r] = f.rowTerm[i] + f.nodes[i].depth
	}
	return f.terms[:len(rows)]
}

// sink lowers each row's label by its floor, or queues the row if that is not positive.
func (f *Finder) sink(rows []int) {
	floors := f.take(rows)
	f.screen.Floors(rows, floors)
	for r, i := range rows {
		if floors[r] > 0 {
			f.label(i, f.nodes[i].depth-floors[r], 0, none)
		} else {
			f.enqueue(i)
		}
	}
}

// scan relaxes the arcs of the rows that have waited longest, and reports whether the search goes on.
func (f *Finder) scan() bool {
	var tile [screen.TileRows]int
	rows := tile[:copy(tile[:], f.queue)]
	f.queue = f.queue[len(rows):]
	return f.screen.Scan(rows, f.take(rows), f.relax)
}

func (f *Finder) label(j int, depth float64, hops, parent int) {
	n := &f.nodes[j]
	n.depth, n.hops, n.parent = depth, hops, parent
	f.screen.SetColumn(j, f.colTerm[j]-depth)
}

func (f *Finder) enqueue(i int) {
	if !f.nodes[i].waiting {
		f.nodes[i].waiting = true
		f.queue = append(f.queue, i)
	}
}

// relax lowers j's label through i if it can, and reports whether the search goes on.
func (f *Finder) relax(i, j int) bool {
	if i == j {
		return true
	}
	from, to := &f.nodes[i], &f.nodes[j]
	for {
		forth, back := f.graph.Costs(i, j)
		depth := from.depth + forth
		switch {
		case depth > to.depth:
			return true
		case forth+back <= 0:
			f.cycle = append(f.cycle[:0], i, j)
		case depth == to.depth && from.hops < to.hops:
			return true
		case !f.closes(i, j):
			f.label(j, depth, from.hops+1, i)
			f.enqueue(j)
			return true
		}
		if !f.graph.Found(f.cycle) {
			return false
		}
		// Costs only rose, so the arcs already scanned still lower no label and the
		// search can go on from here. Only the parents are out of date.
		for k := range f.nodes {
			f.nodes[k].parent = none
		}
	}
}

// closes reports whether j is an ancestor of i, and if so leaves the path from j to i in f.cycle.
func (f *Finder) closes(i, j int) bool {
	f.cycle = f.cycle[:0]
	for k := i; k != none; k = f.nodes[k].parent {
		f.cycle = append(f.cycle, k)
		if k == j {
			slices.Reverse(f.cycle)
			return true
		}
	}
	return false
}
