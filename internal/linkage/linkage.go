// Package linkage finds which row of Y belongs to which row of X when Y is
// roughly linear in X and some rows are out of place. It says how sure it is
// of each row, and whether the matching as a whole can be trusted.
// docs/recover-method.md describes the method.
package linkage

import (
	"errors"
	"fmt"
	"math"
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

// A Problem is two tables of finite numbers, in any units. They may differ in
// their numbers of rows, and may have constant or collinear columns.
type Problem struct {
	X, Y matrix.Dense
	// Start gives, for each row of Y, the row of X that it stands beside, or
	// -1. No row of X may appear twice. Nil pairs the rows in order.
	Start []int
	// XBlock and YBlock, unless both are nil, allow only matches of equal ids.
	XBlock, YBlock []int
	Estimator      Estimator
	// Coefficients (X.Cols × Y.Cols) and Intercept (nil for zero) are for Oracle.
	Coefficients matrix.Dense
	Intercept    []float64
	// Jobs limits the goroutines at work; 0 means 1. It never changes the result.
	Jobs int
}

// A Result is a matching and the evidence for it. Every slice but Intercept
// has an entry for each row of Y.
type Result struct {
	Match      []int     // the row of X, or -1
	Confidence []float64 // the probability that Match is right; 0 where it is -1
	// Suspect marks rows that do not belong beside their Start partner, whether
	// or not a new one was identified.
	Suspect []bool
	// Stays marks rows of a trusted result that very likely belong beside their
	// Start partner, going by the share of rows that was found to be out of place.
	// Confidence assumes a larger share, and in a narrow file can be far lower.
	Stays []bool
	// Ambiguous marks rows that have a duplicate, or whose match has one. Where
	// ties are commonplace, they do not count against a row that Stays.
	Ambiguous []bool
	// Y ≈ X·Coefficients + Intercept, in the data's units, corrected for the
	// rows that are out of place. Redundant columns of X get zeros.
	Coefficients matrix.Dense
	Intercept    []float64
	// MisfitBefore and MisfitAfter are the root mean square residuals beside the
	// Start and Match partners, in units of the noise: near 1 for a true pair,
	// and NaN with no partner.
	MisfitBefore, MisfitAfter []float64
	Moved                     float64 // the estimated share of Start's pairs that are wrong
	Trusted                   bool
	Reason                    string // what was found, or why it is not trusted
}

// Limits on the size of a Problem.
const (
	MaxRows    = 100_000    // of either table; time grows with the product of the two
	MaxColumns = 2_000      // of either table
	MaxCells   = 20_000_000 // of both together
)

// spareRows is how many more pairs than columns of X a regression needs.
const spareRows = 5

// ErrTooLarge is wrapped by the error for a Problem beyond the limits.
var ErrTooLarge = errors.New("too large")

// A TooFewRowsError means that any matching would fit, so none can be found.
type TooFewRowsError struct {
	Rows    int // of the shorter table
	Columns int // of X
	Need    int // the fewest rows that would do
}

func (e *TooFewRowsError) Error() string {
	return fmt.Sprintf("too few rows for the columns: X has %d columns, which takes at least %d rows, and there are %d",
		e.Columns, e.Need, e.Rows)
}

// Check reports whether Alternating accepts an X of nx×p and a Y of ny×m.
// The other methods fit nothing in order to match, and accept fewer rows.
func Check(nx, ny, p, m int) error {
	switch {
	case min(nx, ny, p, m) < 1:
		return errors.New("both X and Y must have a row and a column")
	case max(nx, ny) > MaxRows:
		return fmt.Errorf("%w: %d rows, and the limit is %d", ErrTooLarge, max(nx, ny), MaxRows)
	case max(p, m) > MaxColumns:
		return fmt.Errorf("%w: %d columns, and the limit is %d", ErrTooLarge, max(p, m), MaxColumns)
	case nx*p+ny*m > MaxCells:
		return fmt.Errorf("%w: %d cells, and the limit is %d", ErrTooLarge, nx*p+ny*m, MaxCells)
	case min(nx, ny) < p+spareRows:
		return &TooFewRowsError{Rows: min(nx, ny), Columns: p, Need: p + spareRows}
	}
	return nil
}

// validated returns p with its defaults filled in.
func (p Problem) validated() (Problem, error) {
	if p.Estimator == "" {
		p.Estimator = Alternating
	}
	p.Jobs = max(p.Jobs, 1)
	var few *TooFewRowsError
	if err := Check(p.X.Rows, p.Y.Rows, p.X.Cols, p.Y.Cols); err != nil && (p.Estimator == Alternating || !errors.As(err, &few)) {
		return p, err
	}
	switch {
	case p.Estimator != Alternating && p.Estimator != Paper && p.Estimator != Oracle:
		return p, fmt.Errorf("unknown method %q", p.Estimator)
	case !finite(p.X) || !finite(p.Y):
		return p, errors.New("both X and Y must hold finite numbers")
	case (p.XBlock != nil || p.YBlock != nil) && (len(p.XBlock) != p.X.Rows || len(p.YBlock) != p.Y.Rows):
		return p, errors.New("every row of X and Y needs a block, or none")
	case p.Start != nil && len(p.Start) != p.Y.Rows:
		return p, fmt.Errorf("the starting pairing has %d rows, and Y has %d", len(p.Start), p.Y.Rows)
	}
	if p.Estimator == Oracle {
		b := p.Coefficients
		if b.Rows != p.X.Cols || b.Cols != p.Y.Cols || p.Intercept != nil && len(p.Intercept) != p.Y.Cols {
			return p, fmt.Errorf("the coefficients are %d×%d, and must be %d×%d with an intercept for every column or none",
				b.Rows, b.Cols, p.X.Cols, p.Y.Cols)
		}
		if !finite(b) || !finite(column(p.Intercept)) {
			return p, errors.New("the coefficients must be finite numbers")
		}
	}
	if p.Start == nil {
		p.Start = filled(p.Y.Rows, -1)
		for i := range min(p.X.Rows, p.Y.Rows) {
			p.Start[i] = i
		}
	}
	taken := make([]bool, p.X.Rows)
	for _, j := range p.Start {
		if j < -1 || j >= p.X.Rows || j >= 0 && taken[j] {
			return p, fmt.Errorf("the starting pairing repeats row %d of X, or there is no such row", j)
		}
		if j >= 0 {
			taken[j] = true
		}
	}
	return p, nil
}

func finite(a matrix.Dense) bool {
	for j := range a.Cols {
		for _, v := range a.Col(j) {
			if math.IsNaN(v) || math.IsInf(v, 0) {
				return false
			}
		}
	}
	return true
}

// column views v as a matrix of one column.
func column(v []float64) matrix.Dense {
	return matrix.Dense{Rows: len(v), Cols: 1, Stride: len(v), Data: v}
}

func filled[T any](n int, value T) []T { return slices.Repeat([]T{value}, n) }
