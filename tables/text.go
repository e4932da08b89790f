package tables

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Text returns the table for a terminal of the given width.
func (t *Table) Text(width int) string {
	lines := [][]string{{t.Corner}}
	for _, column := range t.Columns {
		lines[0] = append(lines[0], column.Label)
	}
	for _, row := range t.Rows {
		line := []string{row.Label}
		for _, cell := range row.Cells {
			line = append(line, cell.Text(row.Decimals))
		}
		lines = append(lines, line)
	}
	return InBands(lines, 0, width)
}

// InBands aligns lines of equal length in as few bands as fit the width, all of about one size, and of
// at most fold columns unless that is 0. Each band repeats the first column.
func InBands(lines [][]string, fold, width int) string {
	columns, fewest := len(lines[0])-1, 1
	if fold > 0 {
		fewest = max(1, (columns+fold-1)/fold)
	}
	// Beyond a few bands the count grows by a share, so that thousands of columns stay cheap.
	for bands := fewest; ; bands = min(bands+1+bands/8, columns) {
		text, widest := cut(lines, bands), 0
		for line := range strings.Lines(text) {
			widest = max(widest, runewidth.StringWidth(line))
		}
		if widest <= width || bands >= columns {
			return text
		}
	}
}

func cut(lines [][]string, bands int) string {
	var texts []string
	for first := 1; bands > 0; bands-- {
		last := first + (len(lines[0])-first+bands-1)/bands
		band := make([][]string, len(lines))
		for i, line := range lines {
			band[i] = slices.Concat(line[:1], line[first:last])
		}
		texts, first = append(texts, Align(band)), last
	}
	return strings.Join(texts, "\n")
}

// Align sets lines of cells in indented columns. It counts a terminal's columns, of which a character may take none or two.
// A line's last cell widens no column.
func Align(lines [][]string) string {
	var widths []int
	for _, line := range lines {
		for j := range len(line) - 1 {
			if j == len(widths) {
				widths = append(widths, 0)
			}
			widths[j] = max(widths[j], runewidth.StringWidth(Printable(line[j])))
		}
	}
	var out strings.Builder
	for _, line := range lines {
		cells := make([]string, len(line))
		for j, cell := range line {
			cells[j] = Printable(cell)
			if j < len(line)-1 {
				cells[j] = runewidth.FillRight(cells[j], widths[j])
			}
		}
		out.WriteString(strings.TrimRight(gap+strings.Join(cells, gap), " ") + "\n")
	}
	return out.String()
}

const gap = "  "

// Printable blanks the control characters that a terminal would obey.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
