// Package assign solves the linear assignment problem by shortest augmenting
// paths, in memory that grows with the sides of the matrix, plus a bounded cache.
//
// One pass over the costs gives each row a shortlist of its best columns and a
// floor under all the others. Column prices only fall, so a floor stays true for
// ever, and a search rereads a row only when its distance reaches that floor.
// When searches grow long, an auction first brings the prices near their final
// values. The auction affects speed alone: the searches are exact from any prices.
//
// The result is optimal up to the rounding of sums of costs, with no tolerance,
// and has the same bits on every kernel and platform.
package assign

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"phaselab/internal/numeric/isa"
)

// ErrInfeasible means that every full matching uses a forbidden pair.
var ErrInfeasible = errors.New("no assignment avoids the forbidden pairs")

var errOverflow = errors.New("the costs are too large to add up; scale them down, and forbid pairs with +Inf")

// Costs is a matrix read a few rows at a time. An entry of +Inf forbids a pair.
type Costs interface {
	Dims() (rows, cols int)
	// Rows fills dst with count rows, row after row, with the same bits each time.
	Rows(first, count int, dst []float64)
	// T returns the transpose, without copying the entries.
	T() Costs
}

// A Solution is a matching of least cost, with the prices that prove it:
// RowPrice[i] + ColumnPrice[j] is at most cost(i, j), and equal on matched pairs.
// If one side is longer, its prices are at most 0, and 0 where unmatched.
type Solution struct {
	Column                []int // the column of each row, or -1
	Cost                  float64
	RowPrice, ColumnPrice []float64
}

// Solve matches every line of the shorter side at the least total cost.
// An entry of NaN or -Inf is an error.
func Solve(ctx context.Context, costs Costs) (Solution, error) {
	return solve(ctx, costs, isa.Default(), cacheEntries)
}

func solve(ctx context.Context, costs Costs, set isa.Set, cacheLimit int) (Solution, error) {
	rows, cols := costs.Dims()
	if rows < 0 || cols < 0 || max(rows, cols) > math.MaxInt32 {
		return Solution{}, fmt.Errorf("cannot match %d rows with %d columns", rows, cols)
	}
	tall := rows > cols
	if tall {
		costs = costs.T()
	}
	s := newSolver(newReader(costs, cacheLimit), kernelsFor[set])
	if err := s.run(ctx); err != nil {
		if bad, ok := errors.AsType[*entryError](err); ok && tall {
			bad.row, bad.col = bad.col, bad.row
		}
		return Solution{}, err
	}
	return s.solution(tall)
}

type entryError struct {
	row, col int
	value    float64
}

func (e *entryError) Error() string {
	return fmt.Sprintf("the cost at row %d, column %d (counting from 0) is %v; a cost must be a number or +Inf",
		e.row, e.col, e.value)
}

// none marks a row or column with no partner.
const none = -1

// A solver matches every row of a matrix that has no more rows than columns.
// A matched row always holds a column of least net cost: cost minus column price.
type solver struct {
	*reader
	shortlists
	search

	price  []float64 // by column
	owner  []int32   // by column
	column []int32   // by row
	paid   []float64 // by row: the cost of its column
}

func newSolver(r *reader, k kernels) *solver {
	return &solver{
		reader:     r,
		shortlists: newShortlists(r.rows, r.cols, k),
		search:     newSearch(r.rows, r.cols),
		price:      make([]float64, r.cols),
		owner:      filled[int32](r.cols, none),
		column:     filled[int32](r.rows, none),
		paid:       make([]float64, r.rows),
	}
}

func (s *solver) run(ctx context.Context) error {
	if err := s.listAll(ctx); err != nil {
		return err
	}
	s.start()
	// An auction would lower the prices of columns that end unmatched, which must stay 0.
	if s.rows == s.cols {
		if done, err := s.matchRows(ctx, s.rows/2); done || err != nil {
			return err
		}
		if err := s.auction(ctx); err != nil {
			return err
		}
	}
	_, err := s.matchRows(ctx, math.MaxInt)
	return err
}

// matchRows matches the free rows, unless it needs more than budget row reads.
func (s *solver) matchRows(ctx context.Context, budget int) (done bool, err error) {
	s.reads = 0
	for i := range int32(s.rows) {
		if s.column[i] != none {
			continue
		}
		if err := ctx.Err(); err != nil || s.reads > budget {
			return false, err
		}
		if err := s.augment(ctx, i); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (s *solver) match(i, j int32, cost float64) {
	s.column[i], s.owner[j], s.paid[i] = j, i, cost
}

func (s *solver) rowPrice(i int32) float64 { return s.paid[i] - s.price[s.column[i]] }

func (s *solver) solution(transposed bool) (Solution, error) {
	out := Solution{RowPrice: make([]float64, s.rows), ColumnPrice: s.price}
	for i := range int32(s.rows) {
		out.Cost += s.paid[i]
		out.RowPrice[i] = s.rowPrice(i)
		if !finite(out.Cost) || !finite(out.RowPrice[i]) {
			return Solution{}, errOverflow
		}
	}
	partners := s.column
	if transposed {
		partners = s.owner
		out.RowPrice, out.ColumnPrice = out.ColumnPrice, out.RowPrice
	}
	out.Column = make([]int, len(partners))
	for i, j := range partners {
		out.Column[i] = int(j)
	}
	return out, nil
}

var inf = math.Inf(1)

func finite(x float64) bool { return math.Abs(x) < inf }

func filled[T any](n int, value T) []T { return slices.Repeat([]T{value}, n) }
