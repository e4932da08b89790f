package linkage

import (
	"math"

	"phaselab/internal/numeric/assign"
)

// mostUnsettled bounds the rows of the closing assignment, which stores its costs.
const mostUnsettled = 1500

// finish returns the matching. Belief propagation can circle among a few rows
// that are nearly alike, so where most rows are identified, the moved rows in
// doubt and those that hold their candidates are assigned exactly.
func (s *solver) finish(f finding) ([]int, error) {
	bar := f.bar(s.twins, f.anchor.sharp)
	match := f.decide(s.twins, bar)
	if bar != lowBar {
		return match, nil
	}
	holder, open := holders(match, s.X.Rows), make([]bool, len(match))
	movable := func(i int) bool {
		return f.lonely[i] < 0.5 && (match[i] != f.anchor.partner[i] || f.edge[i*width] < 0.01)
	}
	for i, probability := range f.of(match) {
		if probability > 0.99 || !movable(i) {
			continue
		}
		open[i] = true
		for _, j := range f.partner[i*width:][:width] {
			if j >= 0 && holder[j] >= 0 && movable(holder[j]) {
				open[holder[j]] = true
			}
		}
	}
	for _, b := range s.blocks {
		var ys, xs []int
		for _, i := range b.y {
			if open[i] {
				ys = append(ys, i)
			}
		}
		for _, j := range b.x {
			if holder[j] < 0 || open[holder[j]] {
				xs = append(xs, j)
			}
		}
		if len(ys) == 0 || len(xs) == 0 || len(ys)*len(xs) > mostUnsettled*mostUnsettled {
			continue
		}
		costs := make([]float64, 0, len(ys)*len(xs))
		for _, i := range ys {
			for _, j := range xs {
				cost := -f.model.logRatio(i, f.model.distance(i, j))
				if j == f.anchor.partner[i] {
					cost -= math.Log1p(f.prior.stayed)
				}
				costs = append(costs, cost)
			}
		}
		solution, err := assign.Solve(s.ctx, assign.NewDense(len(ys), len(xs), costs))
		if err != nil {
			return nil, err
		}
		for k, t := range solution.Column {
			if match[ys[k]] = -1; t >= 0 {
				match[ys[k]] = xs[t]
			}
		}
	}
	return match, nil
}

// holders inverts a matching.
func holders(match []int, xRows int) []int {
	holder := filled(xRows, -1)
	for i, j := range match {
		if j >= 0 {
			holder[j] = i
		}
	}
	return holder
}
