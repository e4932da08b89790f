package compare

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"phaselab/internal/fault"
	"phaselab/internal/grid"
	"phaselab/internal/numeral"
)

// A listing is a page with one line for each cell: row, column, value and perhaps table, std and se.
type listing struct {
	header map[string]int
	lines  [][]cell
}

var listedColumns = []string{"table", "row", "column", "value", "std", "se"}

// isListingHeader reports whether a row has the headings row, column and value.
func isListingHeader[Cell any](row []Cell, text func(Cell) string) bool {
	return !slices.ContainsFunc([]string{"column", "row", "value"}, func(name string) bool {
		return !slices.ContainsFunc(row, func(c Cell) bool { return strings.EqualFold(text(c), name) })
	})
}

func isListing(g grid.Grid) bool {
	return slices.ContainsFunc(g.Rows, func(row grid.Row) bool { return isListingHeader(row.Cells, func(c grid.Cell) string { return c.Text }) })
}

func (p *page) listing() (l listing, found bool) {
	isHeader := func(row []cell) bool { return isListingHeader(row, func(c cell) string { return c.Text }) }
	top := slices.IndexFunc(p.cells, isHeader)
	if top < 0 {
		return listing{}, false
	}
	l.header = map[string]int{}
	for j, c := range p.cells[top] {
		l.header[strings.ToLower(c.Text)] = j
	}
	for _, row := range p.cells[top+1:] {
		isNote := isSection(row) || strings.HasPrefix(row[0].Text, "#") && l.get(row, "value").Kind != numeral.Readable
		if !isNote && !isHeader(row) {
			l.lines = append(l.lines, row)
		}
	}
	return l, true
}

func (l listing) get(line []cell, name string) *cell {
	if j, ok := l.header[name]; ok {
		return &line[j]
	}
	return &cell{}
}

// split returns the names in the column "table", and the lines of each.
func (l listing) split() (names []string, parts []listing) {
	places := map[string]int{}
	for _, line := range l.lines {
		name := l.get(line, "table").Text
		i, known := places[strings.ToLower(name)]
		if !known {
			i, places[strings.ToLower(name)] = len(parts), len(parts)
			names, parts = append(names, name), append(parts, listing{header: l.header})
		}
		parts[i].lines = append(parts[i].lines, line)
	}
	return names, parts
}

// stray returns a number that stands in none of the known columns.
func (l listing) stray() (cell, bool) {
	for _, line := range l.lines {
		for j, c := range line {
			known := slices.ContainsFunc(listedColumns, func(name string) bool { return l.get(line, name) == &line[j] })
			if isIndex := j == 0 && c.Whole; c.Kind == numeral.Readable && !known && !isIndex {
				return c, true
			}
		}
	}
	return cell{}, false
}

// table takes names that differ only in case or in a last full stop as one, unless a cell would then be listed twice.
func (l listing) table() (*table, error) {
	if t, err := l.tableBy(func(name string) string { return strings.TrimSuffix(strings.ToLower(norm.NFKC.String(name)), ".") }); err == nil {
		return t, nil
	}
	return l.tableBy(func(name string) string { return name })
}

func (l listing) tableBy(key func(name string) string) (*table, error) {
	t := &table{index: map[position]*cell{}}
	rows, columns := map[string]int{}, map[string]int{}
	place := func(headings *[]heading, places map[string]int, c *cell) int {
		k := key(c.Text)
		if _, known := places[k]; !known {
			places[k], *headings = len(*headings), append(*headings, heading{}.with(c, true))
		}
		return places[k]
	}
	for _, line := range l.lines {
		c, at := *l.get(line, "value"), position{place(&t.rows, rows, l.get(line, "row")), place(&t.columns, columns, l.get(line, "column"))}
		if t.index[at] != nil {
			return nil, fault.Input("%s: row %s, column %s is listed twice", line[0].Place, name(t.rows, at.row), name(t.columns, at.column))
		}
		c.std, c.se = c.absorb(l.get(line, "std")), c.absorb(l.get(line, "se"))
		if c.Kind == numeral.Words {
			c.Kind = numeral.Unreadable
		}
		t.index[at] = &c
		if c.Kind != numeral.Nothing {
			t.entries = append(t.entries, entry{at, &c})
		}
	}
	t.orderColumns()
	t.dropWordy()
	return t, nil
}

// absorb returns a spread that another cell gives for this one. If that cannot be read, then nor can this.
func (c *cell) absorb(spread *cell) numeral.Figure {
	if spread.Kind == numeral.Nothing {
		return numeral.Figure{}
	}
	if !strings.Contains(c.Text, "±") {
		c.Text += " ± " + spread.Text
	} else {
		c.Text += " (se " + spread.Text + ")"
	}
	if c.Kind != numeral.Readable || spread.Kind != numeral.Readable {
		c.Kind = numeral.Unreadable
	}
	return spread.Figure
}

// orderColumns puts the columns as the table had them. Empty cells are not listed, so one that
// first comes in a later row goes just before the column that follows it there.
func (t *table) orderColumns() {
	before := make([][]int, len(t.columns)+1) // The last stands for the end of the table.
	var waiting []int
	known := 0
	for k, e := range t.entries {
		if e.column >= known {
			waiting, known = append(waiting, e.column), e.column+1
		} else {
			before[e.column], waiting = append(before[e.column], waiting...), nil
		}
		if k+1 == len(t.entries) || t.entries[k+1].row != e.row {
			before[len(t.columns)], waiting = append(before[len(t.columns)], waiting...), nil
		}
	}
	var ordered []heading
	places := slices.Repeat([]int{-1}, len(t.columns))
	var add func(j int)
	add = func(j int) {
		for _, earlier := range before[j] {
			add(earlier)
			places[earlier], ordered = len(ordered), append(ordered, t.columns[earlier])
		}
	}
	add(len(t.columns))
	if slices.ContainsFunc(t.entries, func(e entry) bool { return places[e.column] < 0 }) {
		return
	}
	for k, e := range t.entries {
		t.entries[k].column = places[e.column]
	}
	t.columns = ordered
}
