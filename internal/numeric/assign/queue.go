package assign

type item struct {
	distance float64
	id       int32
}

// queue is a binary heap, nearest first. container/heap would allocate on each push.
type queue []item

func (q *queue) push(x item) {
	*q = append(*q, x)
	q.lift(len(*q)-1, x)
}

func (q *queue) pop() item {
	h := *q
	top, n := h[0], len(h)-1
	// The hole sinks to a leaf with no unpredictable branch; the last item rarely rises far from there.
	hole := 0
	for child := 1; child < n; child = 2*hole + 1 {
		child += int(bit(h[child+1].distance < h[child].distance))
		h[hole], hole = h[child], child
	}
	q.lift(hole, h[n])
	*q = h[:n]
	return top
}

// lift stores x at the hole or above it.
func (q *queue) lift(hole int, x item) {
	h := *q
	for hole > 0 {
		parent := (hole - 1) / 2
		if h[parent].distance <= x.distance {
			break
		}
		h[hole], hole = h[parent], parent
	}
	h[hole] = x
}
