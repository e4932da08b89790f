package tables

import (
	"bytes"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Text returns the table for a terminal, in bands that fit one.
func (t *Table) Text() string {
	const bandWidth = 6
	var lines [][]string
	for first := 0; first < len(t.Columns); first += bandWidth {
		last := min(first+bandWidth, len(t.Columns))
		if first > 0 {
			lines = append(lines, nil)
		}
		header := []string{t.Corner}
		for _, column := range t.Columns[first:last] {
			header = append(header, column.Label)
		}
		lines = append(lines, header)
		for _, row := range t.Rows {
			line := []string{row.Label}
			for _, cell := range row.Cells[first:last] {
				line = append(line, cell.Text(row.Decimals))
			}
			lines = append(lines, line)
		}
	}
	return Align(lines)
}

// Align sets lines of cells in indented columns.
func Align(lines [][]string) string {
	var padded bytes.Buffer
	w := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	for _, line := range lines {
		var text []byte
		for _, cell := range line {
			text = append(append(text, '\t'), Printable(cell)...)
		}
		_, _ = w.Write(append(text, '\n')) // Writing to memory cannot fail.
	}
	_ = w.Flush()
	var out strings.Builder
	for line := range strings.Lines(padded.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return out.String()
}

// Printable blanks the control characters that a terminal would obey.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
