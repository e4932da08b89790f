package verdict

import (
	"math"
	"strconv"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/sheet"
	"phaselab/pipeline/estimate"
	"phaselab/tables"
)

// A Number is a table's cell or, with its series as Row and its x as Column, a figure's point.
type Number struct {
	Row    string `json:"row"`
	Column string `json:"column"`
	Point  bool   `json:"point,omitempty"`
	tables.Cell
	Decimals int `json:"decimals,omitempty"` // to print
}

// EstimateOf reads a cell as the estimate that it shows.
func EstimateOf(c tables.Cell) estimate.Estimate {
	return estimate.Estimate{Value: float64(c.Value), Std: float64(c.Std), SE: float64(c.SE), Count: c.Count, Note: c.Note}
}

// Check starts the check of our number against theirs, as they print it.
func (n Number) Check(whose Whose, theirs string, comparisons ...Comparison) Check {
	return Check{
		Whose: whose, Place: Place{Row: n.Row, Column: n.Column, Point: n.Point},
		Statement: theirs, Evidence: n.Text(n.Decimals), Comparisons: comparisons,
	}
}

// A Listed number is one line of a file.
type Listed struct {
	Table string // in lower case, if the file holds several
	Number
	Source sheet.Record // for errors that name its line
}

// ReadCells reads the columns row, column and value, and table, std and se if they are there.
func ReadCells(s *Sheet, required ...string) ([]Listed, error) {
	records, err := s.Records(append(required, "row", "column", "value")...)
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, fault.Input("%s has no numbers under its header", s.Name)
	}
	cells := make([]Listed, len(records))
	seen := map[[3]string]bool{}
	for i, record := range records {
		c := Listed{Table: strings.ToLower(record.Text("table")), Number: Number{Row: record.Text("row"), Column: record.Text("column")}, Source: record}
		if v, err := record.Number("column"); err == nil && !math.IsNaN(v) {
			c.Column = strconv.FormatFloat(v, 'g', -1, 64)
		}
		v, err := record.Numbers("value", "std", "se")
		if err != nil {
			return nil, err
		}
		c.Value, c.Std, c.SE = tables.Number(v[0]), tables.Number(v[1]), tables.Number(v[2])
		if c.Std < 0 || c.SE < 0 {
			return nil, record.Errorf("a spread cannot be negative")
		}
		name := [3]string{c.Table, strings.ToLower(c.Row), c.Column}
		if seen[name] {
			return nil, record.Errorf("row %s, column %s is listed twice", c.Row, c.Column)
		}
		seen[name], cells[i] = true, c
	}
	return cells, nil
}

// Locate finds a cell of our table, in any letter case and as a spreadsheet may have respelt it.
func Locate(t *tables.Table, rowName, columnName string) (Number, bool) {
	for _, exact := range []bool{true, false} {
		same := func(ours, theirs string) bool {
			if ours == theirs || tables.Inert(ours) == theirs || !exact && strings.EqualFold(ours, theirs) {
				return true
			}
			a, errA := strconv.ParseFloat(ours, 64)
			b, errB := strconv.ParseFloat(theirs, 64)
			return errA == nil && errB == nil && a == b
		}
		for _, row := range t.Rows {
			if !same(row.Name, rowName) {
				continue
			}
			for j, heading := range t.Columns {
				if same(heading.Name, columnName) {
					return Number{Row: row.Name, Column: heading.Name, Cell: row.Cells[j], Decimals: row.Decimals}, true
				}
			}
		}
	}
	return Number{}, false
}

// ReadPoints reads a figure's CSV. Marks are left out.
func ReadPoints(s *Sheet) ([]Number, error) {
	records, err := s.Records("panel", "series", "x", "y", "se")
	if err != nil {
		return nil, err
	}
	var points []Number
	for _, record := range records {
		v, err := record.Numbers("x", "y", "se")
		if err != nil {
			return nil, err
		}
		if !math.IsNaN(v[1]) {
			cell := tables.Cell{Value: tables.Number(v[1]), Std: tables.Absent(), SE: tables.Number(v[2])}
			points = append(points, Number{Row: record.Text("panel") + ", " + record.Text("series"), Column: tables.Number(v[0]).String(), Point: true, Cell: cell})
		}
	}
	return points, nil
}
