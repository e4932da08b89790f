package experiment

import (
	"strconv"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// A Result is a finished table or figure, or both, with its words and the claims that it tests.
type Result struct {
	Title   string          `json:"title"`
	Caption string          `json:"caption"`
	Notes   []string        `json:"notes"`
	Checks  []verdict.Check `json:"checks,omitempty"`
	Table   *tables.Table   `json:"table,omitempty"`
	Figure  *figures.Figure `json:"-"`
	// FigureCSV, if set, replaces the figure's standard CSV.
	FigureCSV []byte `json:"-"`
	// Points are what a figure's published points are judged against.
	Points []verdict.Number `json:"points,omitempty"`
}

// TableCell shows an estimate in a table.
func TableCell(e estimate.Estimate) tables.Cell {
	cell := tables.Cell{Value: tables.Number(e.Value), Std: tables.Number(e.Std), SE: tables.Number(e.SE), Count: e.Count, Note: e.Note}
	if e.Band != nil {
		cell.Band = &[2]tables.Number{tables.Number(e.Band.Low), tables.Number(e.Band.High)}
	}
	return cell
}

// FigurePoint shows an estimate in a figure, with its 95% interval.
func FigurePoint(x float64, e estimate.Estimate) figures.Point {
	interval := e.Interval()
	return figures.Point{X: x, Y: e.Value, Low: interval.Low, High: interval.High, SE: e.SE, Trials: e.Trials}
}

// NumberHeading heads a column with a number.
func NumberHeading(value float64) tables.Heading {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	return tables.Heading{Name: text, Label: text}
}

// AddRow appends a row with an estimate in each of the table's columns. The row that it returns is valid until the next is added.
func AddRow(t *tables.Table, name, label string, at func(column int) estimate.Estimate) *tables.Row {
	row := tables.Row{Heading: tables.Heading{Name: name, Label: label}}
	for column := range t.Columns {
		row.Cells = append(row.Cells, TableCell(at(column)))
	}
	t.Rows = append(t.Rows, row)
	return &t.Rows[len(t.Rows)-1]
}
