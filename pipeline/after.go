package pipeline

import "cmp"

// After calls then once all the nodes are done, whether from the cache or by running. It may add more stages.
func (g *Graph) After(nodes []Handle, then func()) {
	g.await(&node{advance: func() error {
		then()
		return g.err
	}}, untyped(nodes)...)
}

// Rounds calls next each time that a round of nodes is done, for the next round. The handle that
// it returns is done once next gives none, and stands for the last node of the last round.
func (g *Graph) Rounds(first []Handle, next func() ([]Handle, error)) Handle {
	all := &node{label: first[len(first)-1].untyped().label}
	all.advance = func() error {
		more, err := next()
		if len(more) > 0 {
			g.await(all, untyped(more)...)
		} else {
			all.key = all.inputs[len(all.inputs)-1].key
			g.finish(all)
		}
		return cmp.Or(err, g.err)
	}
	g.await(all, untyped(first)...)
	return Node[struct{}]{all}
}

func untyped(handles []Handle) []*node {
	nodes := make([]*node, len(handles))
	for i, h := range handles {
		nodes[i] = h.untyped()
	}
	return nodes
}
