package linkage

import (
	"cmp"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"phaselab/internal/numeric/vector"
)

// A line pairs row i of Y with row i+offset of X, or if reversed, offset-i.
type line struct {
	reversed bool
	offset   int
}

// partner is the row of X that l gives row i of Y, or -1.
func (s *solver) partner(l line, i int) int {
	j := l.offset + i
	if l.reversed {
		j = l.offset - i
	}
	if j < 0 || j >= s.X.Rows || !s.allowed(i, j) {
		return -1
	}
	return j
}

// scanLines returns up to eight lines along which X and Y are correlated
// beyond chance, best first. It tries them all at once by FFT, on a few columns.
func (s *solver) scanLines() []line {
	nx, ny := s.X.Rows, s.Y.Rows
	budget := 64 + nx/8
	m := min(s.y.Rows, 8)
	p := min(s.x.Rows-1, budget/m, 256/m)
	if s.Estimator == Oracle {
		p = m
	}
	size := 1 << bits.Len(uint(nx+ny-1))
	fft, series := fourier.NewFFT(size), make([]float64, size)
	spectrum := func(n int, at func(i int) float64) []complex128 {
		clear(series)
		for i := range n {
			series[i] = clamp(at(i), -3, 3)
		}
		scale := math.Sqrt(float64(n) / (vector.SquaredNorm(series) + 1e-300))
		for i := range n {
			series[i] *= scale
		}
		return fft.Coefficients(nil, series)
	}
	ys := make([][]complex128, m)
	for b := range ys {
		ys[b] = spectrum(ny, func(i int) float64 { return s.y.At(b, i) })
	}
	forward, backward, mixed := make([]float64, size), make([]float64, size), make([]complex128, size/2+1)
	accumulate := func(power []float64) {
		for k, v := range fft.Sequence(series, mixed) {
			power[k] += v * v / float64(size*size)
		}
	}
	for a := range p {
		x := spectrum(nx, func(j int) float64 { return s.x.At(a, j) })
		for _, y := range ys {
			for k := range mixed {
				mixed[k] = x[k] * cmplx.Conj(y[k])
			}
			accumulate(forward)
			for k := range mixed {
				mixed[k] = x[k] * y[k]
			}
			accumulate(backward)
		}
	}
	type peak struct {
		line
		height float64
	}
	var peaks []peak
	freedom := float64(p * m)
	consider := func(l line, power float64, overlap int) {
		// Chernoff's bound on the tail of a chi-squared, against the number of lines.
		ratio := power / float64(overlap) / freedom
		if overlap >= min(nx, ny)/5 && ratio > 1 && freedom/2*(ratio-1-math.Log(ratio)) > math.Log(float64(size))+3 {
			peaks = append(peaks, peak{l, ratio})
		}
	}
	for k := range nx + ny - 1 {
		overlap, offset := min(k+1, nx, ny, nx+ny-1-k), k-(ny-1)
		consider(line{false, offset}, forward[(offset+size)%size], overlap)
		consider(line{true, k}, backward[k], overlap)
	}
	slices.SortStableFunc(peaks, func(a, b peak) int { return cmp.Compare(b.height, a.height) })
	var lines []line
	for _, p := range peaks[:min(len(peaks), 8)] {
		lines = append(lines, p.line)
	}
	return lines
}

// wrongInRuns reports that the wrong pairs lie together, as after a shift.
func (a *anchor) wrongInRuns() bool {
	changes := 0.0
	for i := 1; i < len(a.weight); i++ {
		changes += math.Abs(a.weight[i] - a.weight[i-1])
	}
	return changes < a.kept*(1-a.kept)*float64(len(a.weight))/2
}

// reorder returns an anchor that follows a shift, rotation or reversal of the
// rows, if one explains the data clearly better than Start does.
func (s *solver) reorder(start *anchor) (*anchor, error) {
	lines, base, a := s.scanLines(), line{}, start
	if len(lines) > 0 && lines[0] != base {
		partner := make([]int, s.Y.Rows)
		for i := range partner {
			partner[i] = s.partner(lines[0], i)
		}
		along, err := s.anchorAt(partner)
		if err != nil {
			return nil, err
		}
		if along.evidence > start.evidence {
			base, a = lines[0], along
		}
	}
	if a.evidence < minEvidence/2 {
		return start, nil
	}
	states, best, highest := s.linesNear(base, lines), start, start.evidence+minEvidence
	for range 4 {
		partner, sure, cost := s.follow(states, a)
		if slices.Equal(partner, a.partner) && (a == start || a == best) {
			break
		}
		var err error
		if a, err = s.settle(partner, s.mix(partner, a.model).weight, a.model); err != nil {
			return nil, err
		}
		if a.sure, a.cost, a.evidence = sure, cost, a.evidence-cost; a.evidence <= highest {
			break
		}
		best, highest = a, a.evidence
	}
	return best, nil
}

// linesNear lists, in order of offset, the lines that a path may use: those
// near base or the files' ends, those found by the scan, and their wraps.
func (s *solver) linesNear(base line, found []line) []line {
	const margin, widest = 12, 150
	nx, ny := s.X.Rows, s.Y.Rows
	first, last := 0, nx-ny
	if base.reversed {
		first, last = nx-1, ny-1
	}
	offsets := []int{first, last, base.offset - nx, base.offset + nx, base.offset - ny, base.offset + ny}
	low := max(min(first, last, base.offset), base.offset-widest) - margin
	high := min(max(first, last, base.offset), base.offset+widest) + margin
	for offset := low; offset <= high; offset++ {
		offsets = append(offsets, offset)
	}
	for _, l := range found {
		if l.reversed == base.reversed {
			offsets = append(offsets, l.offset)
		}
	}
	slices.Sort(offsets)
	var lines []line
	for _, offset := range slices.Compact(offsets) {
		lines = append(lines, line{base.reversed, offset})
	}
	return lines
}

// follow runs a hidden Markov chain down the rows of Y. Its state is the line,
// which seldom changes, and then mostly by one. It returns each row's likeliest
// partner, how likely that is, and the cost in nats of describing the path.
func (s *solver) follow(states []line, a *anchor) (partner []int, sure []float64, cost float64) {
	n, count := s.Y.Rows, len(states)
	step := min(0.1, float64(1+min(abs(s.X.Rows-n), n/20))/float64(n)) / 2
	jump := 1 / float64(n*count)
	advance := func(to, from []float64) {
		total := sum(from)
		for k := range to {
			near := 0.0
			if k > 0 && states[k-1].offset == states[k].offset-1 {
				near += from[k-1]
			}
			if k+1 < count && states[k+1].offset == states[k].offset+1 {
				near += from[k+1]
			}
			to[k] = ((1-2*step)*from[k]+step*near)/total + jump
		}
	}
	kept := clamp(a.kept, 0.5, 0.99)
	emission, forward := make([]float32, n*count), make([]float32, n*count)
	belief, next := filled(count, 1.0), make([]float64, count)
	for i := range n {
		advance(next, belief)
		for k, l := range states {
			ratio := 0.5 // a row with no partner is a little worse than one that says nothing
			if j := s.partner(l, i); j >= 0 {
				ratio = kept*odds(min(a.model.logRatio(i, a.model.distance(i, j)), 60)) + 1 - kept
			}
			belief[k] = next[k] * ratio
			emission[i*count+k], forward[i*count+k] = float32(ratio), float32(belief[k])
		}
	}
	partner, sure = make([]int, n), make([]float64, n)
	path, holder := make([]int, n), filled(s.X.Rows, -1)
	belief = filled(count, 1.0)
	for i := n - 1; i >= 0; i-- {
		advance(next, belief)
		for k := range states {
			belief[k] = next[k] * float64(emission[i*count+k])
			next[k] *= float64(forward[i*count+k])
		}
		path[i] = slices.Index(next, slices.Max(next))
		partner[i], sure[i] = s.partner(states[path[i]], i), next[path[i]]/sum(next)
		if i+1 < n && path[i] != path[i+1] {
			if abs(path[i]-path[i+1]) == 1 {
				cost -= math.Log(step)
			} else {
				cost -= math.Log(jump)
			}
		}
		j := partner[i]
		if j < 0 {
			continue
		}
		// An inserted row and its neighbour claim one partner; the better fit has it.
		winner := i
		if rival := holder[j]; rival >= 0 {
			loser := rival
			fit := func(i int) float64 { return float64(emission[i*count+path[i]]) }
			if fit(rival) > fit(i) {
				winner, loser = rival, i
			}
			partner[loser] = -1
			sure[winner] *= fit(winner) / (fit(winner) + fit(loser))
		}
		holder[j] = winner
	}
	return partner, sure, cost + math.Log(float64(2*n))
}

func abs(v int) int { return max(v, -v) }
