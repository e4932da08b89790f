package sheet

import (
	"errors"
	"slices"
	"strings"
)

// A layout is what the typical row of a sheet looks like. Titles, headers and totals are told by how they differ from it.
type layout struct {
	*Sheet
	width   int
	numeric []int // the columns that mostly hold numbers
}

func (s *Sheet) isNumber(cell string) bool {
	if IsMissing(cell) {
		return false
	}
	_, err := s.Amount(cell)
	return !errors.Is(err, ErrNotNumber)
}

// layoutOf samples the rows evenly. The first may be a header, so its words do not count.
func (s *Sheet) layoutOf(rows []Row) layout {
	l, rowsOfWidth := layout{Sheet: s}, map[int]int{}
	var numbers, words []int // by column
	for i := len(rows) - 1; i >= 0; i -= 1 + len(rows)/sampleRows {
		width, hasNumber := len(rows[i].Cells), false
		for j := range width {
			if j == len(numbers) {
				numbers, words = append(numbers, 0), append(words, 0)
			}
			if cell := rows[i].Cell(j); s.isNumber(cell) {
				numbers[j]++
				hasNumber = true
			} else if !IsMissing(cell) && i > 0 {
				words[j]++
			}
		}
		rowsOfWidth[width] += count(hasNumber)
		if rowsOfWidth[width] > rowsOfWidth[l.width] {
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

// A tally counts a row's numbers and words in the numeric columns, and its cells in all.
type tally struct{ numbers, words, filled int }

func (l layout) tally(row Row) (t tally) {
	for _, j := range l.numeric {
		if cell := row.Cell(j); l.isNumber(cell) {
			t.numbers++
		} else if !IsMissing(cell) {
			t.words++
		}
	}
	for j := range row.Cells {
		t.filled += count(row.Cell(j) != "")
	}
	return t
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// label returns a row's first cell that is not empty, and its column.
func label(row Row) (string, int) {
	j := slices.IndexFunc(row.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
	return row.Cell(j), j
}

func isComment(row Row) bool { return strings.HasPrefix(row.Cell(0), "# ") }
