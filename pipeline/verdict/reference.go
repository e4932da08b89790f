package verdict

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"phaselab/internal/sheet"
)

// platformRounding is the absolute error allowed between platforms, which matters for numbers that should be 0.
const platformRounding = 1e-8

// SameCSV requires every field of two of our CSV files to match, but for the rounding that differs between platforms.
func SameCSV(ours, theirs *Sheet) []Comparison {
	header := theirs.Rows[0].Cells
	// The fields before the first measured one say which number a line holds.
	naming := max(1, slices.IndexFunc(header, func(name string) bool { return name == "value" || name == "y" }))
	byName := func(s *Sheet) (names []string, lines map[string]sheet.Row) {
		lines = map[string]sheet.Row{}
		for _, row := range s.Rows[1:] {
			parts := make([]string, naming)
			for i := range parts {
				parts[i] = header[i] + " " + row.Cell(i)
			}
			name := strings.Join(parts, ", ")
			for lines[name].Cells != nil {
				name += ", again"
			}
			names, lines[name] = append(names, name), row
		}
		return names, lines
	}
	names, theirLines := byName(theirs)
	ourNames, ourLines := byName(ours)
	var comparisons []Comparison
	for i, name := range names {
		line, found := ourLines[name]
		if !found && i < len(ourNames) && firstDifference(ours.Rows[1+i], theirLines[name], 0, naming) < 0 {
			line, found = ours.Rows[1+i], true // Its x was rounded the other way.
			delete(ourLines, ourNames[i])
		}
		delete(ourLines, name)
		comparison := Fact(true).Labelled(name)
		switch field := firstDifference(line, theirLines[name], naming, len(header)); {
		case !found:
			comparison = Exactly(math.NaN(), numberIn(theirLines[name], naming)).Labelled(name)
		case field == naming:
			comparison = sameField(line, theirLines[name], field).Labelled(name)
		case field > naming:
			comparison = sameField(line, theirLines[name], field).Labelled(name + " (" + header[field] + ")")
		}
		comparisons = append(comparisons, comparison)
	}
	for _, name := range ourNames {
		if line, extra := ourLines[name]; extra {
			comparisons = append(comparisons, Exactly(numberIn(line, naming), math.NaN()).Labelled(name))
		}
	}
	return comparisons
}

// firstDifference returns the first of the fields in which two lines differ, or -1.
func firstDifference(ours, theirs sheet.Row, from, to int) int {
	for i := from; i < to; i++ {
		if ours.Cell(i) != theirs.Cell(i) && !sameField(ours, theirs, i).holds(0) {
			return i
		}
	}
	return -1
}

func sameField(ours, theirs sheet.Row, field int) Comparison {
	a, b := numberIn(ours, field), numberIn(theirs, field)
	return Exactly(a, b).Within(csvRounding*min(math.Abs(a), math.Abs(b)) + platformRounding)
}

func numberIn(line sheet.Row, field int) float64 {
	number, err := strconv.ParseFloat(line.Cell(field), 64)
	if err != nil {
		return math.NaN()
	}
	return number
}

// Merged makes one check of the numbers of many, for an output that is judged as a whole.
func Merged(whose Whose, checks []Check) Check {
	merged := Check{Whose: whose}
	for _, check := range checks {
		for _, c := range check.Comparisons {
			merged.Comparisons = append(merged.Comparisons, c.Labelled(check.String()))
		}
		merged.Rough = merged.Rough || check.Rough
	}
	return merged
}
