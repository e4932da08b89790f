package descent

import (
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// A formulaTable sets formulas for means beside simulations of them.
type formulaTable struct {
	tables.Table
	ruleNext bool
}

func newFormulaTable(corner string, more ...tables.Heading) *formulaTable {
	columns := []tables.Heading{{Name: "formula", Label: "formula"}, {Name: "simulation", Label: "simulation"}, {Name: "z", Label: "z"}}
	return &formulaTable{Table: tables.Table{Corner: corner, Columns: append(columns, more...)}}
}

// startGroup puts a line above the next row, unless that is the first.
func (t *formulaTable) startGroup() { t.ruleNext = len(t.Rows) > 0 }

// add appends a row, and returns the comparison that it shows.
func (t *formulaTable) add(name, label string, formula float64, simulated estimate.Estimate, more ...tables.Cell) verdict.Comparison {
	c := verdict.Against(simulated, formula).Labelled(label)
	cells := []tables.Cell{exactCell(formula), experiment.TableCell(simulated.WithoutStd()), tables.Derived(c.Z(), 1)}
	t.Rows = append(t.Rows, tables.Row{Heading: tables.Heading{Name: name, Label: label}, Rule: t.ruleNext, Cells: append(cells, more...)})
	t.ruleNext = false
	return c
}

func exactCell(value float64) tables.Cell { return experiment.TableCell(estimate.Exact(value)) }
