package blind

import (
	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/cycle"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/screen"
)

// reach is the cost up to which arcs are listed, as a share of the mean gᵢᵢ. It is tuned by timing, and changes no verdict.
const reach = 0.12

// A search is what the tests in the two precisions share.
type search struct {
	work   *linalg.Workspace
	screen *screen.Screen
	level  *screen.Level
	finder cycle.Finder
	order  searchOrder
}

// begin takes the level of U and V, and how much less than the level says an arc from each row may cost.
func (s *search) begin(level *screen.Level, perm []int, doubt func(i int) float64) {
	s.level = level
	s.order.sort(perm, level.AB)
	for i, own := range level.AB {
		level.RowTerm[i], level.ColTerm[i] = float64(own/2)-doubt(i), own/2
	}
	level.SetTerms(reach * floats.Sum(level.AB) / float64(len(level.AB)))
}

// find returns a cycle of cost at most zero, or nil.
func (s *search) find(g cycle.Graph) []int { return s.finder.Find(s.level, g, s.order.groups[:]...) }
