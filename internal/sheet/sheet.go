// Package sheet reads tables as people save them: any common separator, either decimal
// mark, blank lines, titles above the header, and Excel workbooks.
package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"phaselab/internal/fault"
)

// A Sheet is the rows of a file that are not blank.
type Sheet struct {
	Name string
	Tab  string // the worksheet; empty for separated text
	Rows []Row
	// Notes are sentences that the user must see, such as that hidden rows were read.
	Notes []string

	decimal decimalMark
}

func (s *Sheet) isWorkbook() bool { return s.Tab != "" }

// errorAt returns a bad-input error that names the file and a row's line.
func (s *Sheet) errorAt(row Row, format string, args ...any) error {
	return fault.Input("%s:%d: %w", s.Name, row.Line, fmt.Errorf(format, args...))
}

// A Row holds its cells as they were written.
type Row struct {
	Line  int // as a spreadsheet numbers it, from 1
	Cells []string
}

// Cell returns cell i without surrounding space. A short row has empty cells.
func (r Row) Cell(i int) string {
	if i < 0 || i >= len(r.Cells) {
		return ""
	}
	return strings.TrimSpace(r.Cells[i])
}

// The largest table that is read, so that a wrong file cannot exhaust memory.
const (
	maxBytes = 1 << 29
	MaxCells = 25_000_000
)

var errTooLarge = fmt.Errorf("too large: the limits are %d MB and %d million cells", maxBytes>>20, MaxCells/1_000_000)

// Read reads the file at path.
func Read(path string) (*Sheet, error) { return ReadPart(path, "", allRows) }

const (
	allRows = MaxCells
	// otherRows leaves room beyond a limit on rows for titles, totals and the like.
	otherRows = 100
)

func tooManyRows(maxRows int) error { return fmt.Errorf("too large: the limit is %d rows", maxRows) }

// ReadPart reads a worksheet that is given by name or number, or is empty to be found. Separated text ignores tab.
// It refuses a file that is well past maxRows without reading the rest.
func ReadPart(path, tab string, maxRows int) (*Sheet, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Input("%w", err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxBytes {
		return nil, fault.Input("%s: %w", path, errTooLarge)
	}
	r := bufio.NewReader(file)
	if magic, _ := r.Peek(4); IsWorkbook(magic) {
		return parseWorkbook(path, r, tab, maxRows)
	}
	return parseText(path, r, maxRows)
}

// Parse reads separated text. The name is for messages.
func Parse(name string, data []byte) (*Sheet, error) {
	return parseText(name, bytes.NewReader(data), allRows)
}

// parseText leaves bytes that are not UTF-8 as they are.
func parseText(name string, r io.Reader, maxRows int) (*Sheet, error) {
	const headBytes = 1 << 20
	r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	head, err := io.ReadAll(io.LimitReader(r, headBytes))
	if isBinary(head) {
		return nil, fault.Input("%s: not separated text or a plain .xlsx workbook: save it as one of those", name)
	}
	if err == nil && !bytes.Contains(head, []byte("\n")) {
		head, err = io.ReadAll(io.MultiReader(bytes.NewReader(head), r))
		head, r = bytes.ReplaceAll(head, []byte("\r"), []byte("\n")), bytes.NewReader(nil)
	}
	var rows []Row
	if err == nil {
		rows, err = split(io.MultiReader(bytes.NewReader(head), r), separator(head), maxRows+otherRows)
	}
	if len(rows) == maxRows+otherRows {
		err = tooManyRows(maxRows)
	}
	if err != nil {
		return nil, fault.Input("%s: %w", name, err)
	}
	return &Sheet{Name: name, Rows: rows, decimal: findDecimalMark(rows)}, nil
}

// isBinary allows text a stray NUL or two.
func isBinary(head []byte) bool {
	const examined, strays = 4096, 2
	return bytes.Count(head[:min(len(head), examined)], []byte{0}) > strays
}

func hasContent(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// split reads up to limit rows.
func split(r io.Reader, separator rune, limit int) ([]Row, error) {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	var rows []Row
	total := 0
	inside := 0 // line breaks within quoted cells, which start no row
	for len(rows) != limit {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return rows, err
		}
		line, _ := reader.FieldPos(0)
		if separator == ' ' {
			cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
		}
		total += len(cells)
		if total > MaxCells {
			return rows, errTooLarge
		}
		if hasContent(cells) {
			rows = append(rows, Row{line - inside, cells})
		}
		for _, cell := range cells {
			inside += strings.Count(cell, "\n")
		}
	}
	return rows, nil
}
