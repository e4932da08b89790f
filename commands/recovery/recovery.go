// Package recovery takes two files whose rows have come apart to a matching, and writes out the join.
// The statistics are in package linkage.
package recovery

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"phaselab/commands/recovery/dataset"
	"phaselab/internal/fault"
	"phaselab/internal/linkage"
	"phaselab/internal/outdir"
	"phaselab/internal/sheet"
)

// A Source says how to read one of the two files.
type Source struct {
	Path       string
	Tab        string // worksheet; empty to find it
	HeaderLine int    // as dataset.New takes it
	Columns    string // a list for dataset.Table.Choose; empty to go by the roles
	Block      string // column; empty for none
}

// A Request is one recovery.
type Request struct {
	X, Y         Source
	Estimator    linkage.Estimator
	Coefficients string // file, for linkage.Oracle
	Jobs         int
}

// A Join is a finished recovery.
type Join struct {
	method linkage.Estimator
	x, y   *side
	result linkage.Result
	pairs  []pair // one for each data row of Y
	spare  []int  // the data rows of X without a partner
}

// Run reads the files and matches their rows.
func Run(ctx context.Context, r Request) (*Join, error) {
	x, y, err := readSides(r.X, r.Y)
	if err != nil {
		return nil, err
	}
	problem := linkage.Problem{Estimator: r.Estimator, Jobs: r.Jobs}
	if r.Estimator == linkage.Oracle {
		if problem.Coefficients, problem.Intercept, err = readCoefficients(r.Coefficients, x, y); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(x.setAside(), y.setAside()); err != nil {
		return nil, err
	}
	if err := checkSize(x, y, r.Estimator); err != nil {
		return nil, err
	}
	if problem.XBlock, problem.YBlock, err = blocks(x, y); err != nil {
		return nil, err
	}
	problem.X, problem.Y, problem.Start = x.takeMatrix(), y.takeMatrix(), start(x, y)
	result, err := linkage.Solve(ctx, problem)
	if err != nil {
		return nil, err
	}
	return newJoin(r.Estimator, x, y, result), nil
}

func readSides(xs, ys Source) (x, y *side, err error) {
	var xt, yt *dataset.Table
	var xErr, yErr error
	split := outdir.SameFile(xs.Path, ys.Path) && xs.Tab == ys.Tab
	if split {
		xt, xErr = readTable(xs)
		yt = xt
	} else {
		var both sync.WaitGroup
		both.Go(func() { xt, xErr = readTable(xs) })
		both.Go(func() { yt, yErr = readTable(ys) })
		both.Wait()
	}
	if err := cmp.Or(xErr, yErr); err != nil {
		return nil, nil, err
	}
	alignBlankLines(xt, yt)
	alignBlankLines(yt, xt)
	x, xErr = newSide("x", xt, xs)
	y, yErr = newSide("y", yt, ys)
	if err := cmp.Or(xErr, yErr); err != nil {
		return nil, nil, err
	}
	if split {
		err = divide(x, y)
	}
	return x, y, err
}

func readTable(source Source) (*dataset.Table, error) {
	s, err := sheet.ReadPart(source.Path, source.Tab, linkage.MaxRows)
	if err != nil {
		return nil, err
	}
	return dataset.New(s, source.HeaderLine)
}

// alignBlankLines counts the blank lines in t as rows if they are exactly what it lacks of the other's length.
// A row whose cells are all empty is saved as one, and dropping it would shift every row below.
func alignBlankLines(t, other *dataset.Table) {
	if lack := len(other.Rows) - len(t.Rows); lack > 0 && lack == len(t.BlankLines()) {
		t.KeepBlankLines()
	}
}

func checkSize(x, y *side, method linkage.Estimator) error {
	err := linkage.Check(len(x.kept), len(y.kept), len(x.used()), len(y.used()))
	if few, ok := errors.AsType[*linkage.TooFewRowsError](err); ok {
		if method != linkage.Alternating {
			return nil
		}
		short := x
		if len(y.kept) < len(x.kept) {
			short = y
		}
		return short.Errorf(len(short.Rows)-1, "too few rows for the columns: the file ends with %d complete rows, and the %d used columns of %s take at least %d; choose fewer with --x-columns",
			few.Rows, few.Columns, x.Name, few.Need)
	}
	if err != nil {
		return fault.Input("%s and %s: %w", x.Name, y.Name, err)
	}
	return nil
}

// start pairs the rows that have the same number in both files.
func start(x, y *side) []int {
	position := make(map[int]int, len(x.kept))
	for k, row := range x.kept {
		position[row] = k + 1
	}
	partners := make([]int, len(y.kept))
	for k, row := range y.kept {
		partners[k] = position[row] - 1
	}
	return partners
}

// blocks numbers the values of the block columns.
func blocks(x, y *side) (xBlock, yBlock []int, err error) {
	if x.block < 0 {
		return nil, nil, nil
	}
	ids := map[string]int{}
	number := func(s *side) []int {
		numbers := make([]int, len(s.kept))
		for k, row := range s.kept {
			value := s.blockValue(row)
			if ids[value] == 0 {
				ids[value] = len(ids) + 1
			}
			numbers[k] = ids[value]
		}
		return numbers
	}
	xBlock = number(x)
	inX := len(ids)
	yBlock = number(y)
	for _, id := range yBlock {
		if id <= inX {
			return xBlock, yBlock, nil
		}
	}
	return nil, nil, y.Errorf(y.kept[0], "the block %q is not in %s, nor is any other; its first is %q", y.blockValue(y.kept[0]), x.Name, x.blockValue(x.kept[0]))
}
