package stages

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"phaselab/pipeline/estimate"
	"phaselab/tables"
)

// pageColumns is how many columns with a spread fit across a page.
const pageColumns = 6

// Outline returns the experiment's table before any work, with 0 in each cell that will be filled.
func (e Experiment) Outline() (*tables.Table, error) {
	g, err := e.layOut()
	if err != nil {
		return nil, err
	}
	for _, line := range g.lines {
		for i := range line.cells {
			line.cells[i].cell = closedForm(estimate.Exact(0))
		}
	}
	return g.table(), nil
}

// table returns nil if every row is dense, and so for the figure alone.
func (g grid) table() *tables.Table {
	columns := g.columns()
	if len(columns) == 0 {
		return nil
	}
	table := &tables.Table{Corner: keyLabel(g.across.key), Fold: cmp.Or(g.Fold, pageColumns)}
	place := map[string]int{}
	for j, column := range columns {
		table.Columns, place[column.text] = append(table.Columns, tables.Heading{Name: column.text, Label: column.text}), j
	}
	for i, line := range g.lines {
		if line.row.Dense != nil {
			continue
		}
		first := i > 0 && g.lines[i-1].row.index != line.row.index
		row := tables.Row{
			Heading:  tables.Heading{Name: line.name(), Label: line.label("")},
			Decimals: line.row.Decimals,
			Rule:     first && (line.row.Rule || len(line.choices) > 0),
			Cells:    slices.Repeat([]tables.Cell{tableCell(estimate.Exact(math.NaN()))}, len(columns)),
		}
		for _, c := range line.cells {
			row.Cells[place[c.x.text]] = tableCell(c.value())
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// label names the line's row and its choices, but for one key.
func (l gridLine) label(except string) string {
	parts := []string{l.row.label()}
	for _, c := range l.choices {
		if c.axis.key != except {
			parts = append(parts, c.axis.label(c.value()))
		}
	}
	return strings.Join(parts, ", ")
}

func tableCell(e estimate.Estimate) tables.Cell {
	return tables.Cell{Value: tables.Number(e.Value), Std: tables.Number(e.Std), SE: tables.Number(e.SE), Note: e.Note}
}
