package dataset

import (
	"errors"
	"math"
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/lazy"
	"phaselab/internal/sheet"
)

// A layout is what the typical row of a sheet looks like.
type layout struct {
	*Table
	width   int
	numeric []int // the columns that mostly hold numbers
}

// A tally counts a row's numbers and words in the numeric columns, and its cells in all.
type tally struct{ numbers, words, filled int }

func (t *Table) isNumber(cell string) bool {
	if sheet.IsMissing(cell) {
		return false
	}
	_, err := t.number(cell)
	return !errors.Is(err, sheet.ErrNotNumber)
}

func (t *Table) survey() layout {
	const sample = 200
	rows := t.source.Rows
	l, widths := layout{Table: t}, map[int]int{}
	var numbers, words []int
	for i := len(rows) - 1; i >= 0; i -= 1 + len(rows)/sample {
		width, counted := len(rows[i].Cells), 0
		for j := range width {
			if j == len(numbers) {
				numbers, words = append(numbers, 0), append(words, 0)
			}
			if cell := rows[i].Cell(j); t.isNumber(cell) {
				numbers[j]++
				counted = 1
			} else if !sheet.IsMissing(cell) && i > 0 {
				words[j]++
			}
		}
		if widths[width] += counted; widths[width] > widths[l.width] {
			l.width = width
		}
	}
	for j := range numbers {
		if numbers[j] >= words[j] && 2*numbers[j] > slices.Max(numbers) {
			l.numeric = append(l.numeric, j)
		}
	}
	return l
}

func (l layout) tally(row sheet.Row) (t tally) {
	for _, j := range l.numeric {
		if cell := row.Cell(j); l.isNumber(cell) {
			t.numbers++
		} else if !sheet.IsMissing(cell) {
			t.words++
		}
	}
	for j := range row.Cells {
		if row.Cell(j) != "" {
			t.filled++
		}
	}
	return t
}

// layOut finds the header and the data rows.
func (t *Table) layOut(headerLine int) error {
	rows, l := t.source.Rows, t.survey()
	if len(l.numeric) == 0 {
		return fault.Input("%s: no row holds a number", t.Name)
	}
	header, start := l.findHeader(rows)
	if headerLine == 0 {
		header, start = -1, 0
	} else if headerLine > 0 {
		if header = slices.IndexFunc(rows, func(row sheet.Row) bool { return row.Line == headerLine }); header < 0 {
			return fault.Input("%s:%d: the header's line is blank or missing", t.Name, headerLine)
		}
		start = header + 1
	}
	var names sheet.Row
	if header >= 0 {
		names, t.HeaderLine = rows[header], rows[header].Line
	}
	end := l.findEnd(rows, start)
	for i, row := range rows {
		if start <= i && i < end && !l.interrupts(row, names, len(t.Rows) == 0) {
			t.Rows = append(t.Rows, row)
		} else if i != header {
			t.Skipped = append(t.Skipped, row.Line)
		}
	}
	if len(t.Rows) == 0 {
		return fault.Input("%s: no data rows", t.Name)
	}
	return l.nameColumns(names)
}

// findHeader returns the header's index, or -1, and the index at which data may start.
func (l layout) findHeader(rows []sheet.Row) (header, start int) {
	full := slices.IndexFunc(rows, l.isFull)
	if full < 0 {
		full = len(rows) - 1
	}
	header, widest := -1, 0
	for i, row := range rows[:full] {
		// A title fills few cells. Of two equally full rows the lower is the header, unless it gives units or data.
		t := l.tally(row)
		named := t.words > 0 && 2*t.words >= len(l.numeric) && (t.filled > 1 || l.width <= 2 && len(l.numeric) == 1)
		if named && (header < 0 || !isUnits(row) && t.filled >= widest+count(t.numbers > 0)) {
			header, widest = i, t.filled
		}
	}
	if header >= 0 {
		return header, header + 1
	}
	for start = full; start > 0 && l.hasGaps(rows[start-1]); {
		start--
	}
	if l.isNumberedHeader(rows[start], rows[start+1:]) {
		return start, start + 1
	}
	return -1, start
}

// isFull reports whether a row has most of a typical row's numbers.
func (l layout) isFull(row sheet.Row) bool {
	t := l.tally(row)
	if t.numbers == len(l.numeric) && len(row.Cells) == l.width {
		return true
	}
	return 2*t.numbers > len(l.numeric) && 2*t.filled > l.width && !isComment(row)
}

// hasGaps reports whether a row above the first full one is data too.
func (l layout) hasGaps(row sheet.Row) bool {
	t := l.tally(row)
	return t.words == 0 && (len(row.Cells) == l.width || l.Tab() != "") && (t.numbers > 0 || t.filled == l.width)
}

var unit = lazy.Regexp(`^([\[(].*[\])]|.*[/%°²³].*|[kcmµμn]?(g|m|l|L|s|V|A|W|Pa|Hz)|h|min|K|ppm|units?|years?|days?|USD|EUR|-|)$`)

func isUnits(row sheet.Row) bool {
	units := 0
	for j := range row.Cells {
		if unit().MatchString(row.Cell(j)) {
			units++
		}
	}
	return 2*units >= len(row.Cells)
}

// isNumberedHeader recognises names such as 0,1,2, years or wavelengths: they rise, and the rows below are unlike them.
func (l layout) isNumberedHeader(row sheet.Row, below []sheet.Row) bool {
	columns := slices.DeleteFunc(slices.Clone(l.numeric), func(j int) bool { return !l.isNumber(row.Cell(j)) })
	below = below[:min(len(below), 30)]
	names := l.pattern(row, columns)
	var rising, even, whole int
	for _, other := range below {
		p := l.pattern(other, columns)
		rising, even, whole = rising+count(p.rising), even+count(p.even), whole+count(p.whole)
	}
	fromOrigin := names.even && names.step == 1 && (names.first == 0 || names.first == 1)
	switch {
	case len(below) < 2 || !names.rising:
		return false
	case len(columns) == 1:
		return row.Cell(columns[0]) == "0" && (whole == 0 && len(below) >= 10 || len(columns) < len(l.numeric))
	case fromOrigin && len(columns) < len(l.numeric):
		return true
	case names.even && names.whole && (fromOrigin || len(columns) > 2 || 1900 <= names.first && names.first <= 2100):
		return whole == 0 || len(columns) > 3 && even == 0
	}
	return len(columns) >= 10 && rising == 0
}

// A pattern describes the numbers along a row.
type pattern struct {
	first, step         float64
	rising, even, whole bool
}

func (l layout) pattern(row sheet.Row, columns []int) pattern {
	p := pattern{rising: true, even: true, whole: true}
	var previous float64
	for k, j := range columns {
		v, _ := l.number(row.Cell(j)) // A word counts as 0.
		p.whole = p.whole && v == math.Trunc(v)
		switch k {
		case 0:
			p.first = v
		case 1:
			p.step = v - previous
			fallthrough
		default:
			p.rising, p.even = p.rising && v > previous, p.even && v-previous == p.step
		}
		previous = v
	}
	return p
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

var (
	summaryLabel = lazy.Regexp(`(?i)^(grand |overall )?(totals?|sum|summe|gesamt|mean|average|avg|median|min|max|count|std|sd|st\.? ?dev)\b[ :.]*(\(.*\))?$`)
	subtotal     = lazy.Regexp(`(?i)^sub-?total\b`)
)

// label returns a row's first cell that is not empty, and its column.
func label(row sheet.Row) (string, int) {
	j := slices.IndexFunc(row.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
	return row.Cell(j), j
}

func isComment(row sheet.Row) bool { return strings.HasPrefix(row.Cell(0), "# ") }

// findEnd returns the index of the first of the totals and footnotes below the data.
func (l layout) findEnd(rows []sheet.Row, start int) int {
	end := len(rows)
	for ; end > start+1; end-- {
		row, above := rows[end-1], rows[start:end-1]
		text, j := label(row)
		isSummary := summaryLabel().MatchString(text) && !slices.ContainsFunc(above, func(other sheet.Row) bool { return other.Cell(j) == text })
		t := l.tally(row)
		isNote := t.numbers == 0 && (t.words > 0 && l.width > 1 && t.filled <= 2 && t.filled < l.width || strings.Contains(text, " ") && (t.filled == 1 || t.words > 0))
		if !isSummary && !isNote && !l.isSum(row, above) {
			break
		}
	}
	return end
}

// isSum recognises a row of totals that has no label.
func (l layout) isSum(row sheet.Row, above []sheet.Row) bool {
	agree := 0
	for k, j := range l.numeric {
		total, err := l.number(row.Cell(j))
		if err != nil {
			continue
		}
		var sum, largest float64
		for _, other := range above {
			if v, err := l.number(other.Cell(j)); err == nil && !math.IsNaN(v) {
				sum, largest = sum+v, max(largest, math.Abs(v))
			}
		}
		if math.Abs(sum-total) <= 1e-3*math.Abs(total) {
			agree += 1 + count(math.Abs(total) > 2*largest) // One column convinces only with a total beyond all its values.
		} else if k > 0 { // The first may number the rows.
			return false
		}
	}
	return agree >= 2 && len(above) >= 5
}

// interrupts reports whether a row among the data is a comment, a heading, a subtotal, units or the header again.
func (l layout) interrupts(row, header sheet.Row, top bool) bool {
	text, _ := label(row)
	if subtotal().MatchString(text) {
		return true
	}
	if !top && l.isNumber(row.Cell(l.numeric[len(l.numeric)-1])) && !isComment(row) {
		return false
	}
	t := l.tally(row)
	switch {
	case isComment(row):
		return t.numbers < len(l.numeric)
	case t.numbers > 0:
		return false
	case slices.Equal(row.Cells, header.Cells):
		return true
	case top && header.Line > 0 && (t.words > 0 && (len(l.numeric) > 1 || isUnits(row)) || text == "-" && l.width > 1):
		return true
	}
	return l.width > 1 && t.filled == 1 && (len(row.Cells) == 1 && l.Tab() == "" && t.words > 0 || strings.HasPrefix(text, "#"))
}

func (l layout) nameColumns(header sheet.Row) error {
	// R gives the column of row names no cell in the header.
	if l.Tab() == "" && len(header.Cells) == l.width-1 && len(header.Cells) > 0 && slices.ContainsFunc(l.Rows, func(row sheet.Row) bool { return row.Cell(l.width-1) != "" }) {
		names := map[string]bool{}
		for i, row := range l.Rows {
			if name := row.Cell(0); names[name] || l.isNumber(name) && strings.ContainsAny(name, ".,") {
				return l.Errorf(i, "%d cells under a header of %d on line %d", l.width, len(header.Cells), header.Line)
			}
			names[row.Cell(0)] = true
		}
		header.Cells = slices.Insert(slices.Clone(header.Cells), 0, "")
	}
	width := max(l.width, len(header.Cells))
	for i, row := range l.Rows {
		if l.Tab() != "" {
			width = max(width, len(row.Cells))
		} else if len(row.Cells) > width && strings.TrimSpace(strings.Join(row.Cells[width:], "")) != "" {
			return l.Errorf(i, "%d cells where other rows have %d: is a separator inside a cell without quotes?", len(row.Cells), width)
		}
		if j := slices.IndexFunc(row.Cells, func(cell string) bool { return strings.Count(cell, "\n") > 1 }); j >= 0 && l.Tab() == "" && len(row.Cells) != l.width {
			return l.Errorf(i, "the quote that opens cell %d is not closed", j+1)
		}
	}
	if width*len(l.Rows) > sheet.MaxCells {
		return fault.Input("%s: %d rows of %d columns are more than %d cells", l.Name, len(l.Rows), width, sheet.MaxCells)
	}
	l.Columns = make([]Column, width)
	for j := range l.Columns {
		l.Columns[j] = Column{Index: j, Header: strings.Join(strings.Fields(strings.TrimPrefix(header.Cell(j), "# ")), " ")}
	}
	return nil
}
