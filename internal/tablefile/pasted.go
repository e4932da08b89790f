package tablefile

import (
	"cmp"
	"slices"
	"strings"

	"phaselab/internal/grid"
	"phaselab/internal/numeral"
)

// pasted reads tables that are set out with spaces. A caption or a double rule starts a new one.
func pasted(name, text string) (tables []grid.Grid) {
	var table grid.Grid
	var block []line // A blank line ends it, and the next may be laid out differently.
	endBlock := func() {
		table.Rows, block = append(table.Rows, rowsOf(block)...), nil
	}
	values := 0 // on the table's last line that had any
	endTable := func() {
		values = 0
		endBlock()
		if len(table.Rows) > 0 {
			table.Place = table.Rows[0].Cells[0].Place
			tables = append(tables, table)
			table = grid.Grid{}
		}
	}
	ruled, doubled := false, false
	for i, text := range strings.Split(text, "\n") {
		switch trimmed := strings.TrimSpace(text); {
		case trimmed == "":
			if slices.ContainsFunc(block, line.hasValues) {
				endBlock()
			}
		case isRule(trimmed):
			ruled, doubled = true, strings.Trim(trimmed, "=") == ""
		case captionLine().MatchString(trimmed):
			endTable()
			table.Caption = unmarked(trimmed)
		default:
			l := newLine(grid.Place{File: name, Line: i + 1}, text)
			if doubled && values > 0 && values != len(l.values()) {
				endTable()
			}
			l.ruled, ruled, doubled = ruled, false, false
			block, values = append(block, l), cmp.Or(len(l.values()), values)
		}
	}
	endTable()
	return tables
}

func rowsOf(lines []line) (rows []grid.Row) {
	width := settleValues(lines)
	columns, aligned := alignedColumns(lines)
	if len(lines)*max(width, len(columns)) > grid.MaxCells {
		columns, aligned, width = nil, false, 0 // Rows are then not padded, and the table is refused for its size later.
	}
	// A line that has more values than others, of which the first is whole, has a name like "ResNet 50".
	hasNumberedNames := slices.ContainsFunc(lines, func(l line) bool { return l.hasValues() && len(l.values()) < width }) &&
		!slices.ContainsFunc(lines, func(l line) bool { return l.hasValues() && len(l.values()) == width && !l.values()[0].number.Whole })
	firstData := slices.IndexFunc(lines, line.hasValues)
	for i, l := range lines {
		var cells []string
		switch isHeader := i < firstData && (i == firstData-1 || l.hasGaps()); {
		case !l.hasValues() && !isHeader:
			cells = []string{join(l.fields)}
		case aligned:
			cells = l.under(columns)
		case isHeader:
			cells = l.headings(width, hasNumberedNames)
		default:
			cells = flushRight(l.fields[:l.firstValue], l.values(), width)
		}
		row := newRow(l.place, cells)
		row.Ruled = l.ruled
		rows = append(rows, row)
	}
	return rows
}

// settleValues corrects, in the light of the whole block, where each line's values start. It returns the most that a line has.
func settleValues(lines []line) (width int) {
	if len(lines) > 1 && lines[1].ruled && !slices.ContainsFunc(lines[0].fields, func(f field) bool { return f.number.Kind == numeral.Readable }) {
		lines[0].firstValue = len(lines[0].fields) // It is a header, though it may hold something like "[0.025".
	}
	for _, l := range lines {
		width = max(width, len(l.values()))
	}
	// Unless it is as long as a sentence, "x 12 OOM" is a row of values, and neither a name nor a remark.
	for i := 1; i < len(lines); i++ {
		l := &lines[i]
		isShort := !l.hasValues() && len(l.fields) <= width+sentence && !grid.StartsNote(join(l.fields))
		k := slices.IndexFunc(l.fields[:l.firstValue], func(f field) bool { return f.number.IsNumeric() && !nameLike().MatchString(f.text) })
		if k >= 0 && (isShort || l.hasValues() && len(l.fields) == width+1) {
			l.firstValue = k
		}
	}
	for _, l := range lines {
		width = max(width, len(l.values()))
	}
	return width
}

// A column is the stretch of a line that its cells fill, in characters.
type column struct{ from, to int }

// alignedColumns returns the stretches between the gutters of the lines with values, and whether those keep all values apart.
func alignedColumns(lines []line) (columns []column, aligned bool) {
	var all []column
	for _, l := range lines {
		if l.hasValues() {
			aligned = aligned || l.hasGaps()
			for _, f := range l.fields {
				all = append(all, f.column)
			}
			if l.firstValue > 0 {
				all = append(all, column{l.fields[0].from, l.fields[l.firstValue-1].to})
			}
		}
	}
	slices.SortFunc(all, func(a, b column) int { return a.from - b.from })
	for _, c := range all {
		if n := len(columns); n > 0 && c.from <= columns[n-1].to {
			columns[n-1].to = max(columns[n-1].to, c.to)
		} else {
			columns = append(columns, c)
		}
	}
	for _, l := range lines {
		for k := max(l.firstValue, 1); k < len(l.fields); k++ {
			before, f := l.fields[k-1], l.fields[k]
			endsName := nearest(columns, f.column) == 0 && f.from == before.to+1 && !before.isValue() // as in "ResNet 50"
			if nearest(columns, before.column) == nearest(columns, f.column) && !endsName && (f.isValue() || before.isValue()) {
				return nil, false
			}
		}
	}
	return columns, aligned
}

// nearest returns the column that overlaps c the most, or else lies closest.
func nearest(columns []column, c column) int {
	overlap := func(j int) int { return min(c.to, columns[j].to) - max(c.from, columns[j].from) }
	best, _ := slices.BinarySearchFunc(columns, c.from, func(other column, from int) int { return other.to - from })
	best = max(0, best-1)
	for j := best + 1; j < len(columns) && columns[j-1].from < c.to; j++ {
		if overlap(j) >= overlap(best) {
			best = j
		}
	}
	return best
}

// under puts each field in its column.
func (l line) under(columns []column) []string {
	groups := make([][]field, len(columns))
	for _, f := range l.fields {
		j := nearest(columns, f.column)
		groups[j] = append(groups[j], f)
	}
	cells := make([]string, len(columns))
	for j, group := range groups {
		cells[j] = join(group)
	}
	return cells
}

// headings cuts a header at its wide gaps if that gives one heading for each column, and else into words.
func (l line) headings(width int, hasNumberedNames bool) []string {
	fields := l.fields
	if phrases := phrasesOf(fields); len(phrases) == width+1 || len(phrases) == width && l.hasGaps() {
		fields = phrases
	}
	corner := max(0, len(fields)-width)
	if hasNumberedNames && len(fields) == width {
		corner = 1
	}
	return flushRight(fields[:corner], fields[corner:], width)
}

// flushRight sets a name in the first cell, and values in the last ones.
func flushRight(name, values []field, width int) []string {
	cells := make([]string, 1+max(0, width-len(values)), 1+max(width, len(values)))
	cells[0] = join(name)
	for _, f := range values {
		cells = append(cells, f.text)
	}
	return cells
}
