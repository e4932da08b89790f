package linkage

import (
	"fmt"
	"math"
)

// A verdict says whether a finding can be trusted, or why not.
type verdict int

const (
	sound verdict = iota
	nothingToFit
	unrelated
	unidentified
	overfitted
	orderOnly
)

func (s *solver) judge(f finding) verdict {
	switch {
	case f.anchor == nil:
		return nothingToFit
	case f.model == nil:
		return unrelated
	}
	half, anchored := float64(min(s.X.Rows, s.Y.Rows))/2, sum(f.stayed)
	// A few wrong pairs, picked from many, can vouch for one another.
	related := f.anchor.kept > 0.25 && f.anchor.evidence > minEvidence+(1-f.anchor.kept)*float64(s.x.Rows*s.y.Rows)/4
	// A relation seen before any matching was tried vouches for pairs that had
	// little choice. Otherwise the fit must beat the best matching of unrelated
	// rows, and as clustered data can do that too, single rows must be decisive.
	beatsChance := s.surplus(f) > minEvidence
	byRows := beatsChance && s.decisive(f) > 0.8*half
	byBlocks := related && s.XBlock != nil && s.pairs() < 30*float64(s.Y.Rows)
	vouched := byRows || byBlocks || related && (anchored > half || beatsChance && anchored > half/2)
	switch {
	case !vouched && !related:
		return unrelated
	case s.expectedRight(f) < half:
		return unidentified
	case !vouched:
		return overfitted
	case (anchored > half || !byRows && !byBlocks) && s.orderExplains(f):
		return orderOnly
	case !byRows && sortedByAColumn(s.X) && sortedByAColumn(s.Y):
		// Sorting each file on its own leaves rows near their partners, where they pass for right.
		return orderOnly
	}
	return sound
}

// expectedRight is how many pairs should be right, up to exact duplicates.
func (s *solver) expectedRight(f finding) float64 {
	right := 0.0
	for i, probability := range f.of(f.match) {
		if j := f.match[i]; j >= 0 && j != f.anchor.partner[i] {
			probability = min(1, probability*s.twins.copies(i, j))
		}
		right += probability
	}
	return right
}

// decisive counts the pairs that are beyond doubt, up to exact duplicates.
func (s *solver) decisive(f finding) float64 {
	count, plain := 0.0, f.of(f.match)
	for i, c := range f.confidence(f.match, f.prior) {
		if j := f.match[i]; c >= 0.99 || j >= 0 && s.twins.copies(i, j) > 1 && plain[i] >= 0.3 {
			count++
		}
	}
	return count
}

// surplus is the left-out log likelihood ratio of the matching, less the nats
// that it takes to name the matching, and less what chance would add to the
// best of so many fits (Chernoff's bound for a chi-squared).
func (s *solver) surplus(f finding) float64 {
	ratios, gain, cost := f.model.logRatios(f.match), 0.0, 0.0
	kept := f.prior.stayed / (f.prior.stayed + f.prior.broken)
	for _, b := range s.blocks {
		places := float64(len(b.x))
		for _, i := range b.y {
			if j := f.match[i]; j >= 0 && j == f.anchor.partner[i] {
				places--
			}
		}
		for _, i := range b.y {
			switch j := f.match[i]; {
			case j < 0:
				continue
			case j == f.anchor.partner[i]:
				cost -= math.Log(kept)
			default:
				cost += math.Log(places / (1 - kept))
				places--
			}
			gain += max(ratios[i], -math.Log(float64(s.Y.Rows)))
		}
	}
	if freedom := float64(s.x.Rows * s.y.Rows); s.Estimator != Oracle && gain > 0 {
		cost += freedom / 2 * max(0, math.Log(2+2*gain/freedom)-1)
	}
	return gain - cost
}

func (s *solver) explain(v verdict, f finding, r Result) string {
	switch v {
	case nothingToFit:
		return "nothing can be checked: X or Y does not vary, there are too few rows for the columns, or no block has rows in both"
	case unrelated:
		return "no relation between X and Y holds up on rows left out of the fit: the files are unrelated, or too few rows are still in place to learn from"
	case unidentified:
		return fmt.Sprintf("X and Y are related, but only about %.0f%% of these pairs are likely to be right",
			100*s.expectedRight(f)/float64(min(s.X.Rows, s.Y.Rows)))
	case overfitted:
		return "X and Y are related, but this matching fits no better than a wrong one could by chance"
	case orderOnly:
		return "rows fit their neighbours as well as their partners: the files share an order, a cycle or a grouping, but nothing ties one row to another"
	}
	return s.describe(r)
}

// describe says how a trusted matching differs from Start.
func (s *solver) describe(r Result) string {
	var changed, stuck, last, lastRow, forward, backward int
	var breaks []int // rows of Y at which the offset from Start's order changes
	last = -1
	for i, j := range r.Match {
		if j != s.Start[i] {
			changed++
		} else if r.Suspect[i] {
			stuck++
		}
		if j < 0 {
			continue
		}
		switch {
		case last < 0:
		case j-last == i-lastRow || s.Start[i] >= 0 && j-last == s.Start[i]-s.Start[lastRow]:
			forward++
		case j-last == lastRow-i:
			backward++
		default:
			breaks = append(breaks, j-last)
		}
		last, lastRow = j, i
	}
	pairs := matched(r.Match)
	text := fmt.Sprintf("%d of %d rows of Y were out of place", changed, len(r.Match))
	switch {
	case changed == 0 && stuck == 0:
		return "no row stands out as misplaced"
	case changed == 0:
		text = "no row could be given a better partner"
	case backward > pairs/2:
		text += ": Y is in reversed order"
	case len(breaks) == 1 && breaks[0] < -pairs/2:
		text += ": Y is rotated, with rows from one end at the other"
	case forward > pairs/2 && changed > 2*len(breaks)+1:
		text += ": they are shifted, as by deleted or inserted rows"
	}
	if stuck > 0 {
		text += fmt.Sprintf("; %d left in place fit badly, but the data do not say where they belong", stuck)
	}
	return text
}
