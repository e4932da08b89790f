package sheet

import (
	"slices"
	"strconv"
	"strings"

	"phaselab/internal/lazy"
)

const sampleRows = 200

// separator picks the one that cuts the most rows into equally many cells.
// The comma comes last, since it may be a decimal mark.
func separator(text []byte) rune {
	lines, _ := split(text, '\x1f', sampleRows) // The rows before an error still count.
	if isDecimalCommaColumn(lines) {
		return ';'
	}
	best, bestRows := ',', 0
	for _, candidate := range "\t;|," {
		rows, _ := split(text, candidate, sampleRows)
		widths := map[int]int{}
		for _, row := range rows {
			if width := len(row.Cells); width > 1 {
				if widths[width]++; widths[width] > bestRows {
					best, bestRows = candidate, widths[width]
				}
			}
		}
	}
	if 2*bestRows < len(lines) {
		if isSpaced(lines[len(lines)/2].Cell(0)) {
			return ' '
		}
	}
	return best
}

// isSpaced reports whether a line is several numbers with spaces between, as NumPy saves them.
func isSpaced(line string) bool {
	fields := strings.Fields(line)
	return len(fields) > 1 && readings(line) == 0 && !slices.ContainsFunc(fields, func(field string) bool {
		_, err := strconv.ParseFloat(field, 64)
		return err != nil
	})
}

var (
	commaPair    = lazy.Regexp(`^-?\d+,\d+([eE][+-]?\d+)?$`)
	onlyFraction = lazy.Regexp(`^-0,|,0\d`)
)

// isDecimalCommaColumn tells one column of numbers such as 3,14 from two columns of integers:
// by a header of one cell, or by digits that no integer has.
func isDecimalCommaColumn(lines []Row) bool {
	pairs, sign := 0, false
	for i, line := range lines {
		text := line.Cell(0)
		if !commaPair().MatchString(text) {
			if pairs == 0 && strings.Contains(text, ",") && i+1 < len(lines) && commaPair().MatchString(lines[i+1].Cell(0)) {
				return false
			}
			continue
		}
		pairs++
		sign = sign || onlyFraction().MatchString(text) || pairs == 1 && i > 0 && !strings.HasPrefix(text, "1,") && !strings.HasPrefix(text, "0,")
	}
	return sign && 2*pairs > len(lines)
}
