// Package cycle looks for cycles of cost at most zero in a complete graph, by Bellman-Ford from labels of zero.
// A Finder takes costs that are a low-rank product, and a Clearer costs that are stored.
package cycle

// A Graph settles the arcs that a search proposes.
type Graph interface {
	// Costs returns the costs of the arcs i→j and j→i, for i ≠ j. The second only serves to see a bad swap early, and may be +Inf.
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

// Bytes returns the memory that a search needs for n nodes.
func Bytes(n int) float64 { return 112 * float64(n) }
