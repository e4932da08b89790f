package blind

import "gonum.org/v1/gonum/floats"

// leastGain is what a run of staying rows must gain to be looked at first, as a share of the mean gᵢᵢ. It is tuned by timing.
const leastGain = 0.01

// A searchOrder groups rows by how likely they are to be on a bad cycle, which changes no verdict.
//
// A moved row adds to YᵀX in favour of staying where it is, and not of its true
// match. So most bad cycles are runs of rows that all stay, joined by a few other arcs.
type searchOrder struct {
	staying []float64 // the gain uᵢ·xᵢ of each moved row, for the caller to fill
	ranks   []int8    // each row's group
	groups  [unmoved + 1][]int
}

const (
	onRun = iota // a run that gains at least leastGain on the truth
	offRun
	unmoved
)

func newSearchOrder(n int) searchOrder {
	return searchOrder{staying: make([]float64, n), ranks: make([]int8, n)}
}

// sort makes the groups, given each row's gain by the truth.
func (t *searchOrder) sort(perm []int, own []float64) {
	for i := range t.ranks {
		t.ranks[i] = unmoved
	}
	least := leastGain * floats.Sum(own) / float64(len(own))
	// Row perm[j] stays by taking the true match of row j, so the runs lie along the cycles of perm.
	for j := range perm {
		for run := 0.0; perm[j] != j && t.ranks[j] == unmoved; j = perm[j] {
			i := perm[j]
			next := max(run+t.staying[i]-(own[i]+own[j])/2, 0)
			t.ranks[j] = offRun
			if max(run, next) >= least {
				t.ranks[j] = onRun
			}
			run = next
		}
	}
	// Rows that are neighbours are the quickest to gather into a tile.
	for rank := range t.groups {
		t.groups[rank] = t.groups[rank][:0]
	}
	for i, rank := range t.ranks {
		t.groups[rank] = append(t.groups[rank], i)
	}
}
