package sheet

import (
	"math"
	"slices"

	"phaselab/internal/lazy"
)

// noHeader is the index of a header that is not there.
const noHeader = -1

// findHeader returns the header's index, and the index at which data may start.
func (l layout) findHeader(rows []Row) (header, start int) {
	start = slices.IndexFunc(rows, l.isFull)
	if start < 0 {
		start = len(rows) - 1
	}
	if header := l.headerAmong(rows[:start]); header != noHeader {
		return header, header + 1
	}
	for start > 0 && l.hasGaps(rows[start-1]) {
		start--
	}
	if l.isNumberedHeader(rows[start], rows[start+1:]) {
		return start, start + 1
	}
	return noHeader, start
}

// headerAmong picks the header from the rows above the data. A title fills few cells.
// Of two rows that name as many columns the lower is the header, unless it gives units or data.
func (l layout) headerAmong(rows []Row) int {
	header, widest := noHeader, 0
	for i, row := range rows {
		t := l.tally(row)
		named := min(t.filled, l.width)
		better := !isUnits(row) && named >= widest+count(t.numbers > 0)
		if l.namesColumns(t) && (header == noHeader || better) {
			header, widest = i, named
		}
	}
	return header
}

// namesColumns reports whether a row has words above half the numeric columns, and is more than a title.
func (l layout) namesColumns(t tally) bool {
	oneColumn := l.width <= 2 && len(l.numeric) == 1 // perhaps beside row names
	return t.words > 0 && 2*t.words >= len(l.numeric) && (t.filled > 1 || oneColumn)
}

// isFull reports whether a row has most of a typical row's numbers.
func (l layout) isFull(row Row) bool {
	t := l.tally(row)
	if t.numbers == len(l.numeric) && len(row.Cells) == l.width {
		return true
	}
	return 2*t.numbers > len(l.numeric) && 2*t.filled > l.width && !isComment(row)
}

// hasGaps reports whether a row above the first full one is data too.
func (l layout) hasGaps(row Row) bool {
	t := l.tally(row)
	return t.words == 0 && (len(row.Cells) == l.width || l.isWorkbook()) && (t.numbers > 0 || t.filled == l.width)
}

var unit = lazy.Regexp(`^([\[(].*[\])]|.*[/%°²³].*|[kcmµμn]?(g|m|l|L|s|V|A|W|Pa|Hz)|h|min|K|ppm|units?|years?|days?|USD|EUR|-|)$`)

func isUnits(row Row) bool {
	units := 0
	for j := range row.Cells {
		if unit().MatchString(row.Cell(j)) {
			units++
		}
	}
	return 2*units >= len(row.Cells)
}

// The evidence needed to take a row of numbers for a header. Less would lose rows of data, and more would read names as data.
const (
	comparedRows = 30 // below it, at most
	manyRows     = 10 // of fractions, which make a lone 0 a name
	manyColumns  = 10 // which do not rise by chance
	evenColumns  = 3  // the fewest in which even steps mean anything
	firstYear    = 1900
	lastYear     = 2100
)

// isNumberedHeader recognises names such as 0,1,2, years or wavelengths: they rise, and the rows below are unlike them.
func (l layout) isNumberedHeader(row Row, below []Row) bool {
	columns := slices.DeleteFunc(slices.Clone(l.numeric), func(j int) bool { return !l.isNumber(row.Cell(j)) })
	below = below[:min(len(below), comparedRows)]
	names := l.pattern(row, columns)
	var rising, even, whole int
	for _, other := range below {
		p := l.pattern(other, columns)
		rising, even, whole = rising+count(p.rising), even+count(p.even), whole+count(p.whole)
	}
	someUnnamed := len(columns) < len(l.numeric) // as pandas leaves its index
	fromOrigin := names.even && names.step == 1 && (names.first == 0 || names.first == 1)
	years := firstYear <= names.first && names.first <= lastYear
	switch {
	case len(below) < 2 || !names.rising:
		return false
	case len(columns) == 1:
		return row.Cell(columns[0]) == "0" && (whole == 0 && len(below) >= manyRows || someUnnamed)
	case fromOrigin && someUnnamed:
		return true
	case names.even && names.whole && (fromOrigin || years || len(columns) >= evenColumns):
		return whole == 0 || len(columns) > evenColumns && even == 0
	}
	return len(columns) >= manyColumns && rising == 0
}

// A pattern describes the numbers along a row.
type pattern struct {
	first, step         float64
	rising, even, whole bool
}

func (l layout) pattern(row Row, columns []int) pattern {
	p := pattern{rising: true, even: true, whole: true}
	var previous float64
	for k, j := range columns {
		v, _ := l.Amount(row.Cell(j)) // A word counts as 0.
		p.whole = p.whole && v == math.Trunc(v)
		switch k {
		case 0:
			p.first = v
		case 1:
			p.step = v - previous
			fallthrough
		default:
			p.rising, p.even = p.rising && v > previous, p.even && v-previous == p.step
		}
		previous = v
	}
	return p
}
