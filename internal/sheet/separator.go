package sheet

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"phaselab/internal/lazy"
)

// sampleRows is how many rows a guess rests on. More would only be slower.
const sampleRows = 200

// separator picks the one that cuts the most rows into equally many cells.
// The comma comes last, since it may be a decimal mark.
func separator(text []byte) rune {
	lines := firstLines(text)
	if isDecimalCommaColumn(lines) {
		return ';'
	}
	best, bestRows := ',', 0
	for _, candidate := range "\t;|," {
		rows, _ := split(bytes.NewReader(text), candidate, sampleRows) // The rows before an error still count.
		widths := map[int]int{}
		for _, row := range rows {
			if width := len(row.Cells); width > 1 {
				widths[width]++
				if widths[width] > bestRows {
					best, bestRows = candidate, widths[width]
				}
			}
		}
	}
	if 2*bestRows < len(lines) && isSpaced(lines[len(lines)/2]) {
		return ' '
	}
	return best
}

func firstLines(text []byte) (lines []string) {
	for line := range bytes.Lines(text) {
		if line := bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, string(line))
		}
		if len(lines) == sampleRows {
			break
		}
	}
	return lines
}

// isSpaced reports whether a line is numbers with spaces between, perhaps after a name, as NumPy and R save them.
func isSpaced(line string) bool {
	fields := strings.Fields(line)
	return len(fields) > 1 && readings(line) == 0 && !slices.ContainsFunc(fields[1:], func(field string) bool {
		_, err := strconv.ParseFloat(field, 64)
		return err != nil && !IsMissing(field)
	})
}

var (
	commaPair    = lazy.Regexp(`^-?\d+,\d+([eE][+-]?\d+)?$`)
	onlyFraction = lazy.Regexp(`^-0,|,0\d`)
)

// isDecimalCommaColumn tells one column of numbers such as 3,14 from two columns of integers:
// by a header of one cell, or by digits that no integer has.
func isDecimalCommaColumn(lines []string) bool {
	first := slices.IndexFunc(lines, func(line string) bool { return line[0] <= '9' && commaPair().MatchString(line) })
	if first < 0 || first > 0 && strings.Contains(lines[first-1], ",") {
		return false
	}
	pairs, counting, fraction := 0, true, false
	origin := 0
	if strings.HasPrefix(lines[first], "1,") {
		origin = 1
	}
	for i, line := range lines[first:] {
		if commaPair().MatchString(line) {
			pairs++
			counting = counting && strings.HasPrefix(line, strconv.Itoa(origin+i)+",")
			fraction = fraction || onlyFraction().MatchString(line)
		}
	}
	return 2*pairs > len(lines) && (fraction || first > 0 && !counting)
}
