package sheet

import (
	"slices"
	"strings"

	"phaselab/internal/fault"
)

// A Table is the part of a sheet that holds data.
type Table struct {
	Header     []string // one for each column; empty where it has no name
	HeaderLine int      // 0 if there is no header
	Rows       []Row
	Skipped    []int // lines that are neither header nor data: titles, units, comments, totals
}

// FindHeader is the header line that lets [Sheet.Table] find the header.
const FindHeader = -1

// Table finds the data rows. The header is on the given line; 0 means that there is none.
func (s *Sheet) Table(headerLine int) (Table, error) {
	l := s.layoutOf(s.Rows)
	if len(l.numeric) == 0 {
		return Table{}, fault.Input("%s: no row holds a number", s.Name)
	}
	header, start := noHeader, 0
	if headerLine == FindHeader {
		header, start = l.findHeader(s.Rows)
	} else if headerLine > 0 {
		header = slices.IndexFunc(s.Rows, func(row Row) bool { return row.Line == headerLine })
		if header < 0 {
			return Table{}, fault.Input("%s:%d: the header's line is blank or missing", s.Name, headerLine)
		}
		start = header + 1
	}
	var names Row
	if header != noHeader {
		names = s.Rows[header]
	}
	t, end := Table{HeaderLine: names.Line}, l.findEnd(s.Rows, start)
	for i, row := range s.Rows {
		if start <= i && i < end && !l.interrupts(row, names, len(t.Rows) == 0) {
			t.Rows = append(t.Rows, row)
		} else if i != header {
			t.Skipped = append(t.Skipped, row.Line)
		}
	}
	if len(t.Rows) == 0 {
		return Table{}, fault.Input("%s: no data rows", s.Name)
	}
	var err error
	t.Header, err = l.columnNames(names, t.Rows)
	return t, err
}

func (l layout) columnNames(header Row, rows []Row) ([]string, error) {
	if l.lacksFirstName(header, rows) {
		if err := l.checkRowNames(header, rows); err != nil {
			return nil, err
		}
		header.Cells = slices.Insert(slices.Clone(header.Cells), 0, "")
	}
	width := max(l.width, len(header.Cells))
	for _, row := range rows {
		if l.isWorkbook() {
			width = max(width, len(row.Cells))
		} else if err := l.checkSplit(row, width); err != nil {
			return nil, err
		}
	}
	if width*len(rows) > MaxCells {
		return nil, fault.Input("%s: %d rows of %d columns are more than %d cells", l.Name, len(rows), width, MaxCells)
	}
	names := make([]string, width)
	for j := range names {
		names[j] = strings.Join(strings.Fields(strings.TrimPrefix(header.Cell(j), "# ")), " ")
	}
	return names, nil
}

// lacksFirstName reports whether the header is one cell short, as when R gives the column of row names none.
func (l layout) lacksFirstName(header Row, rows []Row) bool {
	oneShort := len(header.Cells) > 0 && len(header.Cells) == l.width-1
	return oneShort && !l.isWorkbook() && slices.ContainsFunc(rows, func(row Row) bool { return row.Cell(l.width-1) != "" })
}

// checkRowNames refuses a first column that repeats itself or holds fractions, as row names do not.
func (l layout) checkRowNames(header Row, rows []Row) error {
	seen := map[string]bool{}
	for _, row := range rows {
		name := row.Cell(0)
		if seen[name] || l.isNumber(name) && strings.ContainsAny(name, ".,") {
			return l.errorAt(row, "%d cells under a header of %d on line %d", l.width, len(header.Cells), header.Line)
		}
		seen[name] = true
	}
	return nil
}

// checkSplit refuses a line of text that a stray separator or quote has cut wrongly.
func (l layout) checkSplit(row Row, width int) error {
	if len(row.Cells) > width && hasContent(row.Cells[width:]) {
		return l.errorAt(row, "%d cells where other rows have %d: is a separator inside a cell without quotes?", len(row.Cells), width)
	}
	j := slices.IndexFunc(row.Cells, func(cell string) bool { return strings.Count(cell, "\n") > 1 })
	if j >= 0 && len(row.Cells) != l.width {
		return l.errorAt(row, "the quote that opens cell %d is not closed", j+1)
	}
	return nil
}
