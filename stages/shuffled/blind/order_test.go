package blind

import (
	"slices"
	"testing"
)

func TestSearchOrderPutsGainingRunsFirst(t *testing.T) {
	// Rows 1, 2, 4 and 5 form a cycle. Row 2 gains by staying, which takes the true match of row 1.
	g := newSearchOrder(6)
	copy(g.staying, []float64{10, 0, 15, 10, 0, 0})
	g.sort([]int{0, 2, 4, 3, 5, 1}, slices.Repeat([]float64{10}, 6))
	if want := [][]int{{1, 2}, {4, 5}, {0, 3}}; !slices.EqualFunc(g.groups[:], want, slices.Equal) {
		t.Errorf("got %v, want %v", g.groups, want)
	}
}
