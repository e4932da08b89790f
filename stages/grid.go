package stages

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"phaselab/internal/fault"
)

const (
	maxCells    = 20_000
	densePoints = 200
)

// A grid is an experiment laid out: one key runs across, and each row has a line for
// every combination of the other swept keys.
type grid struct {
	Experiment
	across axis
	lines  []gridLine
}

type gridLine struct {
	row     Row
	choices []choice
	cells   []gridCell
}

// A choice is one value of a swept key.
type choice struct {
	axis  axis
	index int
}

func (c choice) value() axisValue { return c.axis.values[c.index] }

type gridCell struct {
	cell
	x       axisValue
	setting Setting
}

func (l gridLine) name() string {
	parts := []string{l.row.Name}
	for _, c := range l.choices {
		parts = append(parts, c.axis.key+"="+c.value().text)
	}
	return strings.Join(parts, "/")
}

// layOut checks the experiment's shape and returns its grid, with no stage added yet.
func (e Experiment) layOut() (grid, error) {
	g := grid{Experiment: e}
	if err := g.chooseAcross(); err != nil {
		return g, e.blame(nil, err)
	}
	cells := 0
	for _, row := range e.Rows {
		lines, err := g.linesOf(row, maxCells-cells)
		if err != nil {
			return g, e.blame(&row, err)
		}
		g.lines, cells = append(g.lines, lines...), cells+len(lines)*len(lines[0].cells)
	}
	return g, g.checkKeys()
}

// chooseAcross takes the key named by columns, or else the longest sweep. With no sweep there is one column.
func (g *grid) chooseAcross() error {
	axes := overlay(g.Rows[0].Sweep, g.Sweep).axes()
	if len(axes) == 0 {
		if g.Setting.N != nil {
			g.Sweep.N = []int{*g.Setting.N}
		} else if g.Setting.D != nil {
			g.Sweep.D = []int{*g.Setting.D}
		}
		if axes = g.Sweep.axes(); len(axes) == 0 {
			return fault.Input("n is not given, under [setting] or [sweep]")
		}
	}
	var keys []string
	for _, a := range axes {
		keys = append(keys, a.key)
		if a.key == g.Columns || g.Columns == "" && a.key != g.Panels && len(a.values) > len(g.across.values) {
			g.across = a
		}
	}
	if err := oneOf("columns", g.across.key, keys); err != nil {
		return fault.Input("columns is %q; it must be one of the swept keys %v", g.Columns, keys)
	}
	if g.Panels != "" {
		return oneOf("panels", g.Panels, slices.DeleteFunc(keys, func(key string) bool { return key == g.across.key }))
	}
	return nil
}

func (g *grid) linesOf(row Row, room int) ([]gridLine, error) {
	sweep := overlay(g.Sweep, row.Sweep)
	switch {
	case row.gives(g.across.key):
		return nil, fault.Input("%s runs across the columns, so a row cannot fix it", g.across.key)
	case row.Dense != nil && (!g.across.values[0].numeric || !measures[row.Measure].formula):
		return nil, fault.Input("dense needs a formula for its measure and a number across the columns")
	case row.Dense != nil:
		sweep = overlay(sweep, sweepOf(g.across.key, spread(row.Dense[0], row.Dense[1], g.logX())))
	}
	lines := []gridLine{{row: row}}
	var columns []axisValue
	for _, a := range sweep.axes() {
		switch {
		case a.key == g.across.key:
			columns = a.values
		case !row.gives(a.key):
			lines = multiply(lines, a)
		}
		if len(lines)*max(1, len(columns)) > room {
			return nil, fault.Input("the experiment has more than %d cells", maxCells)
		}
	}
	if columns == nil {
		return nil, fault.Input("this row has no values of %s, which runs across the columns", g.across.key)
	}
	for i := range lines {
		setting := g.Setting
		for _, c := range lines[i].choices {
			setting = setting.with(c.value().setting)
		}
		for _, x := range columns {
			lines[i].cells = append(lines[i].cells, gridCell{x: x, setting: setting.with(x.setting).with(row.Setting)})
		}
	}
	return withoutRepeats(lines), nil
}

func multiply(lines []gridLine, a axis) []gridLine {
	var product []gridLine
	for _, line := range lines {
		for i := range a.values {
			if len(product) <= maxCells {
				product = append(product, gridLine{row: line.row, choices: append(slices.Clone(line.choices), choice{a, i})})
			}
		}
	}
	return product
}

// spread returns evenly spaced points from low to high.
func spread(low, high float64, log bool) []float64 {
	points := make([]float64, densePoints)
	for i := range points {
		share := float64(i) / (densePoints - 1)
		if points[i] = low + share*(high-low); log && low > 0 {
			points[i] = low * math.Pow(high/low, share)
		}
	}
	return points
}

// each visits every cell with its place, and places an error in the experiment's file.
func (g grid) each(b *Builder, visit func(at site, line gridLine, c *gridCell) error) error {
	for _, line := range g.lines {
		name := line.name() + " at " + g.across.key + " = "
		for i := range line.cells {
			if err := visit(site{b, g.Name, name + line.cells[i].x.text}, line, &line.cells[i]); err != nil {
				return g.blame(&line.row, err)
			}
		}
	}
	return nil
}

// shared describes the keys that hold for the whole grid.
func (g grid) shared() string {
	except := []string{g.across.key}
	for _, line := range g.lines {
		given, _ := line.row.keys()
		except = append(except, given...)
		for _, c := range line.choices {
			except = append(except, c.axis.key)
		}
	}
	return g.Setting.describe(except...)
}

// Experiment adds the stages of every cell.
func (b *Builder) Experiment(e Experiment) (Pending, error) {
	g, err := e.layOut()
	if err != nil {
		return Pending{}, err
	}
	if isCurve(e.Rows[0].Measure) {
		return b.curves(g)
	}
	pending := Pending{Name: e.Name}
	var methods []string
	err = g.each(b, func(at site, line gridLine, c *gridCell) (err error) {
		if c.cell, err = measures[line.row.Measure].add(at, c.setting); c.node != nil {
			pending.Nodes = append(pending.Nodes, c.node)
		}
		if !slices.Contains(methods, c.method) {
			methods = append(methods, c.method)
		}
		return err
	})
	pending.Nodes = append(pending.Nodes, b.addForecasts(e.Name)...)
	pending.Finish = func() Output {
		g.evaluate()
		o := Output{Name: e.Name, Title: e.Title, Caption: b.caption(g.shared(), methods...), Notes: slices.Concat(e.Notes, g.keyNotes(), g.figureNotes()), Table: g.table(), Figure: g.figure()}
		if e.finish != nil {
			e.finish(g, &o)
		}
		return o
	}
	return pending, err
}

// evaluate reads each cell's result once, for all who ask after.
func (g grid) evaluate() {
	for _, line := range g.lines {
		for i, c := range line.cells {
			line.cells[i].value = closedForm(c.value()).value
		}
	}
}

// columns lists every value across that a line of the table has.
func (g grid) columns() []axisValue {
	var columns []axisValue
	seen := map[string]bool{}
	for _, line := range g.lines {
		for _, c := range line.cells {
			if line.row.Dense == nil && !seen[c.x.text] {
				columns, seen[c.x.text] = append(columns, c.x), true
			}
		}
	}
	if len(columns) > len(g.across.values) { // Rows have brought values of their own.
		slices.SortStableFunc(columns, func(a, b axisValue) int { return cmp.Compare(a.number, b.number) })
	}
	return columns
}
