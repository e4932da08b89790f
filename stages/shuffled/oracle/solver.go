package oracle

import (
	"cmp"
	"math"
	"slices"

	"phaselab/internal/numeric/cycle"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/screen"
)

// A solver finds the critical snr of one draw. It screens once, at a guess of t that is a little too low.
// As a ≥ 0 costs only rise in the ascent, so the screen stays valid.
// If no cycle is bad at the guess, the cell is screened again at a lower one.
type solver struct {
	ascent
	screen *screen.Screen
	finder cycle.Finder
	exact  *screen.Rows

	x, w   matrix.Dense
	solved map[int][]int // a critical cycle of these data, by the width of its cell
	rows   []int         // 0 to n−1
	line   []point       // scratch of searchLine

	cell  *cell
	level *screen.Level
}

func newSolver(set isa.Set, n int) *solver {
	s := &solver{screen: screen.New(set), exact: screen.NewRows(set), solved: map[int][]int{}, rows: make([]int, n)}
	for i := range s.rows {
		s.rows[i] = i
	}
	s.ascent.arc = s.arc
	return s
}

// solve sets snrs[k] to the critical snr of signal k, whose data are the leading columns of x and w.
func (s *solver) solve(families []family, x, w matrix.Dense, snrs []float64) {
	s.x, s.w, s.critical = x, w, s.critical[:0]
	clear(s.solved)
	s.exact.Load(x, w)
	for _, f := range families {
		s.solveFamily(f, snrs)
	}
}

func (s *solver) solveFamily(f family, snrs []float64) {
	switch c := &f.cells[0]; c.rank {
	case 0:
		snrs[c.index] = math.Inf(1)
		return
	case 1:
		s.cell, s.best = c, 0
		s.searchLine(s.x.Col(slices.Index(c.weights, 1)))
		snrs[c.index] = c.power * s.best * s.best
		return
	}
	f = s.informed(f)
	s.prepare(f)
	var again []cell
	for k := range f.cells {
		c := &f.cells[k]
		if s.search(c, &s.screen.Levels[k]); s.best >= c.guesses[0] {
			snrs[c.index], s.solved[len(c.weights)] = c.power*s.best*s.best, slices.Clone(s.critical)
		} else {
			again = append(again, c.lowered(s.best))
		}
	}
	for _, f := range groupCells(again) {
		s.solveFamily(f, snrs)
	}
}

// informed returns the family with the ratios of cycles that were critical at the same widths, for another
// spectrum. Those are often critical here too, and what they all add to the guesses tightens the screen.
func (s *solver) informed(f family) family {
	f.cells = slices.Clone(f.cells)
	rise := f.t / 2
	for k := range f.cells {
		c := &f.cells[k]
		if nodes := s.solved[len(c.weights)]; len(nodes) > 0 {
			s.cell = c
			c.met = max(c.met, s.ratio(nodes))
		}
		rise = min(rise, c.met-c.guesses[0])
	}
	f.t += max(rise, 0)
	return f
}

// prepare gives the screen a level for each cell, with terms that bound its costs from its guess, or the ratio it has met, up.
func (s *solver) prepare(f family) {
	weights := f.cells[len(f.cells)-1].weights
	n, m := s.x.Rows, len(weights)
	s.screen.Load(s.x.Block(0, 0, n, m), weights, s.w.Block(0, 0, n, m), f.widths...)
	if s.screen.HasBytes() && f.suitsBytes(n) {
		s.screen.QuantiseRows(s.exact, f.t)
	} else {
		s.screen.Quantise(screen.Mix{A: f.t, B: 1}, screen.Mix{A: 1})
	}
	for k := range f.cells {
		c, level := &f.cells[k], &s.screen.Levels[k]
		// The product is that of the family's t. A higher guess only adds to the cost, as aᵢⱼ ≥ 0,
		// and a lower one takes at most the difference times ‖sᵢ‖² + ‖sⱼ‖² ≥ aᵢⱼ from it.
		own := float64(f.t/2) - max(f.t-max(c.guesses[0], c.met), 0)
		for i, square := range level.AA {
			half, potential := float64(own*square), c.potential(square, level.AB[i])
			level.RowTerm[i], level.ColTerm[i] = half+level.AB[i]+potential, half-potential
		}
		level.SetTerms(c.reach)
	}
}

type point struct {
	at  float64
	row int
}

// searchLine handles rows that lie on a line. The best match is then by rank, so it
// first fails at a swap of neighbours, and those are too close for the screen to part.
func (s *solver) searchLine(position []float64) {
	s.line = s.line[:0]
	for i, at := range position {
		s.line = append(s.line, point{at, i})
	}
	slices.SortFunc(s.line, func(p, q point) int { return cmp.Compare(p.at, q.at) })
	for k := 1; k < len(s.line); k++ {
		s.best = max(s.best, s.ratio([]int{s.line[k-1].row, s.line[k].row}))
	}
}

// search leaves the largest ratio in s.best, if that is at least the cell's guess.
func (s *solver) search(c *cell, level *screen.Level) {
	s.cell, s.level = c, level
	for s.start(c); !math.IsInf(s.best, 1); {
		nodes := s.finder.Find(level, s, s.rows)
		if nodes == nil {
			return
		}
		s.pass(nodes)
	}
}

// Costs implements cycle.Graph.
func (s *solver) Costs(i, j int) (forth, back float64) {
	square, withI, withJ := s.exact.Gap(s.cell.padded, i, j)
	gap, shift := float64(s.t/2*square), s.potential(i)-s.potential(j)
	return gap + (withI + shift), gap - (withJ + shift)
}

func (s *solver) potential(i int) float64 { return s.cell.potential(s.level.AA[i], s.level.AB[i]) }

// arc returns aᵢⱼ and bᵢⱼ from sᵢ − sⱼ itself: taken from SSᵀ, a would cancel to nothing.
func (s *solver) arc(i, j int) (a, b float64) {
	xi, wi := s.exact.Row(i)
	xj, _ := s.exact.Row(j)
	for l, weight := range s.cell.weights {
		gap := weight * (xi[l] - xj[l])
		a += float64(gap * gap)
		b += float64(gap * wi[l])
	}
	return float64(a / 2), b
}
