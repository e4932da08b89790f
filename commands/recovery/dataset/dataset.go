// Package dataset reads a sheet's table as columns, and finds what each is for.
package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"phaselab/internal/fault"
	"phaselab/internal/sheet"
)

// A Table is the data rows of a sheet.
type Table struct {
	Name       string // of the file, for messages
	Rows       []Row
	Columns    []Column
	HeaderLine int   // 0 if there is no header
	Skipped    []int // lines that are neither header nor data: titles, units, comments, totals

	source *sheet.Sheet // with the lines of its rows, but not their cells
}

// A Column is one column of a Table.
type Column struct {
	Index  int    // from 0
	Header string // empty if it has none
	Role   Role
	Values []float64 // NaN where a cell holds no finite number; nil if none does

	words     []int // the rows whose cell is neither a number nor empty
	ambiguous error // about the first cell that could be either of two numbers
}

// Name returns the header, or else the column's number.
func (c Column) Name() string {
	if c.Header == "" {
		return "column" + strconv.Itoa(c.Index+1)
	}
	return c.Header
}

// FindHeader is the header line that lets New find the header.
const FindHeader = sheet.FindHeader

// New finds the table in a sheet. The header is on the given line; 0 means that there is none.
// It takes the cells out of the sheet, so that they are not held twice.
func New(s *sheet.Sheet, headerLine int) (*Table, error) {
	found, err := s.Table(headerLine)
	if err != nil {
		return nil, err
	}
	t := &Table{Name: s.Name, Rows: make([]Row, len(found.Rows)), HeaderLine: found.HeaderLine, Skipped: found.Skipped, source: s}
	for i := range s.Rows {
		s.Rows[i].Cells = nil
	}
	for i, row := range found.Rows {
		t.Rows[i], found.Rows[i].Cells = pack(row), nil
	}
	for j, name := range found.Header {
		t.Columns = append(t.Columns, Column{Index: j, Header: name})
	}
	t.parse()
	for j := range t.Columns {
		t.Columns[j].Role = t.guessRole(t.Columns[j])
	}
	return t, nil
}

// Tab names the worksheet, if the table came from a workbook.
func (t *Table) Tab() string { return t.source.Tab }

// Notes says what the user must know of how the file was read.
func (t *Table) Notes() []string { return t.source.Notes }

// Errorf returns a bad-input error that names the file and the line of a data row.
func (t *Table) Errorf(row int, format string, args ...any) error {
	return fault.Input("%s:%d: %w", t.Name, t.Rows[row].Line, fmt.Errorf(format, args...))
}

func (t *Table) parse() {
	for i, row := range t.Rows {
		for j := range min(len(row.ends), len(t.Columns)) {
			c, cell := &t.Columns[j], row.Cell(j)
			if sheet.IsMissing(cell) {
				continue
			}
			v, err := t.source.Amount(cell)
			if errors.Is(err, sheet.ErrNotNumber) || math.IsInf(v, 0) {
				c.words = append(c.words, i)
				continue
			}
			if err != nil && c.ambiguous == nil {
				c.ambiguous = t.Errorf(i, "%s: %w", c.Name(), err)
			}
			if c.Values == nil {
				c.Values = slices.Repeat([]float64{math.NaN()}, len(t.Rows))
			}
			c.Values[i] = v
		}
	}
}

// Check refuses a column of numbers with a cell that reads two ways, or with more than a few words.
func (t *Table) Check(c Column) error {
	if c.ambiguous != nil {
		return c.ambiguous
	}
	if len(c.words) > max(2, len(t.Rows)/20) {
		return t.Errorf(c.words[0], "%s: %q is not a number, nor are %d more of its cells: mend them, or choose other columns with --x-columns or --y-columns",
			c.Name(), clip(t.Rows[c.words[0]].Cell(c.Index)), len(c.words)-1)
	}
	return nil
}

// Gap says why a row has no value in a column.
func (t *Table) Gap(row int, c Column) string {
	if cell := t.Rows[row].Cell(c.Index); !sheet.IsMissing(cell) {
		return fmt.Sprintf("%s is %q, not a number", c.Name(), clip(cell))
	}
	return c.Name() + " is empty"
}

func clip(cell string) string {
	if runes := []rune(cell); len(runes) > 40 {
		return string(runes[:40]) + "…"
	}
	return cell
}

// BlankLines returns the lines between data rows that hold nothing.
func (t *Table) BlankLines() []int {
	var lines []int
	all := t.source.Rows
	for i := 1; i < len(all); i++ {
		if all[i-1].Line >= t.Rows[0].Line && all[i].Line <= t.Rows[len(t.Rows)-1].Line {
			for line := all[i-1].Line + 1; line < all[i].Line; line++ {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// KeepBlankLines turns the BlankLines into data rows whose cells are empty.
func (t *Table) KeepBlankLines() {
	for _, line := range t.BlankLines() {
		t.Rows = append(t.Rows, Row{Line: line})
	}
	slices.SortFunc(t.Rows, func(a, b Row) int { return a.Line - b.Line })
	for j, c := range t.Columns {
		t.Columns[j] = Column{Index: j, Header: c.Header, Role: c.Role}
	}
	t.parse()
}
