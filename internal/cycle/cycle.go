// Package cycle finds the cycles of cost at most zero in a complete graph whose
// costs are a low-rank product, in O(n) memory beyond the factors.
//
// It is Bellman-Ford from labels of zero. A row's arcs are never stored: the screen
// lists those that could lower a label, and a row is scanned again only if its own
// label falls. With few negative costs the whole search takes about one product.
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
	waiting bool // for a scan
}

const none = -1

// A Finder holds a search's memory, for reuse. The zero value is ready.
type Finder struct {
	screen  *screen.Screen
	graph   Graph
	colTerm []float64
	nodes   []node
	again   []int // rows whose label fell after their scan, oldest first
	cycle   []int
}

// Bytes returns the memory that a Finder needs for n nodes.
func Bytes(n int) float64 { return 64 * float64(n) }

// Search hands cycles of cost at most zero to g. It returns true once none is left,
// or false if g ended the search. The arc i→j must cost at least
// rowTerm[i] + colTerm[j] − uᵢ·vⱼ, with the factors that s has quantised.
// order lists every node once; those likeliest to be on a cycle should come first.
func (f *Finder) Search(s *screen.Screen, rowTerm, colTerm []float64, order []int, g Graph) bool {
	f.screen, f.graph, f.colTerm = s, g, colTerm
	f.nodes, f.again = slices.Grow(f.nodes[:0], len(order))[:len(order)], f.again[:0]
	for j := range f.nodes {
		f.nodes[j] = node{parent: none, waiting: true}
		s.SetColumn(j, colTerm[j])
	}
	var (
		rows  [screen.TileRows]int
		terms [screen.TileRows]float64
	)
	for len(order) > 0 || len(f.again) > 0 {
		// Repeated rows go first, so that a cycle shows early, but only in full tiles.
		var count int
		if len(f.again) >= len(rows) || len(order) == 0 {
			count = copy(rows[:], f.again)
			f.again = slices.Delete(f.again, 0, count)
		} else {
			count = copy(rows[:], order)
			order = order[count:]
		}
		for r, i := range rows[:count] {
			f.nodes[i].waiting = false
			terms[r] = rowTerm[i] + f.nodes[i].depth
		}
		if !s.Scan(rows[:count], terms[:count], f.relax) {
			return false
		}
	}
	return true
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
			to.depth, to.hops, to.parent = depth, from.hops+1, i
			f.screen.SetColumn(j, f.colTerm[j]-depth)
			if !to.waiting {
				to.waiting = true
				f.again = append(f.again, j)
			}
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
