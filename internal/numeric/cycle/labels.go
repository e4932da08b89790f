package cycle

import "slices"

// A node's label is (depth, −hops), compared in that order. Counting hops makes
// each arc cheaper by an infinitesimal, so that a tie is a negative cycle.
type node struct {
	depth        float64
	hops         int
	parent       int  // the node that last lowered the label, if hops > 0
	queued, deep bool // whether its arcs are still to be followed, and whether it is among a Finder's deep rows
}

// labels are the state of Bellman-Ford.
type labels struct {
	nodes []node
	queue []int // rows whose labels have fallen, oldest first
	round []int // the part of the queue being worked on
	cycle []int
}

// reset gives n nodes the label zero.
func (l *labels) reset(n int) {
	l.nodes = slices.Grow(l.nodes[:0], n)[:n]
	clear(l.nodes)
}

// nextRound empties the queue, and returns what it held.
func (l *labels) nextRound() []int {
	l.round, l.queue = l.queue, l.round[:0]
	return l.round
}

// An outcome is what came of following an arc.
type outcome int

const (
	kept    outcome = iota // the label at its head
	lowered                // that label, and queued the node
	closed                 // a cycle of cost at most zero, which is now in labels.cycle
)

// follow relaxes the arc i→j.
func (l *labels) follow(i, j int, cost float64) outcome {
	from, to := &l.nodes[i], &l.nodes[j]
	depth := from.depth + cost
	switch {
	case depth > to.depth || depth == to.depth && from.hops < to.hops:
		return kept
	case l.closes(i, j):
		return closed
	}
	to.depth, to.hops, to.parent = depth, from.hops+1, i
	if !to.queued {
		to.queued, l.queue = true, append(l.queue, j)
	}
	return lowered
}

// closes reports whether j is an ancestor of i, and if so leaves the path from j to i in l.cycle.
func (l *labels) closes(i, j int) bool {
	k := i
	for k != j && l.nodes[k].hops > 0 {
		k = l.nodes[k].parent
	}
	if k != j {
		return false
	}
	for l.cycle = append(l.cycle[:0], i); i != j; l.cycle = append(l.cycle, i) {
		i = l.nodes[i].parent
	}
	slices.Reverse(l.cycle)
	return true
}

// cost returns the cost of the arc i→j. If that and the arc back are a bad cycle, it leaves them in l.cycle.
func (l *labels) cost(g Graph, i, j int) (forth float64, swapIsBad bool) {
	forth, back := g.Costs(i, j)
	if forth+back <= 0 {
		l.cycle = append(l.cycle[:0], i, j)
		return forth, true
	}
	return forth, false
}
