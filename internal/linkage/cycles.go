package linkage

import (
	"cmp"
	"math"
	"slices"

	"phaselab/internal/numeric/vector"
)

// cycles groups the rows in which two matchings differ, so that each group can change without
// the others. A group is a cycle, or a chain that ends at a vacant row of X.
func cycles(from, to []int, xRows int) [][]int {
	holder, claimant, seen := holders(from, xRows), holders(to, xRows), make([]bool, len(from))
	var groups [][]int
	for first := range from {
		if seen[first] || from[first] == to[first] {
			continue
		}
		group := []int{first}
		seen[first] = true
		add := func(by []int, j int) {
			if j >= 0 && by[j] >= 0 && !seen[by[j]] {
				group, seen[by[j]] = append(group, by[j]), true
			}
		}
		for k := 0; k != len(group); k++ { // which grows
			add(holder, to[group[k]])
			add(claimant, from[group[k]])
		}
		groups = append(groups, group)
	}
	return groups
}

// acceptCycles returns the baseline's matching with those cycles of the proposed one that fit better than
// luck allows, and its score net of luck. It tries the cycles in order of their gain for each row.
func (s *solver) acceptCycles(b *baseline, proposed []int, e evidence) ([]int, float64) {
	const mostTrials = 256 // each takes time in proportion to the rows
	values, after := e.eValues(b.partner), e.eValues(proposed)
	misfits, before := fitShare(values, outlierShare)
	gain := make([]float64, len(values)) // by the first row of a cycle
	groups := cycles(b.partner, proposed, s.X.Rows)
	for _, group := range groups {
		for _, i := range group {
			gain[group[0]] += math.Log(mixed(after[i], misfits)/mixed(values[i], misfits)/float64(max(1, len(s.choices[i])))) / float64(len(group))
		}
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(gain[b[0]], gain[a[0]]) })
	best, highest, partner := b.partner, max(before, b.score+b.cost)+suggestive, slices.Clone(b.partner)
	for batch := range slices.Chunk(groups, 1+len(groups)/mostTrials) {
		for _, i := range slices.Concat(batch...) {
			partner[i], values[i] = proposed[i], after[i]
		}
		_, score := fitShare(values, outlierShare)
		if score -= s.luck(b.partner, partner); score > highest {
			best, highest = slices.Clone(partner), score
		}
	}
	// Amid rows that stay misfits, something other than a mix-up is at work, and can make pairs fit by more than luck.
	values = e.eValues(best)
	for _, group := range cycles(b.partner, best, s.X.Rows) {
		var around []float64
		for _, i := range group {
			around = append(around, values[max(0, i-MinRows):min(len(values), i+MinRows+1)]...)
		}
		if slices.Sort(around); around[len(around)/2] < 1 {
			for _, i := range group {
				partner[i] = b.partner[i]
			}
		}
	}
	if !slices.Equal(partner, proposed) {
		return s.acceptCycles(b, partner, e)
	}
	return best, highest
}

// luck is the log of the number of matchings that change as many rows as this one does.
// The best of so many wrong matchings may score that much by chance.
func (s *solver) luck(from, to []int) float64 {
	var pairs, broken, arrangements, all float64
	for _, b := range s.blocks {
		vacant, placed := float64(len(b.x)), 0.0
		for _, i := range b.y {
			pairs += indicator(from[i] >= 0)
			broken += indicator(from[i] >= 0 && to[i] != from[i])
			vacant -= indicator(from[i] >= 0 && to[i] == from[i])
			placed += indicator(to[i] >= 0 && to[i] != from[i])
		}
		arrangements += logFactorial(vacant) - logFactorial(vacant-placed)
		all += logFactorial(float64(max(len(b.x), len(b.y)))) - logFactorial(math.Abs(float64(len(b.x)-len(b.y))))
	}
	return min(all, arrangements+logFactorial(pairs)-logFactorial(broken)-logFactorial(pairs-broken))
}

// swapGain is the log likelihood that rows i and k gain by trading partners.
func (e evidence) swapGain(partner []int, i, k int, misfits float64) float64 {
	weight := func(i, j int) float64 { return mixed(e.eValue(i, j), misfits) }
	return math.Log(weight(i, partner[k]) * weight(k, partner[i]) / (weight(i, partner[i]) * weight(k, partner[k])))
}

// neighbourSwaps is a model of the gains from swapping adjacent rows. A swap that gains g was made by
// mistake with odds rate·exp(temper·g). The temper is fitted, as neighbours often differ less than a model of all rows expects.
type neighbourSwaps struct {
	gain         []float64 // of swapping each row with the one above; -Inf where that is impossible
	rate, temper float64
	shown        bool // some swaps were made
}

// fitNeighbourSwaps tests for swaps by the signs of the gains alone: in an intact
// file, a large gain is ever less likely to be positive, and with swaps it levels off.
func (s *solver) fitNeighbourSwaps(partner []int, e evidence) neighbourSwaps {
	misfits, _ := e.judge(partner)
	n := neighbourSwaps{gain: filled(len(partner)+2, math.Inf(-1))}
	var gains []float64
	for i := 1; i < len(partner); i++ {
		if partner[i] >= 0 && s.ifAllowed(i, partner[i-1]) >= 0 {
			n.gain[i] = e.swapGain(partner, i-1, i, misfits)
			gains = append(gains, n.gain[i])
		}
	}
	intact, highest, ratios := math.Inf(-1), math.Inf(-1), make([]float64, len(gains))
	for _, temper := range []float64{0.1, 0.2, 0.35, 0.5, 0.7, 1} { // never surer than the model
		signs := 0.0
		for k, g := range gains {
			signs -= math.Log1p(odds(temper * g))
			ratios[k] = odds(temper * g)
		}
		unswapped, gain := fitShare(ratios, 0.5)
		if intact = max(intact, signs); signs+gain > highest {
			highest, n.rate, n.temper = signs+gain, 1-unswapped, temper
		}
	}
	if n.shown = highest > intact+significant; !n.shown {
		n.rate = outlierShare // a few may hide all the same
	}
	return n
}

func (n neighbourSwaps) odds(i int) float64 { return n.rate * odds(n.temper*n.gain[i]) }

// undoNeighbourSwaps returns b without the swaps of adjacent rows that are shown. Those that are not lower its certainty.
func (s *solver) undoNeighbourSwaps(b *baseline) *baseline {
	n, partner := s.fitNeighbourSwaps(b.partner, b.evidence), slices.Clone(b.partner)
	for i := 0; i < len(partner); i++ {
		// A row cannot have been swapped with both of its neighbours.
		if swapped := n.odds(i+1) / (1 + n.odds(i) + n.odds(i+1) + n.odds(i+2)); n.shown && swapped >= Shown {
			partner[i], partner[i+1] = partner[i+1], partner[i]
			vector.Scale(b.certainty[i:i+2], swapped)
			i++
		} else {
			b.certainty[i] /= 1 + n.odds(i) + n.odds(i+1)
		}
	}
	if slices.Equal(partner, b.partner) {
		return b
	}
	return s.refit(partner, b.model).describedAs(b.order, b.cost, b.certainty)
}

// Power says what swaps planted in the matched file come to. Each is a share of the swaps.
type Power struct {
	Found           float64 // of any two rows: put right
	Noticed         float64 // of any two rows: at least one is not shown to be right
	FoundNeighbours float64 // of adjacent rows: put right
}

// plantSwaps swaps two rows at a time, and puts each swap to the tests that a lone real one must pass.
// A standing of at least enough shows a row to be right.
func (s *solver) plantSwaps(partner []int, e evidence, enough float64) (p Power) {
	const swaps = 2000 // for a standard error of at most 1.1%
	rows, _ := paired(partner)
	n, random, holder := float64(len(rows)), newRandom(), holders(partner, s.X.Rows)
	// The rows of a planted swap count as misfits until it is undone, and so make every misfit less surprising.
	misfits, score := e.judge(partner)
	more, planted := min(1, max(misfits, misfits-outlierShare+2/n)), tiny
	for _, value := range e.eValues(partner) {
		score -= math.Log(mixed(value, more))
	}
	for range swaps * min(1, len(rows)) {
		i := rows[random.IntN(len(rows))]
		if k := holder[s.choices[i][random.IntN(len(s.choices[i]))]]; k >= 0 && k != i {
			found := score-e.swapGain(partner, i, k, more) > suggestive+math.Log(n*float64(len(s.choices[i])-1))
			p.Found, planted = p.Found+indicator(found), planted+1
			p.Noticed += indicator(found || min(e.standing(i, partner[k]), e.standing(k, partner[i])) < enough)
		}
	}
	neighbours := s.fitNeighbourSwaps(partner, e)
	for _, gain := range neighbours.gain {
		p.FoundNeighbours += indicator(!math.IsInf(gain, 0) && -gain*neighbours.temper > significant+math.Log(n))
	}
	return Power{p.Found / planted, p.Noticed / planted, p.FoundNeighbours / max(1, n-1)}
}
