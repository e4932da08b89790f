package assign

import (
	"context"
	"math"
	"math/bits"
)

// A step is the last edge of the best known path to a column.
type step struct {
	row  int32
	cost float64
}

// A visit records how the search reached a row.
type visit struct {
	distance float64
	offset   float64 // a column's distance through this row is offset + net cost
	relisted bool
}

// search is the state of Dijkstra's algorithm from one free row.
type search struct {
	distance []float64 // by column; +Inf between searches
	via      []step    // by column
	visits   []visit   // by row
	touched  []int32   // columns with a finite distance
	visited  []int32   // rows
	queue    queue     // matched columns j, and ^i for the floor of row i
	now      float64   // the distance of the last column settled
	goal     int32     // the nearest free column so far
	limit    float64   // its distance
}

func newSearch(rows, cols int) search {
	return search{distance: filled(cols, inf), via: make([]step, cols), visits: make([]visit, rows)}
}

// augment matches the free row root along a shortest path to a free column.
func (s *solver) augment(ctx context.Context, root int32) error {
	s.touched, s.visited, s.queue = s.touched[:0], s.visited[:0], s.queue[:0]
	s.goal, s.limit = none, inf
	s.visit(root, visit{distance: -inf})
	for len(s.queue) > 0 && s.queue[0].distance < s.limit {
		switch next := s.queue.pop(); {
		case next.id < 0:
			if err := ctx.Err(); err != nil {
				return err
			}
			s.lookPastFloor(^next.id)
		case next.distance == s.distance[next.id]: // otherwise a shorter path has replaced it
			i := s.owner[next.id]
			s.visit(i, visit{distance: next.distance, offset: next.distance - s.rowPrice(i)})
		}
	}
	if s.goal == none {
		return s.explainDeadEnd()
	}
	for _, i := range s.visited[1:] {
		s.price[s.column[i]] -= s.limit - s.visits[i].distance
	}
	for j := s.goal; j != none; {
		last := s.via[j]
		released := s.column[last.row]
		s.match(last.row, j, last.cost)
		j = released
	}
	for _, j := range s.touched {
		s.distance[j] = inf
	}
	return nil
}

func (s *solver) visit(i int32, v visit) {
	s.visits[i], s.now = v, v.distance
	s.visited = append(s.visited, i)
	s.relaxShortlist(i)
}

func (s *solver) relaxShortlist(i int32) {
	l, offset := &s.lists[i], s.visits[i].offset
	price, distance, limit := s.price, s.distance, s.limit
	// Which edges help is unpredictable, so they are found first without branching.
	var shorter uint32
	for k, j := range l.column[:l.length] {
		d := offset + (l.cost[k] - price[j])
		shorter |= (bit(d < distance[j]) & bit(d < limit)) << (k % listRoom)
	}
	for ; shorter != 0; shorter &= shorter - 1 {
		k := bits.TrailingZeros32(shorter)
		j := l.column[k]
		s.reach(j, offset+(l.cost[k]-price[j]), step{i, l.cost[k]})
	}
	if d := offset + l.floor; d < s.limit {
		s.queue.push(item{d, ^i})
	}
}

// lookPastFloor runs when a column off row i's shortlist could be the next nearest.
// A new list usually raises the floor enough; failing that, the whole row is used.
func (s *solver) lookPastFloor(i int32) {
	row, v := s.row(i, s.nearFloors), &s.visits[i]
	if !v.relisted {
		v.relisted = true
		s.list(i, row)
		s.relaxShortlist(i)
		return
	}
	for _, j := range s.below(row, math.Nextafter(s.limit-v.offset, inf)) {
		if d := v.offset + (row[j] - s.price[j]); d < s.distance[j] {
			s.reach(j, d, step{i, row[j]})
		}
	}
}

// nearFloors forecasts the rows whose floors are near the head of the queue.
func (s *solver) nearFloors(offer func(row int32) bool) {
	const lookAhead = 64
	for _, next := range s.queue[:min(lookAhead, len(s.queue))] {
		if next.id < 0 && !offer(^next.id) {
			return
		}
	}
}

// reach records a path to column j if it is the shortest so far and could matter.
func (s *solver) reach(j int32, d float64, last step) {
	// Rounding must not shorten a path as it grows: that could reopen a settled column and loop.
	if d < s.now {
		d = s.now
	}
	if d >= s.distance[j] || d >= s.limit {
		return
	}
	if s.distance[j] == inf {
		s.touched = append(s.touched, j)
	}
	s.distance[j], s.via[j] = d, last
	if s.owner[j] == none {
		s.goal, s.limit = j, d
	} else {
		s.queue.push(item{d, j})
	}
}

// explainDeadEnd tells a search that ran out of edges from one whose distances overflowed.
func (s *solver) explainDeadEnd() error {
	reached := make([]bool, s.cols)
	for _, i := range s.visited[1:] {
		reached[s.column[i]] = true
	}
	for _, i := range s.visited {
		for j, cost := range s.row(i, nil) {
			if cost < inf && !reached[j] {
				return errOverflow
			}
		}
	}
	return ErrInfeasible
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
