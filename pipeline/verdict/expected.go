package verdict

import (
	"math"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/sheet"
	"phaselab/tables"
)

// ExpectedChecks holds a table to the cells that a file lists, and refuses the file unless the table has them all.
// A rough run gets wider limits, but not in cells whose trials the experiment sets.
func ExpectedChecks(whose Whose, listed []Listed, t *tables.Table, rough bool) ([]Check, error) {
	var checks []Check
	var absent []Listed
	for _, theirs := range listed {
		if math.IsInf(float64(theirs.Std), 0) || math.IsInf(float64(theirs.SE), 0) {
			return nil, theirs.Source.Errorf("a spread cannot be infinite")
		}
		ours, ok := Locate(t, theirs.Row, theirs.Column)
		if !ok || !ours.Filled() {
			absent = append(absent, theirs)
			continue
		}
		written := theirs.asWritten()
		if !theirs.SE.Given() {
			theirs.SE = theirs.Std // The count behind it is unknown, and may be 1.
		}
		check := ours.Check(whose, written, twoRuns(ours.Cell, theirs.Cell, rounding(theirs.Source.Text("value"), float64(theirs.Value))))
		check.Rough = rough && !ours.OwnTrials
		checks = append(checks, check)
	}
	if absent != nil {
		return nil, absentError(absent, t)
	}
	return checks, nil
}

// ReadExpected is ExpectedChecks for the file that an experiment names.
func ReadExpected(path string, t *tables.Table, rough bool) ([]Check, error) {
	s, err := sheet.Read(path)
	if err != nil {
		return nil, err
	}
	listed, err := ReadCells(s)
	switch {
	case err != nil:
		return nil, err
	case t == nil:
		return nil, fault.Input("%s: every row is dense, so there is no table to compare", path)
	}
	return ExpectedChecks(Expected, listed, t, rough)
}

func (c Listed) asWritten() string {
	switch {
	case !c.Value.Given():
		return "none"
	case c.Std.Given():
		return c.Source.Text("value") + " ± " + c.Source.Text("std")
	case c.SE.Given():
		return c.Source.Text("value") + " ± " + c.Source.Text("se")
	}
	return c.Source.Text("value")
}

// rounding returns half a unit of the last digit of a number as written. A whole number
// is taken as exact, or else a rate of 1 would agree with one of 0.6.
func rounding(text string, value float64) float64 {
	mantissa, _, _ := strings.Cut(strings.ToLower(text), "e")
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, mantissa)
	if value == 0 && len(digits) > 1 {
		return math.Pow10(1-len(digits)) / 2
	}
	// The value is its digits, read as a whole number, times the unit.
	var whole float64
	for _, digit := range digits {
		whole = 10*whole + float64(digit-'0')
	}
	if unit := math.Abs(value) / whole; whole > 0 && (unit < 0.5 || mantissa != strings.ToLower(text)) {
		return unit / 2
	}
	return 0
}

func absentError(absent []Listed, t *tables.Table) error {
	var cells, rows, columns []string
	for _, c := range absent {
		cells = append(cells, "row "+c.Source.Text("row")+", column "+c.Source.Text("column"))
	}
	for _, row := range t.Rows {
		rows = append(rows, row.Name)
	}
	for _, column := range t.Columns {
		columns = append(columns, column.Name)
	}
	return absent[0].Source.Errorf("the experiment has no cell at %s. Its rows are %s; its columns are %s",
		firstFew(cells, "; nor at "), firstFew(rows, ", "), firstFew(columns, ", "))
}

func firstFew(items []string, separator string) string {
	const few = 12
	if len(items) > few {
		return strings.Join(items[:few], separator) + ", and more"
	}
	return strings.Join(items, separator)
}
