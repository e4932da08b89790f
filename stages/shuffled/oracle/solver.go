package oracle

import (
	"cmp"
	"math"
	"slices"

	"phaselab/internal/cycle"
	"phaselab/internal/isa"
	"phaselab/internal/matrix"
	"phaselab/internal/screen"
)

// A solver finds the largest −Σb/Σa over cycles, which is the critical 1/σ.
//
// At t = 1/σ an arc costs t·a + b, up to potentials. The solver screens once, at a
// guess of t that is a little too low, and raises t just past each bad cycle that
// it meets (Dinkelbach's iteration). As a ≥ 0 costs only rise, so the screen stays
// valid and the search never starts over.
type solver struct {
	screen *screen.Screen
	finder cycle.Finder

	x, w    matrix.Dense
	weights []float64

	rows, sorted                []int // 0 to n−1, and scratch
	rowTerm, colTerm, potential []float64

	t      float64
	best   float64 // the largest ratio met
	margin float64 // how far t is raised past it, as a share of it
}

const (
	// Cycles whose ratios agree to within firstMargin, about 1e-12, are not told apart.
	firstMargin = 0x1p-40
	// leastPrecision lets t leave 0 when a cycle has Σb = 0.
	leastPrecision = 0x1p-40
)

func newSolver(set isa.Set, n int) *solver {
	s := &solver{
		screen: screen.New(set), rows: make([]int, n),
		rowTerm: make([]float64, n), colTerm: make([]float64, n), potential: make([]float64, n),
	}
	for i := range s.rows {
		s.rows[i] = i
	}
	return s
}

// criticalSNR solves the trial whose data are the leading columns of x and w.
func (s *solver) criticalSNR(sig signal, x, w matrix.Dense) float64 {
	n, m := x.Rows, len(sig.weights)
	s.x, s.w, s.weights, s.best = x.Block(0, 0, n, m), w.Block(0, 0, n, m), sig.weights, 0
	switch sig.rank {
	case 0:
		return math.Inf(1)
	case 1:
		s.searchLine(s.x.Col(slices.Index(sig.weights, 1)))
	default:
		s.screen.Load(s.x, s.weights, s.w)
		for _, guess := range sig.guesses {
			if s.search(guess); s.best >= guess {
				break
			}
		}
	}
	return sig.power * s.best * s.best
}

// searchLine handles rows that lie on a line. The best match is then by rank, so it
// first fails at a swap of neighbours, and those are too close for the screen to part.
func (s *solver) searchLine(position []float64) {
	s.sorted = append(s.sorted[:0], s.rows...)
	slices.SortFunc(s.sorted, func(i, j int) int { return cmp.Compare(position[i], position[j]) })
	for k := 1; k < len(s.sorted); k++ {
		s.best = max(s.best, s.ratio(s.sorted[k-1:k+1]))
	}
}

// search leaves the largest ratio in s.best, if that is at least t.
func (s *solver) search(t float64) {
	s.t, s.margin = t, firstMargin
	// Potentials cancel around a cycle. These share a bad swap's cost most evenly
	// between its arcs, which leaves the fewest negative arcs to follow.
	s.screen.Form(s.potential, func(l int) screen.Mix {
		share := 1 / (2 + float64(t*s.weights[l]*t*s.weights[l]))
		return screen.Mix{A: -share * t / 2, B: -share}
	})
	for i, square := range s.screen.AA {
		half := float64(t / 2 * square)
		s.rowTerm[i], s.colTerm[i] = half+s.screen.AB[i]+s.potential[i], half-s.potential[i]
	}
	s.screen.Quantise(screen.Mix{A: t, B: 1}, screen.Mix{A: 1})
	s.finder.Search(s.screen, s.rowTerm, s.colTerm, s.rows, s)
}

// Costs implements cycle.Graph.
func (s *solver) Costs(i, j int) (forth, back float64) {
	a, bForth, bBack := s.arc(i, j)
	gap, shift := float64(s.t*a), s.potential[i]-s.potential[j]
	return gap + (bForth + shift), gap + (bBack - shift)
}

// Found implements cycle.Graph.
func (s *solver) Found(nodes []int) bool {
	if ratio := s.ratio(nodes); ratio > s.best {
		s.best = ratio
	} else {
		s.margin *= 4 // rounding hid the last rise
	}
	s.t = max(s.t, s.best, leastPrecision) * (1 + s.margin)
	return !math.IsInf(s.best, 1)
}

// ratio returns a cycle's −Σb/Σa. It sums from the least node, so that the bits
// do not depend on where the search entered the cycle.
func (s *solver) ratio(nodes []int) float64 {
	start := slices.Index(nodes, slices.Min(nodes))
	var sumA, sumB float64
	for k := range nodes {
		a, b, _ := s.arc(nodes[(start+k)%len(nodes)], nodes[(start+k+1)%len(nodes)])
		sumA += a
		sumB += b
	}
	if sumA == 0 {
		return math.Inf(1)
	}
	return -sumB / sumA
}

// arc returns aᵢⱼ, bᵢⱼ and bⱼᵢ from sᵢ − sⱼ itself: taken from SSᵀ, a would cancel to nothing.
func (s *solver) arc(i, j int) (a, forth, back float64) {
	x, w, stride := s.x.Data, s.w.Data[:len(s.x.Data)], s.x.Stride
	for _, weight := range s.weights {
		gap := weight * (x[i] - x[j])
		a += float64(gap * gap)
		forth += float64(gap * w[i])
		back -= float64(gap * w[j])
		i, j = i+stride, j+stride
	}
	return float64(a / 2), forth, back
}
