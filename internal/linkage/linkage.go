// Package linkage finds which row of Y belongs to which row of X when Y is
// roughly linear in X and some rows are out of place.
//
// A regression proposes (model.go, mixture.go, search.go, order.go). Tests that
// hold even where the regression is wrong then decide (evidence.go, cycles.go,
// verdict.go). docs/math/recover-method.md describes both.
package linkage

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"phaselab/internal/numeric/matrix"
)

// An Estimator is a way to match rows.
type Estimator string

// The estimators. The empty Estimator is Alternating.
const (
	Alternating Estimator = "alternating" // regression and matching in turn
	Paper       Estimator = "paper"       // estimator (18), on centred columns
	Oracle      Estimator = "oracle"      // estimator (9), with given coefficients
)

// A Problem is two tables of finite numbers in any units.
// They may differ in their numbers of rows, and may have constant or collinear columns.
type Problem struct {
	X, Y matrix.Dense
	// Start gives each row of Y a different row of X, or -1. Nil pairs the rows in order.
	Start      []int
	ByID       bool    // Start does not come from the order of the rows, so a difference in their numbers implies no shift
	BothSorted bool    // each table is sorted by a column, so their ranks agree whatever the pairing
	Orders     []Order // that the rows of a whole file may have been put in
	// XBlock and YBlock, unless both are nil, number the blocks from 0. Rows match only within a block.
	XBlock, YBlock []int
	Estimator      Estimator
	// Coefficients (X.Cols × Y.Cols) and Intercept (nil for zero) are for Oracle.
	Coefficients matrix.Dense
	Intercept    []float64
	MovedShare   float64           // if positive, the share of Start's pairs that is known to be wrong
	Jobs         int               // goroutines at work; it never changes the result
	Progress     func(step string) // if not nil, is told of each step as it begins
}

// Limits on the size of a Problem.
const (
	MinRows    = 6          // of either table, for Alternating
	MaxRows    = 100_000    // of either table
	MaxColumns = 2_000      // of either table
	MaxCells   = 20_000_000 // of both together
)

// CheckSize reports whether an X of nx×p and a Y of ny×m are within the upper limits.
func CheckSize(nx, ny, p, m int) error {
	switch {
	case max(nx, ny) > MaxRows:
		return fmt.Errorf("too large: %d rows, and the limit is %d", max(nx, ny), MaxRows)
	case max(p, m) > MaxColumns:
		return fmt.Errorf("too large: %d columns, and the limit is %d", max(p, m), MaxColumns)
	case nx*p+ny*m > MaxCells:
		return fmt.Errorf("too large: %d cells, and the limit is %d", nx*p+ny*m, MaxCells)
	}
	return nil
}

// Check is CheckSize for Match, which cannot recover every row unless the rows determine the regression.
func Check(nx, ny, p, m int) error {
	if err := CheckSize(nx, ny, p, m); err != nil || min(nx, ny) >= p-1+MinRows {
		return err
	}
	return fmt.Errorf("too few rows for the columns: X has %d columns, which takes at least %d rows, and there are %d", p, p-1+MinRows, min(nx, ny))
}

// Match returns the partner that alternation proposes for each row of Y, or -1, before any caution and without trying their order.
func Match(ctx context.Context, p Problem) (partner []int, err error) {
	defer catch(&err)
	s := newSolver(ctx, p.withDefaults(), view{})
	if s.isEmpty() {
		return s.Start, nil
	}
	b := s.settle(s.Start, s.plantedClique(s.Start), nil)
	if b.logLikelihood < 0 {
		return s.Start, nil
	}
	return s.alternate(b, b.model).partner, nil
}

// A failure unwinds a search that was cancelled, or whose arithmetic broke down, to Match or Solve.
type failure struct{ error }

func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.error
	default:
		panic(r)
	}
}

// withDefaults also drops the starting pairs that the blocks forbid.
func (p Problem) withDefaults() Problem {
	p.Estimator, p.Jobs = cmp.Or(p.Estimator, Alternating), max(p.Jobs, 1)
	if p.Progress == nil {
		p.Progress = func(string) {}
	}
	if p.Start = slices.Clone(p.Start); p.Start == nil {
		p.Start = filled(p.Y.Rows, -1)
		copy(p.Start, indices(p.X.Rows))
	}
	for i, j := range p.Start {
		p.Start[i] = p.ifAllowed(i, j)
	}
	return p
}

// A block is rows of X and Y that may match one another.
type block struct{ x, y []int }

// split returns the blocks that have rows on both sides.
func (p Problem) split() []block {
	if p.XBlock == nil {
		return []block{{indices(p.X.Rows), indices(p.Y.Rows)}}
	}
	blocks := make([]block, max(slices.Max(p.XBlock), slices.Max(p.YBlock))+1)
	for j, id := range p.XBlock {
		blocks[id].x = append(blocks[id].x, j)
	}
	for i, id := range p.YBlock {
		blocks[id].y = append(blocks[id].y, i)
	}
	return slices.DeleteFunc(blocks, func(b block) bool { return b.x == nil || b.y == nil })
}

// ifAllowed returns j, or -1 if row i of Y is in another block.
func (p Problem) ifAllowed(i, j int) int {
	if j >= 0 && p.XBlock != nil && p.XBlock[j] != p.YBlock[i] {
		return -1
	}
	return j
}
