package linkage

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

const (
	// An order is first screened by the correlations of so many coordinates of X and of Y, at most.
	screenX, screenY = 32, 8
	mostLines        = 8 // shifts and reversals that pass the screen
)

// An Order is a way in which the rows of a whole file get rearranged.
type Order struct {
	Name   string
	Places []int // by row of Y: the row whose given partner it should have
}

// slots lists the rows of X in the order of their given partners, and then those that have none.
type slots []int

func (s *solver) slots() slots {
	if s.ByID {
		return s.Start
	}
	rows, _ := paired(s.Start)
	list := slices.Clone(s.Start[:slices.Max(append(rows, -1))+1])
	for j, i := range holders(s.Start, s.X.Rows) {
		if i < 0 {
			list = append(list, j)
		}
	}
	return list
}

// A line pairs row i of Y with slot i+offset, counting from the end if it is reversed.
type line struct {
	reversed bool
	offset   int
}

func (l line) compare(other line) int {
	return cmp.Or(cmp.Compare(indicator(l.reversed), indicator(other.reversed)), l.offset-other.offset)
}

// at returns the row of X that a line gives row i of Y, or -1.
func (s slots) at(l line, i int) int {
	t := i + l.offset
	if l.reversed {
		t = len(s) - 1 - t
	}
	if t < 0 || t >= len(s) {
		return -1
	}
	return s[t]
}

// findLines returns the lines along which x and y are correlated beyond chance, best first. It tries them
// all at once by FFT, on the steps from row to row, in which groups and trends do not show.
func findLines(x, y matrix.Dense, slots slots) []line {
	nx, ny := len(slots), y.Cols
	size := 1 << bits.Len(uint(nx+ny-1))
	series, cross := make([]float64, max(nx, ny)), make([]complex128, size)
	// addSteps adds factor times the steps in coordinate k, scaled to a mean square of 1.
	addSteps := func(to []complex128, factor complex128, a matrix.Dense, k, rows int, at func(int) int) {
		clear(series)
		for t := range rows {
			if above, j := at(max(0, t-1)), at(t); above >= 0 && j >= 0 {
				series[t] = a.At(k, j) - a.At(k, above)
			}
		}
		vector.Scale(series, math.Sqrt(float64(rows)/(vector.SquaredNorm(series)+tiny)))
		for t, v := range series {
			to[t] += factor * complex(v, 0)
		}
	}
	var ys [][]complex128
	for two := range slices.Chunk(indices(y.Rows), 2) { // one is the real part and one the imaginary, so they share each transform
		steps := make([]complex128, size)
		for part, k := range two {
			addSteps(steps, [...]complex128{1, 1i}[part], y, k, ny, func(i int) int { return i })
		}
		ys = append(ys, fourier.CoefficientsRadix2(steps))
	}
	height, xs := map[line]float64{}, make([]complex128, size)
	for _, reversed := range []bool{false, true} {
		power := make([]float64, size)
		for k := range x.Rows {
			clear(xs)
			addSteps(xs, 1, x, k, nx, func(t int) int { return slots.at(line{reversed, 0}, t) })
			fourier.CoefficientsRadix2(xs)
			for _, y := range ys {
				for t, v := range fourier.SequenceRadix2(cmplxs.MulConjTo(cross, xs, y)) {
					power[t] += real(v)*real(v) + imag(v)*imag(v)
				}
			}
		}
		vector.Scale(power, 1/(float64(size)*float64(size)))
		for offset := MinRows - ny; offset <= nx-MinRows; offset++ {
			// Chernoff's bound on the tail of a chi-squared, against the number of lines.
			overlap, freedom := min(nx-offset, ny+offset, nx, ny), float64(x.Rows*y.Rows)
			ratio := power[(offset+size)%size] / float64(overlap) / freedom
			if ratio > 1 && freedom/2*(ratio-1-math.Log(ratio)) > math.Log(float64(size)) {
				height[line{reversed, offset}] = ratio
			}
		}
	}
	lines := slices.SortedFunc(maps.Keys(height), func(a, b line) int { return cmp.Or(cmp.Compare(height[b], height[a]), a.compare(b)) })
	return lines[:min(len(lines), mostLines)]
}

// reorder returns the baseline that explains the data best: start, one of the Orders, or a path of shifts and reversals.
func (s *solver) reorder(start *baseline) *baseline {
	slots, n := s.slots(), s.Y.Rows
	x := s.x.Block(0, 0, min(max(1, s.x.Rows-1), screenX), s.X.Rows)
	y := s.y.Block(0, 0, min(s.y.Rows, screenY), n)
	// Only the order that correlates best gets a fit of its own.
	lines, likeliest := append(findLines(x, y, slots), line{}), Order{}
	highest, beside := 0.0, matrix.New(y.Rows, s.X.Rows)
	try := func(name string, at func(i int) int) {
		partner := make([]int, n)
		clear(beside.Data)
		for i := range partner {
			if partner[i] = s.ifAllowed(i, at(i)); partner[i] >= 0 {
				copy(beside.Col(partner[i]), y.Col(i))
			}
		}
		if correlation := vector.SquaredNorm(s.product(x.N(), beside.T()).Data); correlation > highest {
			likeliest, highest = Order{name, partner}, correlation
		}
	}
	try("", func(i int) int { return s.Start[i] })
	try("", func(i int) int { return slots.at(lines[0], i) })
	for _, o := range s.Orders {
		try(o.Name, func(i int) int { return s.Start[o.Places[i]] })
	}
	// A short stretch shows best among the misfits, and against the predictions.
	misfits := gather(start.y.Block(0, 0, 1, n), indices(n), func(i int) float64 { return 1 - start.weight[i] })
	best := s.followShifts(start, slots, append(lines, findLines(start.fitted.Block(0, 0, 1, s.X.Rows), misfits, slots)...))
	if likeliest.Places != nil && !slices.Equal(likeliest.Places, s.Start) {
		if b := s.baselineAt(likeliest.Places); likeliest.Name == "" {
			best = bestOf(best, s.followShifts(b, slots, lines))
		} else if s.isSharp(b.model, b.partner, slots, 0, n) {
			best = bestOf(best, b.describedAs(likeliest.Name, math.Log(float64(len(s.Orders))), b.certainty))
		}
	}
	if len(slots) != n && (best.score < significant || sum(best.weight) < Shown*float64(min(n, len(slots)))) {
		best = bestOf(best, s.followShifts(s.findSubset(slots), slots, []line{{}}))
	}
	return s.prefer(best, start)
}

// prefer returns path if it beats start beyond luck. Otherwise it returns start, less certain where they differ.
func (s *solver) prefer(path, start *baseline) *baseline {
	if path.score > start.score+significant && !slices.Equal(path.partner, s.Start) {
		return path
	}
	for i, j := range path.partner {
		if j != s.Start[i] {
			path.certainty[i] = 1 - path.certainty[i]
		}
	}
	if sum(path.certainty) > float64(s.Y.Rows)/2 { // a path wanders everywhere when neighbours cannot be told apart, and says nothing
		start.certainty = path.certainty
	}
	return start
}

func bestOf(candidates ...*baseline) *baseline {
	return slices.MaxFunc(candidates, func(a, b *baseline) int { return cmp.Compare(a.score, b.score) })
}

func (b *baseline) describedAs(order string, cost float64, certainty []float64) *baseline {
	b.order, b.cost, b.score, b.certainty = order, cost, b.score-cost, certainty
	return b
}

// reorderSteps looks for shifts in the steps from each row to the next. Where the rows change
// smoothly, a shift by one leaves them near their partners, but not their steps.
func (s *solver) reorderSteps(start *baseline) *baseline {
	p, steps := s.Problem, func(to, from []float64) { floats.SubTo(to[1:], from[1:], from[:len(from)-1]) }
	p.X, p.Y, p.Intercept = mapColumns(p.X, steps), mapColumns(p.Y, steps), nil
	other := newSolver(s.ctx, p, view{})
	given := other.baselineAt(s.Start)
	if b := other.prefer(other.followShifts(given, s.slots(), []line{{}}), given); b != given {
		return s.refit(b.partner, start.model).describedAs("", b.cost, b.certainty)
	}
	start.certainty = given.certainty
	return start
}
