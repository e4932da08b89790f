// Package cycle finds a cycle of cost at most zero in a complete graph whose
// costs are a low-rank product, in O(n) memory beyond the factors.
//
// It is Bellman-Ford from labels of zero. One product lists each row's few cheapest
// arcs, and until a row's label falls by its list's reach no other arc from it can lower
// a label. Most cycles lie within the lists. Only when those lower nothing more are the
// rows that fell further multiplied again, so a search takes little over one product.
package cycle

import (
	"cmp"
	"slices"

	"phaselab/internal/numeric/screen"
)

// A Graph settles what the screen proposes.
type Graph interface {
	// Costs returns the costs of the arcs i→j and j→i, for i ≠ j.
	Costs(i, j int) (forth, back float64)
}

// Cost returns the cost of the cycle through the nodes.
func Cost(g Graph, nodes []int) float64 {
	sum := 0.0
	for k, i := range nodes {
		forth, _ := g.Costs(i, nodes[(k+1)%len(nodes)])
		sum += forth
	}
	return sum
}

// A node's label is (depth, −hops), compared in that order. Counting hops makes
// each arc cheaper by an infinitesimal, so that a tie is a negative cycle.
type node struct {
	depth        float64
	hops         int
	parent       int  // the node that last lowered the label, if hops > 0
	queued, deep bool // whether it is in the Finder's queue or waiting, and among its deep rows
}

// A Finder holds a search's memory, for reuse. The zero value is ready.
type Finder struct {
	level   *screen.Level
	graph   Graph
	search  int32 // marks the arcs whose floors are their present costs
	seen    int   // how many of the level's arcs begin has relaxed
	nodes   []node
	queue   []int // rows whose labels have fallen, oldest first
	round   []int // the part of the queue being worked on
	waiting []int // rows whose labels have fallen before their lists are made
	deep    []int // rows that need more than their lists
	cycle   []int
}

// Bytes returns the memory that a Finder needs for n nodes.
func Bytes(n int) float64 { return 112 * float64(n) }

// Find returns the nodes of a cycle of cost at most zero, in order and until the next call, or
// nil if there is none. The arc i→j must cost at least the level's RowTerm[i] + ColTerm[j] − uᵢ·vⱼ,
// and no less than in any earlier search since its SetTerms.
//
// The groups list every node once, alike for all levels of a screen. A cycle within the first groups
// is found before the next is multiplied, so the nodes likeliest to be on one should come first.
func (f *Finder) Find(level *screen.Level, g Graph, groups ...[]int) []int {
	f.level, f.graph, f.waiting, f.deep = level, g, f.waiting[:0], f.deep[:0]
	f.nodes = slices.Grow(f.nodes[:0], len(level.RowTerm))[:len(level.RowTerm)]
	clear(f.nodes)
	f.search, f.seen = level.ResetDepths(), 0
	for _, group := range groups {
		f.queue, f.waiting = f.waiting, f.queue[:0]
		if !f.begin(group) || !f.settle() {
			return f.cycle
		}
	}
	return nil
}

// FindOnFloors is Find with the screen's floors for costs, which is faster. A result of
// nil still shows that every cycle costs more than zero, but so may one that it returns.
func (f *Finder) FindOnFloors(level *screen.Level, groups ...[]int) []int {
	return f.Find(level, nil, groups...)
}

// begin lists a group's rows and relaxes the new arcs. Like the steps below, it returns false when it meets a cycle.
func (f *Finder) begin(group []int) bool {
	done := 0
	for rows := range slices.Chunk(group, screen.TileRows) {
		if !f.level.List(rows) {
			for _, i := range rows {
				f.checkReach(i)
			}
		}
		for arcs := f.level.Arcs; f.seen < len(arcs); f.seen++ {
			if arc := &arcs[f.seen]; f.mayLower(arc) && !f.relax(arc) {
				return false
			}
		}
		// If most rows need a scan, bad cycles abound, and scanning now will end the search early.
		done += len(rows)
		if len(f.deep) >= screen.TileRows+done/2 && !f.scan() {
			return false
		}
	}
	return true
}

// settle follows the labels that have fallen until none is left.
func (f *Finder) settle() bool {
	for len(f.queue) > 0 || len(f.deep) > 0 {
		if len(f.queue) == 0 && !f.scan() {
			return false
		}
		f.round, f.queue = f.queue, f.round[:0]
		for _, i := range f.round {
			if !f.level.Has(i) {
				f.waiting = append(f.waiting, i)
				continue
			}
			f.nodes[i].queued = false
			f.checkReach(i)
			for arc := f.level.First(i); arc != nil; arc = f.level.Next(arc) {
				if f.mayLower(arc) && !f.relax(arc) {
					return false
				}
			}
		}
	}
	return true
}

// checkReach marks row i for a scan if an arc that is not in its list could lower a label.
func (f *Finder) checkReach(i int) {
	if n := &f.nodes[i]; n.depth+f.level.Reach(i) < 0 && !n.deep {
		n.deep, f.deep = true, append(f.deep, i)
	}
}

// scan relaxes all the arcs of a tile of deep rows. It takes the deepest, which may lower the others again.
func (f *Finder) scan() bool {
	const window = 16 * screen.TileRows // bounds the cost of choosing
	slices.SortFunc(f.deep[max(len(f.deep)-window, 0):], func(i, j int) int { return cmp.Compare(f.nodes[j].depth, f.nodes[i].depth) })
	rest := max(len(f.deep)-screen.TileRows, 0)
	rows := f.deep[rest:]
	f.deep = f.deep[:rest]
	var depths [screen.TileRows]float64
	for r, i := range rows {
		f.nodes[i].deep, depths[r] = false, f.nodes[i].depth
	}
	return f.level.Scan(rows, depths[:len(rows)], func(i, j int, floor float64) bool {
		return f.relax(&screen.Arc{From: int32(i), To: int32(j), Floor: floor})
	})
}

func (f *Finder) mayLower(arc *screen.Arc) bool {
	return f.nodes[arc.From].depth+arc.Floor <= f.nodes[arc.To].depth
}

// relax lowers the label at the arc's head if it can. It keeps the arc's cost as its floor.
func (f *Finder) relax(arc *screen.Arc) bool {
	i, j := int(arc.From), int(arc.To)
	from, to := &f.nodes[i], &f.nodes[j]
	if f.graph != nil && arc.Mark != f.search {
		forth, back := f.graph.Costs(i, j)
		if forth+back <= 0 {
			f.cycle = append(f.cycle[:0], i, j)
			return false
		}
		arc.Floor, arc.Mark = forth, f.search
	}
	switch depth := from.depth + arc.Floor; {
	case depth > to.depth || depth == to.depth && from.hops < to.hops:
	case f.closes(i, j):
		return false
	default:
		to.depth, to.hops, to.parent = depth, from.hops+1, i
		f.level.Lower(j, depth)
		if !to.queued {
			to.queued, f.queue = true, append(f.queue, j)
		}
	}
	return true
}

// closes reports whether j is an ancestor of i, and if so leaves the path from j to i in f.cycle.
func (f *Finder) closes(i, j int) bool {
	k := i
	for k != j && f.nodes[k].hops > 0 {
		k = f.nodes[k].parent
	}
	if k != j {
		return false
	}
	for f.cycle = append(f.cycle[:0], i); i != j; f.cycle = append(f.cycle, i) {
		i = f.nodes[i].parent
	}
	slices.Reverse(f.cycle)
	return true
}
