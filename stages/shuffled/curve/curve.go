// Package curve measures the recovery rate against the number of moved rows, spending its
// trials where the rate changes.
package curve

import (
	"maps"
	"math"
	"slices"

	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/trial"
)

const (
	gridSteps   = 50   // points start on multiples of n/gridSteps, so that two runs share most of them
	probeTrials = 5    // at each h tried while looking for the transition
	flatShare   = 0.02 // a rate this near 0 or 1 ends the transition
	largestJump = 0.35 // between neighbouring points
	tailSteps   = 10   // beyond the transition, points lie on multiples of n/tailSteps
	// TailTrials is the most trials at such a point, where all but surely they end alike.
	TailTrials = 10
)

// A Plan places the points of one curve.
type Plan[E trial.Estimator] struct {
	trial.Setting[E]
	Trials    int // at each point
	ShardSize int
}

// A Point is the recovery rate with Moved rows out of place.
type Point struct {
	Moved int
	estimate.Rate
	Tail bool // whether it lies beyond the transition, and so has fewer trials
}

// A Curve is points in order of Moved, from 0 to n.
type Curve []Point

// Transition returns the points that are not in the tails.
func (c Curve) Transition() Curve {
	return slices.DeleteFunc(slices.Clone(c), func(p Point) bool { return p.Tail })
}

// Next first finds the transition with a few trials at each h, then measures outward from it
// until the rate is flat, and halves every gap across which the rate jumps. Last come the tails.
func (p Plan[E]) Next(asked []trial.Shard[E], results [][]int) ([]trial.Shard[E], Curve, error) {
	probes, rates, tails := map[int]estimate.Rate{}, map[int]estimate.Rate{}, map[int]estimate.Rate{}
	for i, shard := range asked {
		tally, outcomes := probes, results[i]
		if shard.First < p.Trials {
			tally, outcomes = rates, outcomes[:min(shard.Count, p.Trials-shard.First)]
		} else if shard.First == p.firstOfTail() {
			tally = tails
		}
		rate := tally[shard.Moved]
		for _, right := range outcomes {
			rate.Trials++
			if right == p.N {
				rate.Hits++
			}
		}
		tally[shard.Moved] = rate
	}
	var curve Curve
	for _, moved := range slices.Sorted(maps.Keys(rates)) {
		curve = append(curve, Point{Moved: moved, Rate: rates[moved]})
	}
	if len(curve) > 0 {
		more := p.shards(p.missing(curve))
		if len(more) == 0 && len(tails) == 0 {
			more = p.tailShards(curve)
		}
		for moved, rate := range tails {
			curve = append(curve, Point{moved, rate, true})
		}
		slices.SortFunc(curve, func(a, b Point) int { return a.Moved - b.Moved })
		return more, curve, nil
	}
	last, unprobed := p.locate(probes)
	if unprobed >= 0 {
		// Probes use trials past the plotted ones, so that where a point lies says nothing about its rate.
		return []trial.Shard[E]{p.Recoveries(unprobed, p.Trials, probeTrials)}, nil, nil
	}
	return p.shards([]int{p.snap(last * p.spacing()), p.snap((last + 1) * p.spacing())}), nil, nil
}

func (p Plan[E]) spacing() int { return max(2, p.N/gridSteps) }

// snap returns the nearest number of rows that a permutation can move.
func (p Plan[E]) snap(moved int) int {
	if moved <= 1 {
		return 0
	}
	return min(moved, p.N)
}

// locate returns the last grid step at which most probes recover, or else the h to probe next.
func (p Plan[E]) locate(probes map[int]estimate.Rate) (last, unprobed int) {
	unprobed = -1
	_, last = bisect.Range[int]{High: p.N / p.spacing(), Move: 1, Stop: -1}.Search(func(_, step int) bool {
		rate, known := probes[step*p.spacing()]
		if !known && unprobed < 0 {
			unprobed = step * p.spacing()
		}
		return 2*rate.Hits < rate.Trials
	})
	return last, unprobed
}

// missing lists the points that the curve still needs.
func (p Plan[E]) missing(c Curve) []int {
	var wanted []int
	// A long tail is crossed in growing strides.
	stride := p.spacing() * (1 + (c[len(c)-1].Moved-c[0].Moved)/(3*p.spacing()))
	if first := c[0]; first.Moved > 0 && first.Share() < 1-flatShare {
		wanted = append(wanted, p.snap(first.Moved-stride))
	}
	if last := c[len(c)-1]; last.Moved < p.N && last.Share() > flatShare {
		wanted = append(wanted, p.snap(last.Moved+stride))
	}
	for i := 1; i < len(c); i++ {
		middle := p.snap((c[i-1].Moved + c[i].Moved) / 2)
		if middle > c[i-1].Moved && c[i-1].Share()-c[i].Share() > largestJump {
			wanted = append(wanted, middle)
		}
	}
	return wanted
}

func (p Plan[E]) shards(points []int) []trial.Shard[E] {
	var shards []trial.Shard[E]
	for _, moved := range slices.Compact(points) {
		for first := 0; first < p.Trials; first += p.ShardSize {
			shards = append(shards, p.Recoveries(moved, first, p.ShardSize))
		}
	}
	return shards
}

// firstOfTail is the first trial of a point in the tails. The plotted trials and the probes come before.
func (p Plan[E]) firstOfTail() int { return p.Trials + probeTrials }

// tailShards carries a transition on to both ends of the axis. It leaves half a step clear, where a few trials would be noisy.
func (p Plan[E]) tailShards(transition Curve) (shards []trial.Shard[E]) {
	first, last, clearance := transition[0].Moved, transition[len(transition)-1].Moved, p.N/(2*tailSteps)
	for step := range tailSteps + 1 {
		moved := p.snap(step * p.N / tailSteps)
		before, after := moved < max(first-clearance, min(first, 1)), moved > min(last+clearance, max(last, p.N-1))
		if before || after {
			shards = append(shards, p.Recoveries(moved, p.firstOfTail(), min(p.Trials, TailTrials)))
		}
	}
	return slices.CompactFunc(shards, func(a, b trial.Shard[E]) bool { return a.Moved == b.Moved })
}

// Seconds allows for a typical curve, with seven points in its transition and nine in its tails.
func (p Plan[E]) Seconds() float64 {
	return float64(7*p.Trials+9*min(p.Trials, TailTrials)) * p.RecoveryCost().Seconds
}

// Crossing interpolates the number of moved rows at which the rate first falls through
// level. Its value is NaN if the rate never does.
func (c Curve) Crossing(level float64) estimate.Estimate {
	c = c.Transition()
	for i := 1; i < len(c); i++ {
		before, after := c[i-1], c[i]
		if before.Share() >= level && after.Share() < level {
			rowsPerShare := float64(after.Moved-before.Moved) / (before.Share() - after.Share())
			e := estimate.Exact(float64(before.Moved) + float64((before.Share()-level)*rowsPerShare))
			e.SE = rowsPerShare * math.Sqrt(level*(1-level)/float64(before.Trials))
			return e
		}
	}
	return estimate.Without(math.NaN(), "none: the rate never falls through this level")
}
