package pipeline

import (
	"iter"
	"reflect"
)

// Sources yields the finished sources of type S behind a node, in the order of its inputs, with their results.
// The node itself need not be done.
func Sources[S Source[Out], Out any](h Handle) iter.Seq2[S, Out] {
	return func(yield func(S, Out) bool) {
		n := h.untyped()
		if n.advance != nil { // A plan's last wave reads all that it has asked for.
			n = n.inputs[len(n.inputs)-1]
		}
		for _, source := range append([]*node{n}, n.inputs...) {
			if stage, ok := reflect.TypeAssert[S](source.stage); ok && source.state == done && !yield(stage, Node[Out]{source}.decoded()) {
				return
			}
		}
	}
}
