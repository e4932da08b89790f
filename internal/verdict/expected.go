package verdict

import (
	"math"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/provenance"
	"phaselab/internal/sheet"
	"phaselab/tables"
)

// CheckExpected reads a file of expected numbers, and refuses it unless the table has every cell that it lists.
func CheckExpected(path string, t *tables.Table) error {
	_, err := expectedPairs(path, t)
	return err
}

// judgeExpected compares a user's experiment with the numbers that it expects, if it names any.
func judgeExpected(r provenance.Record) ([]Finding, error) {
	if r.Expected == "" {
		return nil, nil
	}
	pairs, err := expectedPairs(r.Expected, r.Table)
	for i := range pairs {
		pairs[i].Output, pairs[i].rough = r.Name, r.Rough
	}
	return judgePairs(pairs), err
}

func expectedPairs(path string, t *tables.Table) ([]pair, error) {
	s, err := sheet.Read(path)
	if err != nil {
		return nil, err
	}
	cells, err := readCells(s)
	switch {
	case err != nil:
		return nil, err
	case len(cells) == 0:
		return nil, fault.Input("%s has no numbers under its header", path)
	case t == nil:
		return nil, fault.Input("%s: every row is dense, so there is no table to compare", path)
	}
	var pairs []pair
	var absent []listedCell
	for _, theirs := range cells {
		if math.IsInf(float64(theirs.Std), 0) || math.IsInf(float64(theirs.SE), 0) {
			return nil, theirs.source.Errorf("a spread cannot be infinite")
		}
		row, j, ok := locate(t, theirs.row, theirs.column)
		if !ok || !row.Cells[j].Value.Given() && row.Cells[j].Note == "" {
			absent = append(absent, theirs)
			continue
		}
		f := Finding{Expected: true, Row: row.Name, Column: t.Columns[j].Name, Ours: row.Cells[j].Text(row.Decimals), Theirs: theirs.asWritten()}
		if !theirs.SE.Given() {
			theirs.SE = theirs.Std // The count behind it is unknown, and may be 1.
		}
		pairs = append(pairs, pair{Finding: f, ours: row.Cells[j], theirs: theirs.Cell, rounding: rounding(theirs.source.Text("value"), float64(theirs.Value))})
	}
	if absent != nil {
		return nil, absentError(absent, t)
	}
	return pairs, nil
}

func (c listedCell) asWritten() string {
	switch {
	case !c.Value.Given():
		return "none"
	case c.Std.Given():
		return c.source.Text("value") + " ± " + c.source.Text("std")
	case c.SE.Given():
		return c.source.Text("value") + " ± " + c.source.Text("se")
	}
	return c.source.Text("value")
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

func absentError(absent []listedCell, t *tables.Table) error {
	var cells, rows, columns []string
	for _, c := range absent {
		cells = append(cells, "row "+c.source.Text("row")+", column "+c.source.Text("column"))
	}
	for _, row := range t.Rows {
		rows = append(rows, row.Name)
	}
	for _, column := range t.Columns {
		columns = append(columns, column.Name)
	}
	return absent[0].source.Errorf("the experiment has no cell at %s. Its rows are %s; its columns are %s",
		firstFew(cells, "; nor at "), firstFew(rows, ", "), firstFew(columns, ", "))
}

func firstFew(items []string, separator string) string {
	const few = 12
	if len(items) > few {
		return strings.Join(items[:few], separator) + ", and more"
	}
	return strings.Join(items, separator)
}
