package tables

import (
	"bytes"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"
)

// Text returns the table for a terminal of the given width, in as few bands as fit, all of about one size.
func (t *Table) Text(width int) string {
	// Beyond a few bands the count grows by a share, so that thousands of columns stay cheap.
	for bands := 1; ; bands = min(bands+1+bands/8, len(t.Columns)) {
		text, widest := t.inBands(bands), 0
		for line := range strings.Lines(text) {
			widest = max(widest, utf8.RuneCountInString(line)-1)
		}
		if widest <= width || bands >= len(t.Columns) {
			return text
		}
	}
}

func (t *Table) inBands(bands int) string {
	var texts []string
	for first := 0; bands > 0; bands-- {
		last := first + (len(t.Columns)-first+bands-1)/bands
		lines := [][]string{{t.Corner}}
		for _, column := range t.Columns[first:last] {
			lines[0] = append(lines[0], column.Label)
		}
		for _, row := range t.Rows {
			line := []string{row.Label}
			for _, cell := range row.Cells[first:last] {
				line = append(line, cell.Text(row.Decimals))
			}
			lines = append(lines, line)
		}
		texts, first = append(texts, Align(lines)), last
	}
	return strings.Join(texts, "\n")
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
