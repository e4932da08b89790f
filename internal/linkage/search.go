package linkage

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/assign"
)

const (
	pairBudget   = 2e9         // pairs that alternation scores in all, unless that leaves it under warmUp rounds
	leastGrowth  = 1.01        // it gives up when the pairs to learn from have not grown by this factor in warmUp rounds
	mostAssigned = 1500 * 1500 // pairs of the closing assignment, which stores its costs
)

// A proposal is the matching that alternation ends with, and what led to it.
type proposal struct {
	partner     []int
	first, last *graph // under the model that it began with, and the one that it ended with
}

// alternate weighs all pairs under the model and refits the model to the
// likely ones, in turn, until the beliefs settle or stop sharpening.
func (s *solver) alternate(b *baseline, m *model) proposal {
	rounds := int(clamp(pairBudget/s.pairs, warmUp, mostRounds))
	held, before, p := b.pairing, b.weight, s.newPrior(b, sum(b.weight), 0)
	highest, stalled, first := 0.0, 0, (*graph)(nil)
	for round := 1; ; round++ {
		s.Progress(fmt.Sprintf("matching, round %d of at most %d", round, rounds))
		g := s.newGraph(m, held, p)
		if round == 1 {
			first = g
		}
		next := g.training()
		total, change := sum(next.weight), floats.Distance(next.weight, before, 1)
		if stalled++; total > leastGrowth*highest {
			highest, stalled = total, 0
		}
		if round == rounds || stalled == warmUp || change < converged*total || slices.Min(next.weight) > 1-converged {
			return proposal{s.assign(b, m, g, p), first, g}
		}
		m = s.fit(next, m)
		before, held.weight, p = next.weight, g.stayed, s.newPrior(b, sum(g.stayed), sum(g.unmatched))
	}
}

// assign turns beliefs into a matching. It takes the confident pairs and solves exactly for the
// rest. If those are too many, it takes less confident pairs first.
func (s *solver) assign(b *baseline, m *model, g *graph, p prior) []int {
	partner, taken := filled(s.Y.Rows, -1), make([]bool, s.X.Rows)
	for _, open := range s.blocks {
		open = block{slices.Clone(open.x), slices.Clone(open.y)}
		for least := Shown; least > 1-Shown && (least == Shown || len(open.x)*len(open.y) > mostAssigned); least /= 2 {
			for _, i := range open.y {
				for e := i * width; e < (i+1)*width; e++ {
					if j := g.partner[e]; g.belief[e] >= least && partner[i] < 0 && !taken[j] {
						partner[i], taken[j] = j, true
					}
				}
			}
			open.y = slices.DeleteFunc(open.y, func(i int) bool { return partner[i] >= 0 || g.unmatched[i] > 0.5 })
			open.x = slices.DeleteFunc(open.x, func(j int) bool { return taken[j] })
		}
		if size := len(open.x) * len(open.y); size == 0 || size > mostAssigned {
			continue
		}
		var costs []float64
		for _, i := range open.y {
			places := float64(len(s.choices[i]))
			for _, j := range open.x {
				weight := mixed(places*odds(m.logDensity(i, j)-g.profiles[i].logTotal), outlierShare)
				if j == b.partner[i] {
					weight *= 1 + p.stayOdds()*places/float64(s.X.Rows)
				}
				costs = append(costs, -math.Log(weight))
			}
		}
		s.assignBlock(partner, open, assign.NewDense(len(open.y), len(open.x), costs))
	}
	return partner
}

// assignBlock stores the partners that cost least.
func (s *solver) assignBlock(partner []int, b block, costs assign.Costs) {
	solution, err := assign.Solve(s.ctx, costs)
	must(err)
	for k, t := range solution.Column {
		if t >= 0 {
			partner[b.y[k]] = b.x[t]
		}
	}
}
