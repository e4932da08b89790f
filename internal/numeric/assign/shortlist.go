package assign

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
)

const (
	// A shortlist takes what lies below the lane minimum of this rank: about 20 columns.
	cutRank = 15
	// listRoom is the most columns that a shortlist holds.
	listRoom = 32
)

type shortlist struct {
	least  float64 // the least net cost when the list was drawn up
	floor  float64 // no column off the list has a lower net cost
	length int
	column [listRoom]int32
	cost   [listRoom]float64
}

type shortlists struct {
	kernels kernels
	lists   []shortlist // by row
	marks   []uint32
	found   []int32
	minima  [lanes]float64
	ranks   [lanes]int64
	sorted  [lanes]float64
}

func newShortlists(rows, cols int, k kernels) shortlists {
	return shortlists{
		kernels: k,
		lists:   make([]shortlist, rows),
		marks:   make([]uint32, cols/lanes+1),
		found:   make([]int32, cols+2),
	}
}

// listAll draws up every shortlist, and rejects NaN and -Inf on the way.
func (s *solver) listAll(ctx context.Context) error {
	for top := 0; top < s.rows; top += s.tileRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		tile := s.tile(top)
		for i := range s.height(top) {
			row := tile[i*s.cols:][:s.cols]
			if j := s.list(int32(top+i), row); j != none {
				return &entryError{top + i, int(j), row[j]}
			}
		}
	}
	return nil
}

// list draws up row i's shortlist at the present prices.
// It returns a column that holds NaN or -Inf, or none.
func (s *solver) list(i int32, row []float64) (bad int32) {
	least, floor := s.cut(row)
	found := s.below(row, floor)
	if len(found) == 0 && floor < inf {
		found = s.ties(i, row, floor)
	}
	for _, j := range found {
		if !(row[j] > -inf) {
			return j
		}
	}
	if len(found) > listRoom {
		net := func(j int32) float64 { return row[j] - s.price[j] }
		slices.SortFunc(found, func(a, b int32) int { return cmp.Or(cmp.Compare(net(a), net(b)), cmp.Compare(a, b)) })
		floor, found = net(found[listRoom]), found[:listRoom]
	}
	l := &s.lists[i]
	l.least, l.floor, l.length = least, floor, len(found)
	for k, j := range found {
		l.column[k], l.cost[k] = j, row[j]
	}
	return none
}

// cut returns the row's least net cost, and one that few of its columns are below.
func (s *solver) cut(row []float64) (least, floor float64) {
	s.kernels.laneMinima(&s.minima, row, s.price)
	s.kernels.rank(&s.ranks, &s.minima)
	// Placing the minima by rank needs no branch. Ties leave some ranks vacant.
	var taken uint32
	for lane, rank := range &s.ranks {
		place := uint(rank) % lanes
		s.sorted[place] = s.minima[lane]
		taken |= 1 << place
	}
	return s.sorted[0], s.sorted[bits.Len32(taken%(2<<cutRank))-1]
}

// below returns the columns whose net cost is below limit or NaN, until the next call.
func (s *solver) below(row []float64, limit float64) []int32 {
	s.kernels.markBelow(s.marks, row, s.price, limit)
	found, n := s.found, 0
	for block, marks := range s.marks {
		// Writing two columns whether or not they are marked spares most mispredicted branches.
		base, end := int32(block*lanes), n+bits.OnesCount32(marks)
		found[n] = base + int32(bits.TrailingZeros32(marks))
		marks &= marks - 1
		found[n+1] = base + int32(bits.TrailingZeros32(marks))
		for n += 2; n < end; n++ {
			marks &= marks - 1
			found[n] = base + int32(bits.TrailingZeros32(marks))
		}
		n = end
	}
	return found[:n]
}

// ties returns some columns at the row's least net cost. They start from column i,
// so that equal rows do not all want the same ones.
func (s *solver) ties(i int32, row []float64, least float64) []int32 {
	found := s.below(row, math.Nextafter(least, inf))
	start, _ := slices.BinarySearch(found, i)
	count := min(listRoom, len(found))
	return found[min(start, len(found)-count):][:count]
}
