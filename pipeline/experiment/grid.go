package experiment

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/tables"
)

const (
	maxCells    = 20_000
	densePoints = 200
)

// A Grid is an experiment laid out: one key runs across, and each row has a line for
// every combination of the other swept keys.
type Grid struct {
	Experiment
	Lines []Line

	across  axis
	builder *Builder
}

// A Line is one row at one choice of the swept keys that do not run across.
type Line struct {
	Row      Row
	Cells    []GridCell
	choices  []choice
	baseline tables.Heading // what is taken from it, if it is a difference
	compared string         // and the key that has that value
}

// A choice is one value of a swept key.
type choice struct {
	axis  *axis
	index int
}

func (c choice) value() Value { return c.axis.values[c.index] }

// A GridCell is a line at one value of the key across. Its Cell is set once its stages are added.
type GridCell struct {
	Cell
	X       Value
	Setting Setting
}

// Name identifies the line in a CSV, as in "threshold/design=uniform".
func (l Line) Name() string { return l.nameWithout("") }

func (l Line) nameWithout(key string) string {
	parts := []string{l.Row.Name}
	for _, c := range l.choices {
		if c.axis.Name != key {
			parts = append(parts, c.axis.Name+"="+c.value().Text)
		}
	}
	if l.baseline.Name != "" {
		parts = append(parts, "minus="+l.baseline.Name)
	}
	return strings.Join(parts, "/")
}

// Label names the line in print.
func (l Line) Label() string { return l.labelWithout("") }

func (l Line) labelWithout(key string) string {
	parts, compared := []string{l.Row.Label}, 0
	for _, c := range l.choices {
		if c.axis.Name != key {
			parts = append(parts, c.axis.describe(c.value()))
		}
		if c.axis.Name != key && c.axis.Name == l.compared {
			compared = len(parts) - 1
		}
	}
	if l.baseline.Name != "" {
		parts[compared] += " − " + l.baseline.Label // After "n = 2", it would read as a sum.
	}
	return strings.Join(parts, ", ")
}

// LinesOf returns the lines of the row with the given name.
func (g *Grid) LinesOf(row string) []Line {
	return slices.DeleteFunc(slices.Clone(g.Lines), func(l Line) bool { return l.Row.Name != row })
}

// Across returns the values of the key that runs across.
func (g *Grid) Across() []Value { return g.across.values }

// ColumnTitle names one of those values in print, as in "n = 500".
func (g *Grid) ColumnTitle(v Value) string { return g.across.describe(v) }

// LayOut checks the experiment's shape and returns its grid, with no stage added yet.
func (e Experiment) LayOut() (*Grid, error) {
	g := &Grid{Experiment: e}
	if err := g.chooseAcross(); err != nil {
		return g, e.blame(nil, err)
	}
	cells := 0
	for _, row := range e.Rows {
		lines, err := g.layOutRow(row, maxCells-cells)
		if err != nil {
			return g, e.blame(&row, err)
		}
		g.Lines, cells = append(g.Lines, lines...), cells+len(lines)*len(lines[0].Cells)
	}
	if err := g.checkKeys(); err != nil {
		return g, err
	}
	if err := cmp.Or(g.addDifferences(), g.checkHeatMap()); err != nil {
		return g, e.blame(nil, err)
	}
	return g, nil
}

// chooseAcross takes the key named by columns, or else the longest sweep.
func (g *Grid) chooseAcross() error {
	axes := g.catalog.axes(g.Rows[0].Sweep.with(g.Sweep))
	if len(axes) == 0 { // There is one column, under the first key that is given.
		i := slices.IndexFunc(g.catalog.keys, func(k key) bool { return g.Setting.gives(k.Name) && g.Setting[k.Name].numeric() && !k.Unstated })
		if i < 0 && len(g.Functions) > 0 { // A function may need no key.
			i = slices.IndexFunc(g.catalog.keys, func(k key) bool { return g.Setting.gives(k.Name) })
		}
		if i < 0 {
			return fault.Input("%s is not given, under [setting] or [sweep]", g.catalog.keys[0].Name)
		}
		name := g.catalog.keys[i].Name
		g.Sweep = Sweep{name: {g.Setting[name]}}
		axes = g.catalog.axes(g.Sweep)
	}
	var keys []string
	for _, a := range axes {
		keys = append(keys, a.Name)
		if a.Name == g.Columns || g.Columns == "" && a.Name != g.Panels && a.Name != g.HeatMap && len(a.values) > len(g.across.values) {
			g.across = a
		}
	}
	if g.across.values == nil && g.Columns == "" && g.HeatMap != "" {
		return fault.Input("heat_map needs a second swept key, to run across")
	}
	if g.across.values == nil {
		return fault.Input("columns is %q; it must be one of the swept keys %v", g.Columns, keys)
	}
	if g.Panels != "" {
		return oneOf("panels", g.Panels, slices.DeleteFunc(keys, func(key string) bool { return key == g.across.Name }))
	}
	return nil
}

func (g *Grid) layOutRow(row Row, room int) ([]Line, error) {
	sweep := g.Sweep.with(row.Sweep)
	switch {
	case row.Setting.gives(g.across.Name):
		return nil, fault.Input("%s runs across the columns, so a row cannot fix it", g.across.Name)
	case row.Dense != nil && (!g.across.values[0].numeric() || !row.Measure.Formula):
		return nil, fault.Input("dense needs a formula for its measure and a number across the columns")
	case row.Dense != nil:
		sweep[g.across.Name] = Spread(g.across.kind, row.Dense[0], row.Dense[1], g.logX())
	case sweep[g.across.Name] == nil:
		return nil, fault.Input("this row has no values of %s, which runs across the columns", g.across.Name)
	}
	lines, columns := []Line{{Row: row}}, sweep[g.across.Name]
	for _, a := range g.catalog.axes(sweep) {
		repeats := a.Name != g.across.Name && !row.Setting.gives(a.Name)
		if len(lines)*len(columns) > room || repeats && len(lines)*len(a.values)*len(columns) > room {
			return nil, fault.Input("the experiment has more than %d cells", maxCells)
		}
		if repeats {
			lines = multiply(lines, &a)
		}
	}
	for i := range lines {
		setting := g.Setting
		for _, c := range lines[i].choices {
			setting = g.catalog.override(setting, Setting{c.axis.Name: c.value()})
		}
		for _, x := range columns {
			atX := g.catalog.override(setting, Setting{g.across.Name: x})
			lines[i].Cells = append(lines[i].Cells, GridCell{X: x, Setting: g.catalog.override(atX, row.Setting)})
		}
	}
	return withoutRepeats(lines), nil
}

func multiply(lines []Line, a *axis) []Line {
	var product []Line
	for _, line := range lines {
		for i := range a.values {
			product = append(product, Line{Row: line.Row, choices: append(slices.Clone(line.choices), choice{a, i})})
		}
	}
	return product
}

// Spread returns enough evenly spaced values from low to high to draw a curve. Whole ones are rounded, without repeats.
func Spread(kind Kind, low, high float64, log bool) []Value {
	values := make([]Value, densePoints)
	for i := range values {
		share := float64(i) / (densePoints - 1)
		number := low + share*(high-low)
		if log && low > 0 {
			number = low * math.Pow(high/low, share)
		}
		if kind == Whole {
			number = math.Trunc(number + 0.5)
		}
		values[i] = numberValue(kind, number)
	}
	return slices.CompactFunc(values, func(a, b Value) bool { return a.Number == b.Number })
}

// Grid lays out an experiment and adds the stages of every cell. After an error, the grid has no lines.
func (b *Builder) Grid(e Experiment) *Grid {
	if b.err != nil {
		return &Grid{}
	}
	g, err := e.LayOut()
	for i := 0; err == nil && i < len(g.Lines); i++ {
		if err = g.addLine(b, g.Lines[i]); err != nil {
			err = g.blame(&g.Lines[i].Row, err)
		}
	}
	if err != nil {
		b.Fail(err)
		return &Grid{}
	}
	g.builder = b
	return g
}

func (g *Grid) addLine(b *Builder, line Line) (err error) {
	name := line.Name() + " at " + g.across.Name + " = "
	for i, c := range line.Cells {
		if line.Row.Measure.Curves != nil && !slices.ContainsFunc(g.across.values, func(v Value) bool { return v.Text == c.X.Text }) {
			return fault.Input("%s makes the panels, so every curve must have the same values of it", g.across.Name)
		}
		if line.Cells[i].Cell, err = b.At(name+c.X.Text).measure(line.Row.Measure, c.Setting); err != nil {
			return err
		}
	}
	return nil
}

// Result is the table and the figure, once the graph has run.
func (g *Grid) Result() Result {
	var methods, growths []string
	for _, line := range g.Lines {
		for _, c := range line.Cells {
			methods, growths = appendNew(methods, c.Method), appendNew(growths, c.growth)
		}
	}
	r := Result{Title: g.Title, Caption: g.builder.Caption(g.shared(), slices.Concat(methods, growths)...), Table: g.table()}
	if curves := g.Rows[0].Measure.Curves; curves != nil {
		r.Figure, r.Notes = curves.Figure(g), append(slices.Clip(g.Notes), curves.Note)
	} else {
		r.Figure, r.Notes = g.figure(), slices.Concat(g.Notes, g.flatRowNotes(), g.figureNotes())
	}
	return r
}

// shared describes the keys that hold for the whole grid.
func (g *Grid) shared() string {
	shared := g.Setting.With()
	delete(shared, g.across.Name)
	for _, line := range g.Lines {
		for name := range line.Row.Setting {
			delete(shared, name)
		}
		for _, c := range line.choices {
			delete(shared, c.axis.Name)
		}
	}
	return g.catalog.Describe(shared)
}

// columns lists every value across that a line of the table has.
func (g *Grid) columns() []Value {
	var columns []Value
	seen := map[string]bool{}
	for _, line := range g.Lines {
		for _, c := range line.Cells {
			if line.Row.Dense == nil && !seen[c.X.Text] {
				columns, seen[c.X.Text] = append(columns, c.X), true
			}
		}
	}
	if len(columns) > len(g.across.values) { // Rows have brought values of their own.
		slices.SortStableFunc(columns, func(a, b Value) int { return cmp.Compare(a.Number, b.Number) })
	}
	return columns
}
