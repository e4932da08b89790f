package linkage

import (
	"cmp"
	"math"
	"slices"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

const (
	offsetMargin = 12   // offsets that a path may use on either side of those that the files' lengths call for
	breaks       = 0.25 // of each kind that a file is expected to have, beyond those that the lengths call for
	mostStates   = 2e7  // rows times lines; each takes 8 bytes
)

// A chain is a hidden Markov chain down the rows of Y, whose state is the line that they are on.
type chain struct {
	slots slots
	lines []line // sorted
	// The probabilities that a slot is skipped, that a row of Y has no partner, and of a jump to one given line.
	skip, insert, jump float64
}

// newChain allows the lines given, those that continue them from the other end, and those near the files' own alignment.
func newChain(slots slots, n int, found []line) chain {
	spare, lines := len(slots)-n, slices.Clone(found)
	for _, l := range found {
		lines = append(lines, line{l.reversed, l.offset - n}, line{l.reversed, l.offset + n})
	}
	reach := mostStates / n
	for offset := max(min(spare, 0), -reach) - offsetMargin; offset <= min(max(spare, 0), reach)+offsetMargin; offset++ {
		lines = append(lines, line{false, offset}, line{found[0].reversed, offset})
	}
	slices.SortFunc(lines, line.compare)
	lines = slices.Compact(lines)
	return chain{slots, lines, (breaks + float64(max(spare, 0))) / float64(len(slots)+1), (breaks + float64(max(-spare, 0))) / float64(n+1), breaks / float64(n*len(lines))}
}

// follow runs the forward-backward algorithm. It shows each pair and its probability to visit,
// and returns the log likelihood of all paths.
func (c chain) follow(n int, likelihood func(i, j int) float64, visit func(i, j int, probability float64)) (logLikelihood float64) {
	count := len(c.lines)
	// Entry k+1 of a vector is for line k, so that both ends have neighbours. next[k] is 1 if line k follows line k-1.
	next, before, after := make([]float64, count+2), make([]float64, count+2), make([]float64, count+2)
	for k, l := range c.lines {
		next[k+1] = indicator(k > 0 && c.lines[k-1] == line{l.reversed, l.offset - 1})
		before[k+1] = indicator(l == line{})
	}
	emission, matched, scale := make([]float32, n*count), make([]float32, n*count), make([]float64, n)
	for i := range n {
		reached := 0.0
		for k, l := range c.lines {
			reached = (1-c.insert)*before[k+1] + c.skip*next[k+1]*reached
			e := likelihood(i, c.slots.at(l, i))
			mass := ((1-c.skip)*reached + c.jump) * e
			emission[i*count+k], matched[i*count+k] = float32(e), float32(mass)
			after[k+1] = mass + c.insert*next[k+2]*before[k+2]
		}
		scale[i] = 1 / sum(after)
		vector.Scale(after, scale[i])
		before, after, logLikelihood = after, before, logLikelihood-math.Log(scale[i])
	}
	for k, l := range c.lines { // the slots that are left must be skipped too
		after[k+1] = c.jump + math.Pow(c.skip, math.Abs(float64(len(c.slots)-n-l.offset)))
	}
	ending := vector.Dot(before, after)
	vector.Scale(after, 1/ending)
	for i := n - 1; i >= 0; i-- {
		reached, anywhere := 0.0, 0.0
		for k := count - 1; k >= 0; k-- {
			visit(i, c.slots.at(c.lines[k], i), float64(matched[i*count+k])*scale[i]*after[k+1])
			ahead := float64(emission[i*count+k]) * after[k+1]
			reached, anywhere = (1-c.skip)*ahead+c.skip*next[k+2]*reached, anywhere+ahead
			before[k+1] = (1-c.insert)*reached + c.insert*next[k+1]*after[k]
		}
		for k := range count {
			after[k+1] = scale[i] * (before[k+1] + c.jump*anywhere)
		}
	}
	return logLikelihood + math.Log(ending)
}

// likelihood is what a chain emits: a row without a partner is a little worse than one that says nothing.
func (s *solver) likelihood(e evidence, misfits float64) func(i, j int) float64 {
	return func(i, j int) float64 {
		if s.ifAllowed(i, j) < 0 {
			return 0.5
		}
		return mixed(e.eValue(i, j), misfits)
	}
}

// trace returns each row's likeliest partner on the chain, and the nats that it takes to describe that path.
func (s *solver) trace(c chain, b *baseline) (path pairing, cost float64) {
	n, e := s.Y.Rows, b.evidence
	misfits, _ := e.judge(b.partner)
	misfits = min(misfits, 0.5) // a chain that expected mostly misfits would follow nothing
	path, alone := pairing{filled(n, -1), make([]float64, n)}, filled(n, 1.0)
	cost = -c.follow(n, s.likelihood(e, misfits), func(i, j int, probability float64) {
		probability *= indicator(s.ifAllowed(i, j) >= 0)
		if alone[i] -= probability; probability > path.weight[i] {
			path.partner[i], path.weight[i] = j, min(1, probability)
		}
	})
	for i := range n {
		if alone[i] > path.weight[i] {
			path.partner[i], path.weight[i] = -1, min(1, alone[i])
		}
		cost += math.Log(mixed(e.eValue(i, path.partner[i]), misfits))
	}
	path.dropRepeats()
	return path, max(cost, 0)
}

// dropRepeats leaves each row of X to the likeliest of the rows that claim it.
func (p pairing) dropRepeats() {
	taken := map[int]bool{}
	for _, i := range slices.Backward(sortedBy(indices(len(p.partner)), p.weight)) {
		if taken[p.partner[i]] {
			p.partner[i] = -1
		}
		taken[p.partner[i]] = true
	}
}

// followShifts traces a path and refits to it, in turn, from the model of b. Stretches that are not sharp go back to Start.
func (s *solver) followShifts(b *baseline, slots slots, lines []line) *baseline {
	c := newChain(slots, s.Y.Rows, lines)
	path, cost := s.trace(c, b)
	for round := 1; round < warmUp && !slices.Equal(path.partner, b.partner); round++ {
		b = s.refit(path.partner, b.model)
		path, cost = s.trace(c, b)
	}
	differs := func(i int) bool { return i < s.Y.Rows && path.partner[i] != s.Start[i] }
	for from, to := 0, 0; from < s.Y.Rows; from = to + 1 {
		// A stretch goes on past one row that stays, as in the middle of a reversal, and past rows that had no partner.
		for to = from; differs(to) || to > from && to < s.Y.Rows && (differs(to+1) || s.Start[to] < 0); {
			to++
		}
		if to > from && !s.isSharp(b.model, path.partner, slots, from, to) {
			for i := from; i < to; i++ {
				path.partner[i], path.weight[i] = s.Start[i], 1-path.weight[i]
			}
		}
	}
	path.dropRepeats()
	s.closePath(path, b.evidence)
	return s.weigh(s.mix(path.partner, b.model)).describedAs("", cost, path.weight)
}

// closePath gives each row that lost its partner the best of the vacant ones, if the files are equally long.
// The odds that it belongs there are its e-value, shared among those.
func (s *solver) closePath(path pairing, e evidence) {
	holder := holders(path.partner, s.X.Rows)
	for i, j := range path.partner {
		if j >= 0 || s.Start[i] < 0 || s.X.Rows != s.Y.Rows {
			continue
		}
		if vacant := slices.DeleteFunc(slices.Clone(s.choices[i]), func(j int) bool { return holder[j] >= 0 }); len(vacant) > 0 {
			j = slices.MinFunc(vacant, func(a, b int) int { return cmp.Compare(e.distance(i, a), e.distance(i, b)) })
			path.partner[i], holder[j] = j, i
			path.weight[i] /= 1 + float64(len(vacant))/e.eValue(i, j)
		}
	}
}

// findSubset finds one file among the rows of the other, in order, when too few given pairs are right to
// learn from. It fits each row to the mean of its possible partners, and the chain narrows those down, in turn.
func (s *solver) findSubset(slots slots) *baseline {
	c, e := newChain(slots, s.Y.Rows, []line{{}}), evidence{}
	c.jump = jitter
	likelihood, highest := func(int, int) float64 { return 1 }, 0.0
	for range int(clamp(mostStates/float64(s.Y.Rows*len(c.lines)), warmUp, mostRounds)) {
		means := matrix.New(s.x.Rows, s.Y.Rows)
		logLikelihood := c.follow(s.Y.Rows, likelihood, func(i, j int, probability float64) {
			if j >= 0 && probability > leastWeight {
				vector.AddScaled(means.Col(i), probability, s.x.Col(j))
			}
		})
		if logLikelihood > significant && logLikelihood < highest*(1+converged) {
			break
		}
		e, highest = s.newEvidence(s.fitToMeans(means, e.model)), max(highest, logLikelihood)
		likelihood = s.likelihood(e, outlierShare)
	}
	return &baseline{evidence: e}
}
