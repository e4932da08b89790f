package checks

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/model"
	"phaselab/tables"
)

// countTolerance is how far off in snr the corrected count may be, besides sampling error.
const countTolerance = 0.01

// A predictor is a formula for the oracle threshold.
type predictor struct {
	experiment.Measure
	label string
}

var predictors = []predictor{
	{measures.Cycles, "cycle count"}, {measures.Bound, "bound"},
	{measures.Prop1, "Prop. 1"}, {measures.Prop2, "Prop. 2"}, {measures.Lemma1, "Lemma 1"}, {measures.Remark4, "Remark 4"},
}

// An oracleCell is a simulated cell of Table 1 or 2.
type oracleCell struct {
	setting   experiment.Setting
	row       tables.Heading // in the paper
	simulated experiment.Cell
	predicted map[string]experiment.Cell // by measure
}

func (c oracleCell) m() int { return measures.M.Of(c.setting) }

func (c oracleCell) heading() tables.Heading {
	return tables.Heading{Name: fmt.Sprint(c.row.Name, "/m=", c.m()), Label: fmt.Sprint(c.row.Label, ", m = ", c.m())}
}

// against sets a prediction beside the simulation.
func (c oracleCell) against(m experiment.Measure) verdict.Comparison {
	return verdict.Compare(c.predicted[m.Name].Value(), c.simulated.Value()).Labelled(c.heading().Label)
}

// percentOff returns a predictor's relative error with its standard error, in percent.
func (c oracleCell) percentOff(m experiment.Measure) (percent, se float64) {
	simulated := c.simulated.Value()
	relative := c.predicted[m.Name].Value().Value/simulated.Value - 1
	if math.IsInf(relative, 1) {
		return relative, math.NaN()
	}
	return 100 * relative, 100 * (1 + relative) * (simulated.SE / simulated.Value)
}

// oracleCells reads the simulated cells' settings from the tables' experiment files.
func oracleCells(b *experiment.Builder) (all []oracleCell) {
	for _, name := range []string{"table1", "table2"} {
		g, err := b.Load(File(name)).LayOut()
		b.Fail(err)
		for _, line := range g.Lines {
			row := tables.Heading{Name: name + "/" + strings.TrimSuffix(line.Name(), "-S"), Label: strings.Replace(line.Label(), ": S", "", 1)}
			if name == "table1" {
				row = tables.Heading{Name: name, Label: "B = I"}
			}
			for _, c := range line.Cells {
				if !line.Row.Measure.Formula {
					all = append(all, oracleCell{setting: c.Setting, row: row, predicted: map[string]experiment.Cell{}})
				}
			}
		}
	}
	return all
}

// Predictors sets every formula for the oracle threshold beside the simulations of Tables 1 and 2.
func Predictors(b *experiment.Builder) func() experiment.Result {
	all := oracleCells(b)
	var methods []string
	for i, c := range all {
		at := b.At(c.heading().Name)
		all[i].simulated = at.Measure(measures.SearchedThreshold, c.setting)
		methods = append(methods, all[i].simulated.Method)
		for _, p := range predictors {
			c.predicted[p.Name] = at.Measure(p.Measure, c.setting)
			methods = append(methods, c.predicted[p.Name].Method)
		}
	}
	return func() experiment.Result {
		return experiment.Result{
			Title:   "Every predictor of the oracle threshold, against simulation",
			Caption: b.Caption("the settings and trials are those of Tables 1 and 2", methods...),
			Notes: []string{
				"After each predictor comes its error, in percent of the simulated threshold.",
				"Lemma 1 is our solution of (11) with the exact expectation (12). Remark 4 is n⁴ᐟᵐ − 1, as Example 1 writes it; the paper claims it for B = I only.",
				"Every predictor assumes Gaussian X, so the uniform rows test how far that carries.",
				"The figure shows relative errors, with the simulation's 95% interval on the cycle count. Those beyond its axes are in the table.",
			},
			Table: predictorTable(all), Figure: predictorFigure(all), Checks: predictorChecks(all),
		}
	}
}

func predictorTable(all []oracleCell) *tables.Table {
	table := &tables.Table{Corner: "cell", Columns: []tables.Heading{{Name: measures.Threshold.Name, Label: "simulated"}}}
	for _, p := range predictors {
		table.Columns = append(table.Columns, tables.Heading{Name: p.Name, Label: p.label}, tables.Heading{Name: p.Name + "-error", Label: "off, %"})
	}
	for i, c := range all {
		row := tables.Row{Heading: c.heading(), Rule: i > 0 && c.row != all[i-1].row, Cells: []tables.Cell{experiment.TableCell(c.simulated.Value())}}
		for _, p := range predictors {
			percent, se := c.percentOff(p.Measure)
			row.Cells = append(row.Cells, experiment.TableCell(c.predicted[p.Name].Value()), tables.Bare(percent, se, 1))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// predictorFigure has a close view of each row of the paper's tables, after a wide view of the first.
func predictorFigure(all []oracleCell) *figures.Figure {
	figure := &figures.Figure{Columns: 2}
	for i, c := range all {
		if i == 0 || c.row != all[i-1].row {
			panel := figures.Panel{Name: c.row.Name, Title: c.row.Label, X: figures.Axis{Label: "m"}, Y: figures.Axis{Label: "error, %", Min: -5, Max: 15}}
			for style, p := range predictors {
				panel.Series = append(panel.Series, figures.Series{Name: p.label, Kind: figures.MarkedLine, Style: style})
			}
			figure.Panels = append(figure.Panels, panel)
		}
		for j, p := range predictors {
			percent, se := c.percentOff(p.Measure)
			point := bare(float64(c.m()), percent, se)
			if p.Name == measures.Cycles.Name {
				point = experiment.FigurePoint(point.X, estimate.WithError(percent, se))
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

func predictorChecks(all []oracleCell) []verdict.Check {
	var count, bound, remark4, shrinks []verdict.Comparison
	var table1 []oracleCell
	for _, c := range all {
		if measures.Design.Or(c.setting, model.Gauss) == model.Gauss {
			count, bound = append(count, c.against(measures.Cycles).WithinShare(countTolerance)), append(bound, c.against(measures.Bound).AtLeast())
			remark4 = append(remark4, c.against(measures.Remark4))
		}
		if c.row.Name == "table1" {
			table1 = append(table1, c)
		}
	}
	prop1Error := func(c oracleCell) estimate.Estimate {
		percent, se := c.percentOff(measures.Prop1)
		return estimate.WithError(math.Abs(percent), se)
	}
	for i := 1; i < len(table1); i++ {
		shrinks = append(shrinks, verdict.Compare(prop1Error(table1[i]), prop1Error(table1[i-1])).AtMost())
	}
	first, last := table1[0], table1[len(table1)-1]
	return []verdict.Check{
		verdict.Claim(verdict.Claimed, "prop1-improves", "The gap between Proposition 1 and the simulated threshold keeps shrinking as m grows.", append(shrinks, verdict.Compare(prop1Error(first), prop1Error(last)).Exceeds())...).
			In("Section 3.1, Table 1", "at the table's own settings").
			Saying(fmt.Sprintf("It is %.1f%% at m = %d and %.1f%% at m = %d, and must not grow at any step between.", prop1Error(first).Value, first.m(), prop1Error(last).Value, last.m())),
		verdict.Claim(verdict.Ours, "cycle-count", fmt.Sprintf("Our count of cycles predicts the threshold to within %g%%, besides sampling error, in every cell of Tables 1 and 2 with Gaussian X.", 100*countTolerance), count...).
			Saying(fmt.Sprintf("It gives %s of the simulated threshold. The paper's n⁴ᐟᵐ − 1, which it gives for B = I only, is %s of it.", ratios(count), ratios(remark4))),
		verdict.Claim(verdict.Ours, "bound", "Our guaranteed snr is at least the threshold in every cell of Tables 1 and 2 with Gaussian X.", bound...).
			Saying(fmt.Sprintf("It is %s of the simulated threshold.", ratios(bound))),
	}
}
