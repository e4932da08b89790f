// Package sheet reads tables as people save them: any common separator, either decimal
// mark, blank lines, titles above the header, and Excel workbooks.
package sheet

import (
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

	decimal decimalMark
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
func Read(path string) (*Sheet, error) { return ReadTab(path, "") }

// ReadTab is Read with a choice of worksheet, by name or number, which separated text ignores.
func ReadTab(path, tab string) (*Sheet, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxBytes {
		return nil, fault.Input("%s: %w", path, errTooLarge)
	}
	data, err := os.ReadFile(path)
	switch {
	case err != nil:
		return nil, fault.Input("%w", err)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return parseWorkbook(path, data, tab)
	}
	return Parse(path, data)
}

// Parse reads separated text. The name is for messages. Bytes that are not UTF-8 stay as they are.
func Parse(name string, data []byte) (*Sheet, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fault.Input("%s: %w", name, err)
	}
	if bytes.Count(text[:min(len(text), 4096)], []byte{0}) > 2 {
		return nil, fault.Input("%s: not separated text or a plain .xlsx workbook: save it as one of those", name)
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	rows, err := split(text, separator(text), -1)
	if err != nil {
		return nil, fault.Input("%s: %w", name, err)
	}
	return &Sheet{Name: name, Rows: rows, decimal: findDecimalMark(rows)}, nil
}

func hasContent(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// split reads up to limit rows, or all if limit is negative.
func split(text []byte, separator rune, limit int) ([]Row, error) {
	reader := csv.NewReader(bytes.NewReader(text))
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
		if total += len(cells); total > MaxCells {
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
