package verdict

import (
	"math"
	"strconv"
	"strings"

	"phaselab/internal/sheet"
	"phaselab/tables"
)

// A listedCell is one line of a file of table cells.
type listedCell struct {
	table, row, column string
	tables.Cell
	source sheet.Record
}

// readCells reads the columns row, column and value, and table, std and se if they are there.
func readCells(s *sheet.Sheet, required ...string) ([]listedCell, error) {
	records, err := s.Records(append(required, "row", "column", "value")...)
	if err != nil {
		return nil, err
	}
	cells := make([]listedCell, len(records))
	seen := map[[3]string]bool{}
	for i, record := range records {
		c := listedCell{table: strings.ToLower(record.Text("table")), row: record.Text("row"), column: record.Text("column"), source: record}
		if v, err := record.Number("column"); err == nil && !math.IsNaN(v) {
			c.column = strconv.FormatFloat(v, 'g', -1, 64)
		}
		v, err := record.Numbers("value", "std", "se")
		if err != nil {
			return nil, err
		}
		c.Value, c.Std, c.SE = tables.Number(v[0]), tables.Number(v[1]), tables.Number(v[2])
		if c.Std < 0 || c.SE < 0 {
			return nil, record.Errorf("a spread cannot be negative")
		}
		name := [3]string{c.table, strings.ToLower(c.row), c.column}
		if seen[name] {
			return nil, record.Errorf("row %s, column %s is listed twice", c.row, c.column)
		}
		seen[name], cells[i] = true, c
	}
	return cells, nil
}

// locate finds a listed cell in our table, in any letter case and as a spreadsheet may have respelt it.
func locate(t *tables.Table, rowName, columnName string) (row tables.Row, column int, ok bool) {
	for _, exact := range []bool{true, false} {
		same := func(ours, theirs string) bool {
			a, errA := strconv.ParseFloat(ours, 64)
			b, errB := strconv.ParseFloat(theirs, 64)
			return ours == theirs || tables.Inert(ours) == theirs || errA == nil && errB == nil && a == b || !exact && strings.EqualFold(ours, theirs)
		}
		for _, row := range t.Rows {
			if !same(row.Name, rowName) {
				continue
			}
			for j, heading := range t.Columns {
				if same(heading.Name, columnName) {
					return row, j, true
				}
			}
		}
	}
	return tables.Row{}, 0, false
}

// readPoints reads a figure's CSV as cells: a row for each series and a column for each x. Marks are left out.
func readPoints(path string) ([]listedCell, error) {
	s, err := sheet.Read(path)
	if err != nil {
		return nil, err
	}
	records, err := s.Records("panel", "series", "x", "y", "se")
	if err != nil {
		return nil, err
	}
	var points []listedCell
	for _, record := range records {
		v, err := record.Numbers("x", "y", "se")
		if err != nil {
			return nil, err
		}
		if !math.IsNaN(v[1]) {
			cell := tables.Cell{Value: tables.Number(v[1]), Std: tables.Absent(), SE: tables.Number(v[2])}
			points = append(points, listedCell{row: record.Text("panel") + ", " + record.Text("series"), column: tables.Number(v[0]).String(), Cell: cell})
		}
	}
	return points, nil
}
