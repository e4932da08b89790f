package rivals

import "gonum.org/v1/gonum/floats"

// member picks a ring of the family by u in (0, 1), and returns the number of rings that it stands for.
// Common rings are picked more often.
func (s *sampler) member(f *family, u float64) (stays []int, number float64) {
	totals := make([]float64, f.most-f.least+1)
	for i := range totals {
		totals[i] = s.ways(f.jumps, f.least+i)
	}
	if floats.Sum(totals) == 0 {
		return nil, 0
	}
	choice := picker{u: u, chance: 1}
	left := f.least + choice.pick(totals)
	number = 1 / float64(f.jumps) // any run can start the ring
	var takenMoved, takenUnmoved int
	for runs := f.jumps; runs > 0; runs-- {
		run := unmoved + choice.pick(s.byFirstRun(runs, left))
		if run == unmoved {
			number *= max(0, s.unmoved()-float64(takenUnmoved))
			takenUnmoved++
		} else {
			number *= s.places(run, takenMoved)
			left, takenMoved = left-run, takenMoved+run+1
		}
		stays = append(stays, run)
	}
	return stays, number / choice.chance
}

// ways returns about how many lists of runs have so many stays in all, with unmoved rows at their worth.
func (s *sampler) ways(runs, stays int) float64 {
	switch {
	case runs > 0:
		return floats.Sum(s.byFirstRun(runs, stays))
	case stays > 0:
		return 0
	}
	return 1
}

// byFirstRun splits ways by the first run: an unmoved row, and then runs of 0, 1, … stays.
func (s *sampler) byFirstRun(runs, stays int) []float64 {
	ways := []float64{s.unmovedWorth * s.unmoved() * s.ways(runs-1, stays)}
	for first := range stays + 1 {
		ways = append(ways, s.places(first, 0)*s.ways(runs-1, stays-first))
	}
	return ways
}

// places returns the number of places along the cycles of Π for a run of so many stays, with some rows taken.
// A run must be shorter than its cycle.
func (d data) places(stays, taken int) float64 {
	switch {
	case d.cycle == 0: // a cycle of each length holds one row on average
		return max(0, d.moved-float64(taken+stays))
	case stays+1 < d.cycle:
		return max(0, d.moved-float64(taken))
	}
	return 0
}

// A picker makes several choices from one uniform number, and keeps the chance of them all.
type picker struct{ u, chance float64 }

// pick takes an index in proportion to the weights, of which one at least is positive.
func (p *picker) pick(weights []float64) (index int) {
	total, rest := floats.Sum(weights), p.u
	var share float64
	for i, weight := range weights {
		if weight > 0 && rest >= 0 {
			index, share, p.u = i, weight/total, rest
		}
		rest -= weight / total
	}
	p.u, p.chance = p.u/share, p.chance*share
	return index
}
