package experiment

import (
	"cmp"
	"math"
	"slices"

	"phaselab/pipeline/estimate"
	"phaselab/tables"
)

// pageColumns is how many columns with a spread fit across a page.
const pageColumns = 6

// Outline returns the experiment's table before any work, with 0 in each cell that will be filled.
func (e Experiment) Outline() (*tables.Table, error) {
	g, err := e.LayOut()
	if err != nil {
		return nil, err
	}
	for _, line := range g.Lines {
		for i := range line.Cells {
			line.Cells[i].Cell = Known(estimate.Exact(0))
		}
	}
	return g.table(), nil
}

// table returns nil if every row is dense, and so for the figure alone.
func (g *Grid) table() *tables.Table {
	columns := g.columns()
	if len(columns) == 0 {
		return nil
	}
	table := &tables.Table{Corner: g.across.label(), Fold: cmp.Or(g.Fold, pageColumns)}
	place := map[string]int{}
	for j, column := range columns {
		table.Columns, place[column.Text] = append(table.Columns, tables.Heading{Name: column.Text, Label: column.Text}), j
	}
	for i, line := range g.Lines {
		if line.Row.Dense != nil {
			continue
		}
		first := i > 0 && (g.Lines[i-1].Row.index != line.Row.index || g.Lines[i-1].baseline != line.baseline)
		row := tables.Row{
			Heading:  tables.Heading{Name: line.Name(), Label: line.Label()},
			Decimals: line.Row.Decimals,
			Rule:     first && (line.Row.Rule || len(line.choices) > 0),
			Cells:    slices.Repeat([]tables.Cell{TableCell(estimate.Exact(math.NaN()))}, len(columns)),
		}
		for _, c := range line.Cells {
			cell := TableCell(c.Value())
			if quantity := line.Row.Measure.Quantity; !quantity.Share && !quantity.mayBeRate {
				cell.Band = nil // Only a share's interval follows from its CSV.
			}
			cell.OwnTrials = Trials.Given(c.Setting)
			row.Cells[place[c.X.Text]] = cell
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
