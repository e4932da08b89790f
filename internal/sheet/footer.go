package sheet

import (
	"math"
	"slices"
	"strings"

	"phaselab/internal/lazy"
)

var (
	summaryLabel = lazy.Regexp(`(?i)^(grand |overall )?(totals?|sum|summe|gesamt|mean|average|avg|median|min|max|count|std|sd|st\.? ?dev)\b[ :.]*(\(.*\))?$`)
	subtotal     = lazy.Regexp(`(?i)^sub-?total\b`)
)

// findEnd returns the index of the first of the totals and footnotes below the data.
func (l layout) findEnd(rows []Row, start int) int {
	end := len(rows)
	for ; end > start+1; end-- {
		row, above := rows[end-1], rows[start:end-1]
		if !isSummary(row, above) && !l.isFootnote(row) && !l.isSum(row, above) {
			break
		}
	}
	return end
}

// isSummary recognises a label such as "Total", unless it is also a value of its column.
func isSummary(row Row, above []Row) bool {
	text, j := label(row)
	return summaryLabel().MatchString(text) && !slices.ContainsFunc(above, func(other Row) bool { return other.Cell(j) == text })
}

func (l layout) isFootnote(row Row) bool {
	text, _ := label(row)
	t := l.tally(row)
	short := t.words > 0 && t.filled <= 2 && t.filled < l.width
	sentence := strings.Contains(text, " ") && (t.filled == 1 || t.words > 0)
	return t.numbers == 0 && (short || sentence)
}

const (
	sumTolerance = 1e-3 // relative; it allows for rounded totals
	minSummands  = 5    // in a shorter table, a row is too often the sum of the others by chance
)

// isSum recognises a row of totals that has no label.
func (l layout) isSum(row Row, above []Row) bool {
	agree := 0
	for k, j := range l.numeric {
		total, err := l.Amount(row.Cell(j))
		if err != nil {
			continue
		}
		var sum, largest float64
		for _, other := range above {
			if v, err := l.Amount(other.Cell(j)); err == nil && !math.IsNaN(v) {
				sum, largest = sum+v, max(largest, math.Abs(v))
			}
		}
		if math.Abs(sum-total) <= sumTolerance*math.Abs(total) {
			agree += 1 + count(math.Abs(total) > 2*largest) // One column convinces only with a total beyond all its values.
		} else if k > 0 { // The first may number the rows.
			return false
		}
	}
	return agree >= 2 && len(above) >= minSummands
}

// interrupts reports whether a row among the data is a comment, a heading, a subtotal, units or the header again.
func (l layout) interrupts(row, header Row, top bool) bool {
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
	case top && header.Line > 0 && l.continuesHeader(row, t):
		return true
	}
	heading := len(row.Cells) == 1 && !l.isWorkbook() && t.words > 0
	return l.width > 1 && t.filled == 1 && (heading || strings.HasPrefix(text, "#"))
}

// continuesHeader reports whether a row without numbers, just below the header, gives units or more names.
func (l layout) continuesHeader(row Row, t tally) bool {
	if text, _ := label(row); text == "-" && l.width > 1 {
		return true
	}
	return t.words > 0 && (len(l.numeric) > 1 || isUnits(row))
}
