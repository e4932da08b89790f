package verdict

import (
	"math"
	"strings"

	"phaselab/internal/numeral"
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
		digits := numeral.Digits(theirs.Source.Text("value"), float64(theirs.Value))
		check := ours.Check(whose, written, TwoRuns(ours.Cell, theirs.Cell, Rounding(digits)))
		check.Rough = rough && !ours.OwnTrials
		checks = append(checks, check)
	}
	if absent != nil {
		return nil, absentError(absent, t)
	}
	return checks, nil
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

// Rounding is how far an expected number may be from the one behind it: half a unit of its last digit.
// A whole number is taken as exact, or else a rate of 1 would agree with one of 0.6.
func Rounding(written numeral.Figure) float64 {
	if written.Whole {
		return 0
	}
	return written.Unit / 2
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
