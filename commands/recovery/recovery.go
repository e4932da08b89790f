// Package recovery takes two files whose rows have come apart to a matching, and writes out the join.
// The statistics are in package linkage.
package recovery

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"phaselab/commands/recovery/dataset"
	"phaselab/commands/recovery/regression"
	"phaselab/internal/fault"
	"phaselab/internal/linkage"
	"phaselab/internal/memory"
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
	ID         string // column to pair the rows by; empty to look for one, or NoID
}

// A Request is one recovery.
type Request struct {
	X, Y         Source
	Estimator    linkage.Estimator
	Coefficients string  // file, for linkage.Oracle
	MovedShare   float64 // the share of the given pairs that is known to be wrong; 0 if that is not known
	Jobs         int
	Progress     func(step string)
}

// A Join is a finished recovery.
type Join struct {
	method   linkage.Estimator
	x, y     *side
	result   linkage.Result
	pairs    []pair // one for each data row of Y
	spare    []int  // the data rows of X without a partner
	fits     fits
	findings []Finding
}

// Run reads the files and matches their rows.
func Run(ctx context.Context, r Request) (*Join, error) {
	x, y, err := readSides(r.X, r.Y)
	if err != nil {
		return nil, err
	}
	problem := linkage.Problem{Estimator: r.Estimator, MovedShare: r.MovedShare, ByID: x.id >= 0, Jobs: r.Jobs, Progress: r.Progress}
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
	given := givenPartners(x, y)
	x.values, y.values = x.takeMatrix(), y.takeMatrix()
	problem.X, problem.Y = regression.FillGaps(x.values), regression.FillGaps(y.values)
	problem.Start, problem.Orders = start(x, y, given), commonOrders(len(y.kept))
	problem.BothSorted = x.sortedTerms() != nil && y.sortedTerms() != nil
	result, err := linkage.Solve(ctx, problem)
	if err != nil {
		return nil, err
	}
	result.Verdict = allowingForSorts(x, y, result)
	j := newJoin(r.Estimator, x, y, given, problem.Start, result)
	j.fits = j.fit(problem)
	j.findings = slices.Concat(j.rowFindings(), j.sortedColumns())
	return j, nil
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
	} else if xs.ID == "" {
		findID(x, y)
	}
	x.findCategories()
	return x, y, cmp.Or(err, checkID(x, y))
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
	for _, s := range []*side{x, y} {
		if method == linkage.Alternating && len(s.kept) < linkage.MinRows {
			return s.Errorf(len(s.Rows)-1, "too few rows: the file ends with %d that have values, and it takes at least %d", len(s.kept), linkage.MinRows)
		}
	}
	// A search holds a few copies of the tables, and a few matrices of their columns by their columns.
	const copies, bytesPerNumber = 16, 8
	columns := float64(len(x.terms) + len(y.terms))
	if need := copies * bytesPerNumber * columns * (float64(max(len(x.kept), len(y.kept))) + columns/2); need > memory.Available() {
		return fault.Input("%s and %s: too large: matching them takes about %s of memory, and there is %s", x.Name, y.Name, memory.Size(need), memory.Size(memory.Available()))
	}
	if err := linkage.CheckSize(len(x.kept), len(y.kept), len(x.terms), len(y.terms)); err != nil {
		return fault.Input("%s and %s: %w", x.Name, y.Name, err)
	}
	return nil
}

// start restates the given partners for the rows that take part.
func start(x, y *side, given []int) []int {
	position := make(map[int]int, len(x.kept))
	for k, row := range x.kept {
		position[row] = k + 1
	}
	partners := make([]int, len(y.kept))
	for k, row := range y.kept {
		partners[k] = position[given[row]] - 1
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
			value := s.value(row, s.block)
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
	return nil, nil, y.Errorf(y.kept[0], "the block %q is not in %s, nor is any other; its first is %q", y.value(y.kept[0], y.block), x.Name, x.value(x.kept[0], x.block))
}
