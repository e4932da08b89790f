package compare

import (
	"slices"
	"strings"
)

// A basis is what pairs two headings. Its value says how far that is trusted, in choosing among the ways to read two tables.
type basis float64

const (
	unpaired   basis = 0
	byPosition basis = 0.3
	byLikeness basis = 0.8
	byName     basis = 1
)

// A matching gives each published heading of one direction at most one of the rerun's, and no two the same.
type matching struct {
	published, rerun []heading
	partner          []int // -1 for none
	basis            []basis
	taken            []bool
	repeated         map[string]int // how many of the rerun's are left with each spelling; made by lack
}

func match(published, rerun []heading) *matching {
	m := &matching{published: published, rerun: rerun}
	m.partner, m.basis, m.taken = slices.Repeat([]int{-1}, len(published)), make([]basis, len(published)), make([]bool, len(rerun))
	// pandas counts rows from 0 and R from 1.
	if len(published) > 0 && len(published) == len(rerun) && published[0].serial && rerun[0].serial && published[0].text != rerun[0].text {
		for i := range published {
			m.pair(i, i, byPosition)
		}
		return m
	}
	m.byKey(byName, func(h heading) string { return h.text })
	m.byKey(byName, func(h heading) string { return strings.ToLower(h.text) })
	m.byKey(byName, heading.spelling)
	m.byKey(byLikeness, heading.unordered)
	m.byLikeness()
	m.byPosition()
	return m
}

func (m *matching) pair(i, j int, b basis) { m.partner[i], m.basis[i], m.taken[j] = j, b, true }

func (m *matching) isComplete() bool { return !slices.Contains(m.partner, -1) }

// free returns the indices of the headings on each side that have no partner yet.
func (m *matching) free() (published, rerun []int) {
	for i, j := range m.partner {
		if j < 0 {
			published = append(published, i)
		}
	}
	for j, taken := range m.taken {
		if !taken && published != nil {
			rerun = append(rerun, j)
		}
	}
	return published, rerun
}

// byKey pairs headings that have the same key. If both sides repeat one equally often, those pair in their order.
func (m *matching) byKey(b basis, key func(heading) string) {
	group := func(headings []heading, free []int) map[string][]int {
		groups := make(map[string][]int, len(free))
		for _, i := range free {
			k := key(headings[i])
			groups[k] = append(groups[k], i)
		}
		return groups
	}
	published, rerun := m.free()
	partners := group(m.rerun, rerun)
	for k, same := range group(m.published, published) {
		if k == "" || len(same) != len(partners[k]) {
			continue
		}
		for n, i := range same {
			if len(same) == 1 {
				m.pair(i, partners[k][n], b)
			} else {
				m.pair(i, partners[k][n], byPosition)
			}
		}
	}
}

// mostLikenesses bounds the pairs of headings that are tried for likeness, whose count grows as a square.
const mostLikenesses = 250_000

// byLikeness pairs "Acc. (%)" with "accuracy", if each is more like the other than like any third.
func (m *matching) byLikeness() {
	type favourite struct {
		likeness float64
		index    int // -1 after a tie
	}
	prefer := func(f *favourite, likeness float64, index int) {
		if likeness > f.likeness {
			*f = favourite{likeness, index}
		} else if likeness == f.likeness {
			f.index = -1
		}
	}
	const rounds = 2 // A pair that is made may break a tie.
	for range rounds {
		published, rerun := m.free()
		if len(published)*len(rerun) > mostLikenesses {
			return
		}
		theirs, ours := make([]favourite, len(m.published)), make([]favourite, len(m.rerun))
		for _, i := range published {
			for _, j := range rerun {
				if l := likeness(m.published[i], m.rerun[j]); l > 0 && m.published[i].isBackedBy(m.rerun[j]) {
					prefer(&theirs[i], l, j)
					prefer(&ours[j], l, i)
				}
			}
		}
		for _, i := range published {
			if f := theirs[i]; f.likeness > 0 && f.index >= 0 && ours[f.index].index == i {
				m.pair(i, f.index, byLikeness)
			}
		}
	}
}

// byPosition pairs the rest, if there are as many on each side and no heading is known to stand in another place.
func (m *matching) byPosition() {
	if len(m.published) != len(m.rerun) {
		return
	}
	for i, j := range m.partner {
		if j >= 0 && j != i {
			return
		}
	}
	for i, j := range m.partner {
		theirs, ours := m.published[i], m.rerun[i]
		if j < 0 && theirs.isBackedBy(ours) && ours.isBackedBy(theirs) && !theirs.contradicts(ours) {
			m.pair(i, i, byPosition)
		}
	}
}

// fit is 1 if every published heading has a partner of its name, and 0 if none has a partner.
func (m *matching) fit() float64 {
	var sum float64
	for _, b := range m.basis {
		sum += float64(b)
	}
	return sum / float64(max(1, len(m.basis)))
}

// count returns how many headings were paired on at least so good a basis.
func (m *matching) count(least basis) (count int) {
	for _, b := range m.basis {
		if b >= least {
			count++
		}
	}
	return count
}

// isByHeading reports whether headings pair at least half.
func (m *matching) isByHeading() bool { return 2*m.count(byLikeness) >= len(m.basis) }
