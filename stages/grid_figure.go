package stages

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
)

const (
	// wideRange is the ratio of largest to smallest from which an axis is logarithmic unless told otherwise.
	wideRange = 50
	// A figure with more panels, or more series in a panel, could not be read, and is left out.
	maxPanels = 24
	maxSeries = 24
)

func (g grid) logX() bool {
	numbers := make([]float64, len(g.across.values))
	for i, v := range g.across.values {
		numbers[i] = v.number
	}
	return valueOr(g.LogX, isWide(numbers))
}

func isWide(values []float64) bool {
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	return len(values) > 0 && slices.Min(values) > 0 && slices.Max(values) >= wideRange*slices.Min(values)
}

// figure has a panel for each quantity at each value of the panels key.
func (g grid) figure() *figures.Figure {
	x := figures.Axis{Label: keyLabel(g.across.key), Log: g.logX()}
	if !slices.ContainsFunc(g.across.values, axisValue.onAxis) {
		for _, column := range g.columns() {
			x.Names = append(x.Names, column.text)
		}
	}
	var quantities, styles []string
	titles := []string{""}
	for _, line := range g.lines {
		quantities = appendNew(quantities, measures[line.row.Measure].quantity)
		if title := g.panelOf(line); title != "" {
			titles = appendNew(slices.DeleteFunc(titles, func(t string) bool { return t == "" }), title)
		}
	}
	figure := g.arrange(len(quantities), len(titles), func(quantity, group int) figures.Panel {
		name := strings.TrimPrefix(titles[group]+": "+quantities[quantity], ": ")
		panel := figures.Panel{Name: name, Title: titles[group], X: x, Y: figures.Axis{Label: quantities[quantity]}}
		var heights []float64
		for _, line := range g.lines {
			if title := g.panelOf(line); measures[line.row.Measure].quantity != panel.Y.Label || title != "" && title != panel.Title {
				continue
			}
			series := g.series(line, x.Names)
			family := g.family(line)
			styles = appendNew(styles, family)
			series.Style = slices.Index(styles, family)
			panel.Series = append(panel.Series, series)
			for _, point := range series.Points {
				heights = append(heights, point.Y)
			}
		}
		panel.Y.Log = valueOr(g.LogY, isWide(heights) && !isShare(panel.Y.Label))
		if g.YRange != nil {
			panel.Y.Min, panel.Y.Max = g.YRange[0], g.YRange[1]
		} else if isShare(panel.Y.Label) && !panel.Y.Log {
			panel.Y.Max = 1
		}
		return panel
	})
	return figure
}

// onAxis reports whether a value has a place on a numeric axis.
func (v axisValue) onAxis() bool { return v.numeric && !math.IsInf(v.number, 0) }

func (g grid) figureNotes() []string {
	values := g.across.values
	if i := slices.IndexFunc(values, func(v axisValue) bool { return v.numeric && !v.onAxis() }); i >= 0 && len(values) > 1 {
		return []string{"The column " + g.across.label(values[i]) + " is in the table only."}
	}
	return nil
}

func (g grid) panelOf(line gridLine) string {
	for _, c := range line.choices {
		if c.axis.key == g.Panels {
			return c.axis.label(c.value())
		}
	}
	return ""
}

// family is shared by lines that look alike: a formula and its simulation at the same choices.
func (g grid) family(line gridLine) string {
	rivals := slices.ContainsFunc(g.Rows, func(r Row) bool {
		ours, theirs := measures[line.row.Measure], measures[r.Measure]
		return r.index != line.row.index && ours.quantity == theirs.quantity && ours.formula == theirs.formula
	})
	label := line.label(g.Panels)
	if choices := strings.TrimPrefix(label, line.row.label()); choices != "" && !rivals {
		return choices
	}
	return label
}

func (g grid) series(line gridLine, names []string) figures.Series {
	series := figures.Series{Name: line.label(g.Panels), Kind: figures.MarkedLine}
	switch formula := measures[line.row.Measure].formula; {
	case names != nil || len(line.cells) == 1 || !formula && slices.ContainsFunc(g.Rows, func(r Row) bool { return r.Dense != nil }):
		series.Kind = figures.Dots
	case formula:
		series.Kind = figures.Line
	}
	for _, c := range line.cells {
		point := c.plot()
		if point.X = c.x.number; names != nil {
			point.X = float64(slices.Index(names, c.x.text))
		}
		if names != nil || c.x.onAxis() {
			series.Points = append(series.Points, point)
		}
	}
	slices.SortStableFunc(series.Points, func(a, b figures.Point) int { return cmp.Compare(a.X, b.X) })
	return series
}

// plot returns the cell as a point, at no particular x.
func (c cell) plot() figures.Point {
	if c.point != nil {
		return c.point()
	}
	e := c.value()
	return figures.Point{Y: e.Value, Low: e.Value - estimate.Z95*e.SE, High: e.Value + estimate.Z95*e.SE, SE: e.SE, Trials: c.trials}
}

// arrange sets the quantities side by side with the groups going down or, with stack, the other way round.
// It returns nil for a figure too full to read.
func (e Experiment) arrange(quantities, groups int, panel func(quantity, group int) figures.Panel) *figures.Figure {
	const widest = 4
	if quantities*groups > maxPanels {
		return nil
	}
	figure := &figures.Figure{Columns: min(max(2, quantities), quantities*groups, widest)}
	if e.Stack {
		figure.Columns = min(groups, widest)
	}
	for i := range quantities * groups {
		quantity, group := i%quantities, i/quantities
		if e.Stack {
			quantity, group = i/groups, i%groups
		}
		p := panel(quantity, group)
		if len(p.Series) > maxSeries {
			return nil
		}
		if e.Stack && quantity > 0 && groups <= widest {
			p.Title = ""
		}
		figure.Panels = append(figure.Panels, p)
	}
	return figure
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func estimatePoint(x float64, e estimate.Estimate) figures.Point {
	return figures.Point{X: x, Y: e.Value, Low: e.Value - estimate.Z95*e.SE, High: e.Value + estimate.Z95*e.SE, SE: e.SE}
}

// unbarredPoint has a standard error for comparing runs, but no interval to draw.
func unbarredPoint(x, y, se float64) figures.Point {
	point := figures.Exact(x, y)
	point.SE = se
	return point
}
