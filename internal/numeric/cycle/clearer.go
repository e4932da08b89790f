package cycle

// A Stored graph can go through any one row at little cost, and makes a bad cycle good by raising its costs.
type Stored interface {
	Graph
	// Heads returns at least every j other than i for which depth plus the cost of i→j is at most the depth of j.
	Heads(i int, depth float64) []int
	// Lower sets the depth of j, which starts at 0.
	Lower(j int, depth float64)
	// Raise is given a cycle of cost at most zero. It must raise the cost of that, and lower no arc's.
	// Unless every arc rises, another cycle that costs exactly zero may be missed.
	Raise(nodes []int)
}

// A Clearer holds a search's memory, for reuse. The zero value is ready.
type Clearer struct{ labels }

// Clear raises the costs of a graph of n nodes until every cycle costs more than zero.
// An arc that lowers no label still lowers none once it costs more, so the search never starts again.
func (c *Clearer) Clear(g Stored, n int) {
	c.reset(n)
	for i := range c.nodes {
		if c.nodes[i].depth < 0 {
			continue // Its arcs were followed when its label fell.
		}
		// Following fallen labels at once meets bad cycles early, and each raise leaves fewer arcs to follow.
		for c.followRow(g, i); len(c.queue) > 0; {
			for _, fallen := range c.nextRound() {
				c.followRow(g, fallen)
			}
		}
	}
}

func (c *Clearer) followRow(g Stored, i int) {
	c.nodes[i].queued = false
	for _, j := range g.Heads(i, c.nodes[i].depth) {
		for !c.relax(g, i, j) {
			g.Raise(c.cycle)
			c.forgetPaths()
		}
	}
}

// relax lowers the label of j if it can. It returns false when it meets a cycle.
func (c *Clearer) relax(g Stored, i, j int) bool {
	cost, swapIsBad := c.cost(g, i, j)
	if swapIsBad {
		return false
	}
	result := c.follow(i, j, cost)
	if result == lowered {
		g.Lower(j, c.nodes[j].depth)
	}
	return result != closed
}

// forgetPaths keeps the depths, but not the paths that led to them, which now cost more.
func (c *Clearer) forgetPaths() {
	for i := range c.nodes {
		c.nodes[i].hops = 0
	}
}
