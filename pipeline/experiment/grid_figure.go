package experiment

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"phaselab/figures"
	"phaselab/tables"
)

const (
	// WideRange is the ratio of largest to smallest from which an axis is logarithmic unless told otherwise.
	WideRange = 50
	// A figure with more panels, or more series in a panel, could not be read, and is left out.
	maxPanels = 24
	maxSeries = 24
)

func (g *Grid) logX() bool { return g.across.figureAxis(nil, g.LogX).Log }

func (g *Grid) xAxis() figures.Axis { return g.across.figureAxis(g.columns(), g.LogX) }

// figureAxis is numeric if any of the key's values is. Otherwise it names those that are shown.
func (a axis) figureAxis(shown []Value, log *bool) figures.Axis {
	numbers := make([]float64, len(a.values))
	for i, v := range a.values {
		numbers[i] = v.Number
	}
	drawn := figures.Axis{Label: a.label(), Log: chosen(log, IsWide(numbers))}
	if !slices.ContainsFunc(a.values, Value.onAxis) {
		for _, v := range shown {
			drawn.Names = append(drawn.Names, v.Text)
		}
	}
	return drawn
}

// chosen returns what the file says, if it says anything.
func chosen(given *bool, otherwise bool) bool {
	if given == nil {
		return otherwise
	}
	return *given
}

// IsWide reports whether the finite values call for a logarithmic axis.
func IsWide(values []float64) bool {
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	return len(values) > 0 && slices.Min(values) > 0 && slices.Max(values) >= WideRange*slices.Min(values)
}

// figure has a panel for each quantity at each value of the panels key.
func (g *Grid) figure() *figures.Figure {
	if g.HeatMap != "" {
		return g.heatFigure()
	}
	x := g.xAxis()
	var quantities []Quantity
	var styles []string
	titles := []string{""}
	for _, line := range g.Lines {
		quantities = appendNew(quantities, line.Row.Measure.Quantity)
		if title := g.panelOf(line); title != "" {
			titles = appendNew(slices.DeleteFunc(titles, func(t string) bool { return t == "" }), title)
		}
	}
	return g.Arrange(len(quantities), len(titles), func(quantity, group int) figures.Panel {
		name := strings.TrimPrefix(titles[group]+": "+quantities[quantity].Label, ": ")
		panel := figures.Panel{Name: name, Title: titles[group], X: x, Y: figures.Axis{Label: quantities[quantity].Label}}
		var heights []float64
		for _, line := range g.Lines {
			if title := g.panelOf(line); line.Row.Measure.Quantity != quantities[quantity] || title != "" && title != panel.Title {
				continue
			}
			line.baseline = tables.Heading{} // The axis says that it is a difference, so it shares its look and its name with the line that it is of.
			series := g.series(line, x.Names)
			family := g.family(line)
			styles = appendNew(styles, family)
			series.Style = slices.Index(styles, family)
			panel.Series = append(panel.Series, series)
			for _, point := range series.Points {
				heights = append(heights, point.Y)
			}
		}
		panel.Y.Log = chosen(g.LogY, IsWide(heights) && !quantities[quantity].Share)
		if g.YRange != nil && !quantities[quantity].difference {
			panel.Y.Min, panel.Y.Max = g.YRange[0], g.YRange[1]
		} else if quantities[quantity].Share && !panel.Y.Log {
			panel.Y.Max = 1
		}
		return panel
	})
}

// onAxis reports whether a value has a place on a numeric axis.
func (v Value) onAxis() bool { return v.numeric() && !math.IsInf(v.Number, 0) }

func (g *Grid) figureNotes() (notes []string) {
	up, _ := g.heatAxis() // It has no values unless there is a heat map.
	for _, v := range g.across.offAxis() {
		notes = append(notes, "The column "+g.across.describe(v)+" is in the table only.")
	}
	for _, v := range up.offAxis() {
		notes = append(notes, "The rows with "+up.describe(v)+" are in the table only.")
	}
	return notes
}

// offAxis lists the values that have no place among the others, such as inf.
func (a axis) offAxis() []Value {
	if !slices.ContainsFunc(a.values, Value.onAxis) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.values), Value.onAxis)
}

func (g *Grid) panelOf(line Line) string {
	for _, c := range line.choices {
		if c.axis.Name == g.Panels {
			return c.axis.describe(c.value())
		}
	}
	return ""
}

// family is shared by lines that look alike: a formula and its simulation at the same choices.
func (g *Grid) family(line Line) string {
	rivals := slices.ContainsFunc(g.Rows, func(r Row) bool {
		ours, theirs := line.Row.Measure, r.Measure
		return r.index != line.Row.index && ours.Quantity == theirs.Quantity && ours.Formula == theirs.Formula
	})
	label := line.labelWithout(g.Panels)
	if choices := strings.TrimPrefix(label, line.Row.Label); choices != "" && !rivals {
		return choices
	}
	return label
}

func (g *Grid) series(line Line, names []string) figures.Series {
	series := figures.Series{Name: line.labelWithout(g.Panels), Kind: figures.MarkedLine}
	switch formula := line.Row.Measure.Formula; {
	case names != nil || len(line.Cells) == 1 || !formula && slices.ContainsFunc(g.Rows, func(r Row) bool { return r.Dense != nil }):
		series.Kind = figures.Dots
	case formula:
		series.Kind = figures.Line
	}
	for _, c := range line.Cells {
		point := FigurePoint(c.X.Number, c.Value())
		if names != nil {
			point.X = float64(slices.Index(names, c.X.Text))
		}
		if names != nil || c.X.onAxis() {
			series.Points = append(series.Points, point)
		}
	}
	slices.SortStableFunc(series.Points, func(a, b figures.Point) int { return cmp.Compare(a.X, b.X) })
	return series
}

// Arrange sets the quantities side by side with the groups going down or, with stack, the other way round.
// It returns nil for a figure too full to read.
func (e Experiment) Arrange(quantities, groups int, panel func(quantity, group int) figures.Panel) *figures.Figure {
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

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
