package assign

import (
	"math"
	"slices"
)

// These affect speed only.
const (
	// chainLength is the most rows that one free row displaces before a search takes over.
	chainLength = 16
	// With more than this many quarters of the rows free, the start is not worth its time.
	maxFreeQuarters = 3
	// Reduction transfer pays once more than one row in this many is free.
	transferOneIn = 10
)

// maxPriceSize is near the square root of the largest float64.
const maxPriceSize = 1e150

// start matches most rows of an easy problem from the shortlists alone, by Jonker and
// Volgenant's reduction transfer and augmenting row reduction.
func (s *solver) start() {
	free := s.matchRowMinima()
	if free > s.rows/4*maxFreeQuarters {
		return // Rows that crowd onto so few columns are better left to the auction.
	}
	lowest := s.lowestPrice()
	if free > s.rows/transferOneIn {
		// Making held columns dearer to take keeps the searches short.
		for i := range int32(s.rows) {
			if s.column[i] != none {
				s.claim(i, lowest)
			}
		}
	}
	for i := range int32(s.rows) {
		for row, k := i, 0; row != none && s.column[row] == none && k < chainLength; k++ {
			row = s.claim(row, lowest)
		}
	}
}

// matchRowMinima gives each column to the cheapest of the rows that like it best, and
// counts the rows left free. It runs while every price is 0, so net costs are costs.
func (s *solver) matchRowMinima() (free int) {
	free = s.rows
	for i := range int32(s.rows) {
		l := &s.lists[i]
		k := slices.Index(l.cost[:l.length], l.least)
		if k < 0 {
			continue
		}
		j, cost := l.column[k], l.cost[k]
		if rival := s.owner[j]; rival == none {
			free--
			s.match(i, j, cost)
		} else if cost < s.paid[rival] {
			s.column[rival] = none
			s.match(i, j, cost)
		}
	}
	return free
}

// claim gives row i its best column, if its shortlist shows which that is, and lowers the
// price until the second best is as good. It returns the row that held the column, or none.
func (s *solver) claim(i int32, lowest float64) (holder int32) {
	l := &s.lists[i]
	j, best, second := s.bestTwo(i)
	margin := min(second, l.floor) - best
	if !(margin > 0) || s.column[i] != none && s.column[i] != j {
		return none
	}
	holder = s.owner[j]
	if holder != none {
		s.column[holder] = none
	}
	s.match(i, j, l.cost[slices.Index(l.column[:], j)])
	s.price[j] = max(s.price[j]-margin, lowest)
	return holder
}

// lowestPrice keeps the start's prices within the size of every row's least cost, so that
// huge costs do not swamp small ones, and far from making any net cost overflow.
func (s *solver) lowestPrice() float64 {
	size := maxPriceSize
	for i := range s.lists {
		if least := math.Abs(s.lists[i].least); least < size {
			size = least
		}
	}
	return 0 - size // never -0
}
