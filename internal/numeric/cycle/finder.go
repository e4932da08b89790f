package cycle

import (
	"cmp"
	"slices"

	"phaselab/internal/numeric/screen"
)

// A Finder takes costs that are a low-rank product, in O(n) memory beyond the factors. The zero value is ready.
//
// One product lists each row's few cheapest arcs, and until a row's label falls by its list's reach no other
// arc from it can lower a label. Most cycles lie within the lists. Only when those lower nothing more are the
// rows that fell further multiplied again, so a search takes little over one product.
type Finder struct {
	labels
	level   *screen.Level
	graph   Graph
	search  int32 // marks the arcs whose floors are their present costs
	seen    int   // how many of the level's arcs begin has relaxed
	waiting []int // rows whose labels have fallen before their lists are made
	deep    []int // rows that need more than their lists
}

// Find returns the nodes of a cycle of cost at most zero, in order and until the next call, or
// nil if there is none. The arc i→j must cost at least the level's RowTerm[i] + ColTerm[j] − uᵢ·vⱼ,
// and no less than in any earlier search since its SetTerms.
//
// The groups list every node once, alike for all levels of a screen. A cycle within the first groups
// is found before the next is multiplied, so the nodes likeliest to be on one should come first.
func (f *Finder) Find(level *screen.Level, g Graph, groups ...[]int) []int {
	f.level, f.graph, f.waiting, f.deep = level, g, f.waiting[:0], f.deep[:0]
	f.reset(len(level.RowTerm))
	f.search, f.seen = level.ResetDepths(), 0
	for _, group := range groups {
		f.queue, f.waiting = f.waiting, f.queue[:0]
		if !f.begin(group) || !f.settle() {
			return f.cycle
		}
	}
	return nil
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
		for _, i := range f.nextRound() {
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
	if arc.Mark != f.search {
		cost, swapIsBad := f.cost(f.graph, i, j)
		if swapIsBad {
			return false
		}
		arc.Floor, arc.Mark = cost, f.search
	}
	result := f.follow(i, j, arc.Floor)
	if result == lowered {
		f.level.Lower(j, f.nodes[j].depth)
	}
	return result != closed
}
