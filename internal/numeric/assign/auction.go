package assign

import (
	"context"
	"slices"
)

// These affect speed only. They were chosen on the matrices of BenchmarkDense.
const (
	firstBid   = 1.0 / 16 // the least bid of the first round, as a share of the price range
	shrink     = 4        // the least bid falls by this factor each round
	stragglers = 200      // a round may leave one row in this many unmatched
	bidsPerRow = 200      // ends a round that forbidden pairs would make endless
)

// auction lowers the prices towards optimal ones by Bertsekas's auction with
// ε-scaling, and leaves every row unmatched. Its scale is the price range that the
// start and the searches have reached, so huge costs that no one pays do not
// swamp small ones.
func (s *solver) auction(ctx context.Context) error {
	scale := -slices.Min(s.price)
	if scale == 0 || !finite(scale) {
		return nil
	}
	// Rank-one costs need the finest bids: swapping neighbours changes them by about scale/n².
	n := float64(s.rows)
	for fraction := firstBid; fraction > 1/(n*n); fraction /= shrink {
		leastBid := float64(scale * fraction)
		free := s.unmatchAll()
		for bids := 0; len(free) > s.rows/stragglers && bids < bidsPerRow*s.rows; {
			bids += len(free)
			outbid := free[:0]
			for k := range free {
				if err := ctx.Err(); err != nil {
					return err
				}
				if loser := s.bid(free[k], free[k+1:], leastBid, scale); loser != none {
					outbid = append(outbid, loser)
				}
			}
			free = outbid
		}
	}
	s.unmatchAll()
	return nil
}

// unmatchAll frees every row of a square problem and lists them.
func (s *solver) unmatchAll() []int32 {
	free := make([]int32, s.rows)
	for i := range free {
		free[i], s.column[i], s.owner[i] = int32(i), none, none
	}
	return free
}

// bid gives row i its best column, at a price that makes it worse than the second
// best by leastBid. It returns the row that loses the column, or none.
func (s *solver) bid(i int32, waiting []int32, leastBid, maxMargin float64) (loser int32) {
	j, best, second := s.bestTwo(i)
	if best > s.lists[i].floor {
		s.list(i, s.row(i, s.outdated(waiting)))
		j, best, second = s.bestTwo(i)
	}
	if !finite(best) {
		return none // The searches will say why.
	}
	s.price[j] -= min(min(second, s.lists[i].floor)-best, maxMargin) + leastBid
	loser, s.owner[j] = s.owner[j], i
	return loser
}

// outdated forecasts those of the rows whose shortlists have fallen behind the prices.
func (s *solver) outdated(rows []int32) forecast {
	return func(offer func(row int32) bool) {
		for _, i := range rows {
			if _, best, _ := s.bestTwo(i); best > s.lists[i].floor && !offer(i) {
				return
			}
		}
	}
}

// bestTwo returns the best column on row i's shortlist and the two least net costs there.
func (s *solver) bestTwo(i int32) (column int32, best, second float64) {
	l := &s.lists[i]
	column, best, second = none, inf, inf
	for k, j := range l.column[:l.length] {
		if net := l.cost[k] - s.price[j]; net < best {
			column, best, second = j, net, best
		} else if net < second {
			second = net
		}
	}
	return column, best, second
}
