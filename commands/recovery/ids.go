package recovery

import (
	"slices"
	"strconv"
	"strings"

	"phaselab/commands/recovery/dataset"
	"phaselab/internal/sheet"
)

// NoID is the ID column that pairs the rows by their order.
const NoID = "none"

// findID picks the two columns that share the most IDs, if that is over half of the shorter file's rows.
func findID(x, y *side) {
	most, ys := min(len(x.Rows), len(y.Rows))/2, y.possibleIDs()
	for _, a := range x.possibleIDs() {
		for _, b := range ys {
			// Two columns that merely count the rows say nothing, even if one starts from 0 and the other from 1.
			if shared := a.shared(b); shared > most && (!a.countsRows || !b.countsRows) {
				most, x.id, y.id = shared, a.column, b.column
			}
		}
	}
	if x.id >= 0 {
		x.setRole(x.id, dataset.ID)
		y.setRole(y.id, dataset.ID)
	}
}

// An idSet is the values in a column.
type idSet struct {
	column     int
	values     map[string]bool
	countsRows bool // from 0 or 1, in order
}

func (s *side) idSet(column int) idSet {
	set := idSet{column, map[string]bool{}, true}
	first := count(s.value(0, column) != "0")
	for row := range s.Rows {
		value := s.value(row, column)
		if set.countsRows = set.countsRows && value == strconv.Itoa(first+row); !sheet.IsMissing(value) {
			set.values[value] = true
		}
	}
	return set
}

func (a idSet) shared(b idSet) (shared int) {
	for value := range a.values {
		shared += count(b.values[value])
	}
	return shared
}

// possibleIDs returns the columns of labels in which nine rows in ten have a value of their own.
func (s *side) possibleIDs() []idSet {
	var sets []idSet
	for _, c := range slices.Concat(s.withRole(dataset.ID), s.withRole(dataset.Text, dataset.Mixed)) {
		if set := s.idSet(c.Index); 10*len(set.values) >= 9*len(s.Rows) {
			sets = append(sets, set)
		}
	}
	return sets
}

func checkID(x, y *side) error {
	if x.id < 0 || x.idSet(x.id).shared(y.idSet(y.id)) > 0 {
		return nil
	}
	return y.Errorf(0, "the ID %q is not in %s, nor is any other; its first is %q", y.idText(0), x.Name, x.idText(0))
}

// givenPartners returns the data row of X that each data row of Y is given: the one with its ID, or else with
// its number. Rows that share an ID are paired in order. It notes the IDs that are repeated or in one file only.
func givenPartners(x, y *side) []int {
	given := slices.Repeat([]int{-1}, len(y.Rows))
	if x.id < 0 {
		for row := range min(len(x.Rows), len(y.Rows)) {
			given[row] = row
		}
		return given
	}
	taken := make([]bool, len(x.Rows))
	// The exact spelling goes first, in case a1 and A1 are two samples.
	for _, spell := range []func(*side, int) string{(*side).idText, func(s *side, row int) string { return s.value(row, s.id) }} {
		waiting := map[string][]int{}
		for row := range x.Rows {
			if id := spell(x, row); !taken[row] && !sheet.IsMissing(id) {
				waiting[id] = append(waiting[id], row)
			}
		}
		for row := range y.Rows {
			if id := spell(y, row); given[row] < 0 && len(waiting[id]) > 0 {
				given[row], waiting[id] = waiting[id][0], waiting[id][1:]
				taken[given[row]] = true
			}
		}
	}
	x.noteIDs(y.idSet(y.id))
	y.noteIDs(x.idSet(x.id))
	return given
}

func (s *side) noteIDs(other idSet) {
	seen := map[string]int{}
	for row := range s.Rows {
		id := s.idText(row)
		switch seen[id]++; {
		case sheet.IsMissing(id):
		case seen[id] == 1 && !other.values[s.value(row, s.id)]:
			s.onlyHere = append(s.onlyHere, id)
		case seen[id] == 2:
			s.repeated = append(s.repeated, id)
		}
	}
}

// idText is a row's ID as written, or empty.
func (s *side) idText(row int) string {
	if s.id < 0 || row < 0 {
		return ""
	}
	return strings.TrimSpace(s.Rows[row].Cell(s.id))
}

// name is a row's ID, or else its number.
func (s *side) name(row int) string {
	if id := s.idText(row); id != "" {
		return id
	}
	return "row " + rowText(row)
}
