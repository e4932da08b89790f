package pipeline

// After calls then once all the nodes are done, whether from the cache or by running. It may add more stages.
func (g *Graph) After(nodes []Handle, then func()) {
	inputs := make([]*node, len(nodes))
	for i, h := range nodes {
		inputs[i] = h.untyped()
	}
	g.await(&node{advance: func() error {
		then()
		return g.err
	}}, inputs...)
}
