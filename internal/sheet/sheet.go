// Package sheet reads tables as people save them: any common separator, either decimal
// mark, blank lines, and titles above the header.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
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

// Read reads the file at path.
func Read(path string) (*Sheet, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.Input("%w", err)
	}
	return Parse(path, data)
}

// Parse reads separated text. The name is for messages.
func Parse(name string, data []byte) (*Sheet, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, fault.Input("%s: %w", name, err)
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

// split reads up to limit rows, or all if limit is negative.
func split(text []byte, separator rune, limit int) ([]Row, error) {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	var rows []Row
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
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
			rows = append(rows, Row{line - inside, cells})
		}
		for _, cell := range cells {
			inside += strings.Count(cell, "\n")
		}
	}
	return rows, nil
}

// separator picks the one that cuts the most rows into equally many cells.
// The comma comes last, since it may be a decimal mark.
func separator(text []byte) rune {
	const sample = 200
	best, bestRows := ',', 0
	for _, candidate := range "\t;|," {
		rows, _ := split(text, candidate, sample) // The rows before an error still count.
		widths := map[int]int{}
		for _, row := range rows {
			if width := len(row.Cells); width > 1 {
				if widths[width]++; widths[width] > bestRows {
					best, bestRows = candidate, widths[width]
				}
			}
		}
	}
	return best
}
