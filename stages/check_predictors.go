package stages

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/model"
	"phaselab/tables"
)

// countTolerance is how far off in snr the corrected count may be, besides sampling error.
const countTolerance = 0.01

// compared lists the columns of check-predictors by their measures. The simulation comes first.
var compared = []tables.Heading{
	{Name: "threshold", Label: "simulated"},
	{Name: "cycles", Label: "cycle count"},
	{Name: "bound", Label: "bound"},
	{Name: "prop1", Label: "Prop. 1"},
	{Name: "prop2", Label: "Prop. 2"},
	{Name: "lemma1", Label: "Lemma 1"},
	{Name: "remark4", Label: "Remark 4"},
}

// An oracleCell is a simulated cell of Table 1 or 2.
type oracleCell struct {
	setting Setting
	point
	group tables.Heading // its row in the paper
	cells map[string]cell
}

func (c oracleCell) heading() tables.Heading {
	m := strconv.Itoa(c.m)
	return tables.Heading{Name: c.group.Name + "/m=" + m, Label: c.group.Label + ", m = " + m}
}

// miss returns a predictor's relative error, and the part of it that is one standard error of the simulation.
func (c oracleCell) miss(predictor string) (relative, se float64) {
	simulated := c.cells["threshold"].value()
	ratio := c.cells[predictor].value().Value / simulated.Value
	return ratio - 1, simulated.SE / simulated.Value
}

// percentOff returns a predictor's relative error with its standard error, in percent.
func (c oracleCell) percentOff(predictor string) (percent, se float64) {
	relative, se := c.miss(predictor)
	if math.IsInf(relative, 1) {
		return relative, math.NaN()
	}
	return 100 * relative, 100 * (1 + relative) * se
}

// oracleCells reads the simulated cells' settings from the tables' experiment files.
func (b *Builder) oracleCells() ([]oracleCell, error) {
	var all []oracleCell
	for _, name := range []string{"table1", "table2"} {
		e, err := builtinExperiment(name)
		if err != nil {
			return nil, err
		}
		e.Rows = slices.DeleteFunc(e.Rows, func(r Row) bool { return r.Measure != "snr-search" })
		g, err := e.layOut()
		if err != nil {
			return nil, err
		}
		err = g.each(b, func(_ site, line gridLine, c *gridCell) error {
			row := line.row
			pt, err := c.setting.resolve()
			group := tables.Heading{Name: name, Label: "B = I"}
			if len(e.Rows) > 1 {
				group = tables.Heading{Name: name + "/" + strings.TrimSuffix(row.Name, "-S"), Label: strings.Replace(row.label(), ": S", "", 1)}
			}
			all = append(all, oracleCell{point: pt, setting: c.setting, group: group, cells: map[string]cell{}})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (b *Builder) checkPredictors() (Pending, error) {
	pending := Pending{Name: "check-predictors"}
	all, err := b.oracleCells()
	if err != nil {
		return pending, err
	}
	var methods []string
	for _, row := range all {
		for _, column := range compared {
			c, err := measures[column.Name].add(site{b, pending.Name, row.heading().Name}, row.setting)
			if err != nil {
				return pending, err
			}
			row.cells[column.Name], methods = c, append(methods, c.method)
			if c.node != nil {
				pending.Nodes = append(pending.Nodes, c.node)
			}
		}
	}
	pending.Finish = func() Output {
		return Output{
			Name: pending.Name, Title: "Every predictor of the oracle threshold, against simulation",
			Caption: b.caption("the settings and trials are those of Tables 1 and 2", methods...),
			Notes: []string{
				"After each predictor comes its error, in percent of the simulated threshold.",
				"Lemma 1 is (11) solved with the exact expectation (12). Remark 4 is its n⁴ᐟᵐ less 1, which ignores the spectrum.",
				"Every predictor assumes Gaussian X, so the uniform rows test how far that carries.",
				"The figure shows relative errors, with the simulation's 95% interval on the cycle count. Those beyond its axes are in the table.",
			},
			Table: predictorTable(all), Figure: predictorFigure(all), Claims: predictorClaims(all),
		}
	}
	return pending, nil
}

func predictorTable(all []oracleCell) *tables.Table {
	table := &tables.Table{Corner: "cell", Columns: []tables.Heading{compared[0]}}
	for _, column := range compared[1:] {
		table.Columns = append(table.Columns, column, tables.Heading{Name: column.Name + "-error", Label: "off, %"})
	}
	for i, c := range all {
		row := tables.Row{Heading: c.heading(), Rule: i > 0 && c.group != all[i-1].group}
		for j, column := range compared {
			row.Cells = append(row.Cells, tableCell(c.cells[column.Name].value()))
			if j > 0 {
				percent, se := c.percentOff(column.Name)
				row.Cells = append(row.Cells, tables.Bare(percent, se, 1))
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// predictorFigure has a close view of each row of the paper's tables, after a wide view of the first.
func predictorFigure(all []oracleCell) *figures.Figure {
	figure := &figures.Figure{Columns: 2}
	for i, c := range all {
		if i == 0 || c.group != all[i-1].group {
			panel := figures.Panel{Name: c.group.Name, Title: c.group.Label, X: figures.Axis{Label: "m"}, Y: figures.Axis{Label: "error, %", Min: -5, Max: 15}}
			for style, column := range compared[1:] {
				panel.Series = append(panel.Series, figures.Series{Name: column.Label, Kind: figures.MarkedLine, Style: style})
			}
			figure.Panels = append(figure.Panels, panel)
		}
		for j, column := range compared[1:] {
			percent, se := c.percentOff(column.Name)
			point := unbarredPoint(float64(c.m), percent, se)
			if column.Name == "cycles" {
				point.Low, point.High = point.Y-estimate.Z95*point.SE, point.Y+estimate.Z95*point.SE
			}
			series := &figure.Panels[len(figure.Panels)-1].Series[j]
			series.Points = append(series.Points, point)
		}
	}
	wide := figure.Panels[0]
	wide.Name, wide.Title, wide.Y.Min, wide.Y.Max = wide.Name+"/wide", wide.Title+", wide view", -20, 200
	figure.Panels = slices.Insert(figure.Panels, 0, wide)
	return figure
}

func predictorClaims(all []oracleCell) []Claim {
	gaussian := slices.DeleteFunc(slices.Clone(all), func(c oracleCell) bool { return c.design != model.Gauss })
	var worst, worstProp1, used float64
	leastMargin := math.Inf(1)
	for _, c := range gaussian {
		relative, se := c.miss("cycles")
		worst, used = max(worst, math.Abs(relative)), max(used, math.Abs(relative)/(countTolerance+clearly*se))
		relative, _ = c.miss("prop1")
		worstProp1 = max(worstProp1, math.Abs(relative))
		relative, _ = c.miss("bound")
		leastMargin = min(leastMargin, relative/se)
	}
	return []Claim{{
		Name:      "cycle-count",
		Statement: "The corrected cycle count predicts the threshold of every Gaussian cell of Tables 1 and 2.",
		Evidence: fmt.Sprintf("Over %d cells it is at most %.1f%% off, and Proposition 1 up to %.0f%%. The limit is %g%% plus %d standard errors; the worst cell uses %.0f%% of it.",
			len(gaussian), 100*worst, 100*worstProp1, 100*countTolerance, clearly, 100*used),
		Holds: used <= 1,
	}, {
		Name:      "bound",
		Statement: "The bound is below the threshold in none of those cells.",
		Evidence:  fmt.Sprintf("The bound less the simulated threshold is at least %.1f standard errors; the limit is -%d.", leastMargin, clearly),
		Holds:     leastMargin >= -clearly,
	}}
}
