package recovery

import (
	"maps"
	"math"
	"slices"
	"strings"

	"phaselab/commands/recovery/dataset"
	"phaselab/internal/sheet"
)

// A column of text is a category if it has few levels, and rows enough to learn each.
const mostLevels, rowsPerLevel = 20, 4

// A term is a column of the regression: a column of numbers, or the indicator of one level of a category.
type term struct {
	name                 string
	column               int
	values               []float64 // by data row; NaN for an empty cell
	isLevel, isReference bool      // the other levels are measured from the reference
}

// findCategories makes predictors of the columns of text with few values, among those that may be used.
func (s *side) findCategories() {
	for _, c := range s.withRole(dataset.Text) {
		count := len(s.levels(c))
		if count > 1 && count <= min(mostLevels, len(s.Rows)/rowsPerLevel) && (s.chosen == nil || slices.Contains(s.chosen, c.Index)) {
			s.setRole(c.Index, dataset.Category)
		}
	}
}

// levels maps the values in a column to their first spellings.
func (s *side) levels(c dataset.Column) map[string]string {
	spellings := map[string]string{}
	for row := range slices.Backward(s.Rows) {
		if cell := s.Rows[row].Cell(c.Index); !isEmptyText(cell) {
			spellings[s.value(row, c.Index)] = cell
		}
	}
	return spellings
}

// isEmptyText is sheet.IsMissing, except that in a column of text "none" is a value, as of a treatment.
func isEmptyText(cell string) bool { return sheet.IsMissing(cell) && !strings.EqualFold(cell, "none") }

func (s *side) termsOf(columns []dataset.Column) []term {
	var terms []term
	for _, c := range columns {
		if c.Role != dataset.Category {
			terms = append(terms, term{name: c.Name(), column: c.Index, values: c.Values})
			continue
		}
		spellings := s.levels(c)
		for k, level := range slices.Sorted(maps.Keys(spellings)) {
			t := term{c.Name() + "=" + spellings[level], c.Index, make([]float64, len(s.Rows)), true, k == 0}
			for row := range s.Rows {
				if t.values[row] = float64(count(s.value(row, c.Index) == level)); isEmptyText(s.Rows[row].Cell(c.Index)) {
					t.values[row] = math.NaN()
				}
			}
			terms = append(terms, t)
		}
	}
	return terms
}
