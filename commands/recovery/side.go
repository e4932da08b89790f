package recovery

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"phaselab/commands/recovery/dataset"
	"phaselab/internal/fault"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/sheet"
)

// A side is X or Y.
type side struct {
	*dataset.Table
	letter    string
	columns   []dataset.Column // this side's own: when one file is split, each side has some
	chosen    []int            // by the user; nil to go by the roles
	block, id int              // indices of columns, or -1
	values    matrix.Dense     // of the terms in the kept rows; NaN for an empty cell
	terms     []term           // what enters the regression

	onlyHere, repeated []string // IDs that the other file lacks, and that several rows here have

	kept  []int          // the data rows that take part, in order
	aside map[int]string // why each of the others does not
	gaps  map[int]string // the first empty cell of each row that takes part without it
}

func newSide(letter string, t *dataset.Table, source Source) (s *side, err error) {
	s = &side{Table: t, letter: letter, columns: slices.Clone(t.Columns), block: -1, id: -1}
	if source.Columns != "" {
		if s.chosen, err = t.Choose(source.Columns); err != nil {
			return nil, err
		}
		for j, c := range s.columns {
			switch chosen := slices.Contains(s.chosen, j); {
			case chosen && c.Values != nil:
				s.columns[j].Role = dataset.Used
			case c.Role == dataset.Used || c.Role == dataset.Constant:
				s.columns[j].Role = dataset.NotChosen
			}
		}
	}
	if source.Block != "" {
		if s.block, err = t.Find(source.Block); err != nil {
			return nil, err
		}
		s.columns[s.block].Role = dataset.Block
	}
	if source.ID != "" && source.ID != NoID {
		if s.id, err = t.Find(source.ID); err != nil {
			return nil, err
		}
		s.columns[s.id].Role = dataset.ID
	}
	s.columns = slices.DeleteFunc(s.columns, func(c dataset.Column) bool { return c.Role == dataset.Empty && c.Header == "" })
	return s, nil
}

// divide shares out the columns of one joined file. What is chosen for neither side stays with X,
// unless only X's columns were given.
func divide(x, y *side) error {
	if x.chosen == nil && y.chosen == nil {
		return fault.Input("%s is both X and Y: say which columns are which with --x-columns and --y-columns", x.Name)
	}
	for _, j := range x.chosen {
		if j != x.block && slices.Contains(y.chosen, j) {
			return fault.Input("%s: %s is in both --x-columns and --y-columns", x.Name, x.Columns[j].Name())
		}
	}
	inY := func(c dataset.Column) bool {
		return slices.Contains(y.chosen, c.Index) || y.chosen == nil && !slices.Contains(x.chosen, c.Index)
	}
	x.columns = slices.DeleteFunc(x.columns, func(c dataset.Column) bool { return inY(c) && c.Index != x.block })
	y.columns = slices.DeleteFunc(y.columns, func(c dataset.Column) bool { return !inY(c) && c.Index != y.block })
	return nil
}

func (s *side) withRole(roles ...dataset.Role) []dataset.Column {
	return slices.DeleteFunc(slices.Clone(s.columns), func(c dataset.Column) bool { return !slices.Contains(roles, c.Role) })
}

func (s *side) used() []dataset.Column { return s.withRole(dataset.Used, dataset.Category) }

func (s *side) setRole(index int, role dataset.Role) {
	s.columns[slices.IndexFunc(s.columns, func(c dataset.Column) bool { return c.Index == index })].Role = role
}

// setAside settles the terms, and finds the rows that lack all of them, or a block.
func (s *side) setAside() error {
	used := s.used()
	if len(used) == 0 {
		var roles []string
		for _, group := range s.roles() {
			roles = append(roles, string(group.Role)+": "+group.brief)
		}
		return s.Errorf(0, "no column of measurements (%s): choose some with --%s-columns", strings.Join(roles, "; "), s.letter)
	}
	for _, c := range s.withRole(dataset.Used) {
		if err := s.Check(c); err != nil {
			return err
		}
	}
	if s.terms == nil {
		s.terms = s.termsOf(used)
	}
	s.aside, s.gaps = map[int]string{}, map[int]string{}
	for row := range s.Rows {
		empty := func(t term) bool { return math.IsNaN(t.values[row]) }
		gap := slices.IndexFunc(s.terms, empty)
		switch {
		case !slices.ContainsFunc(s.terms, func(t term) bool { return !empty(t) }):
			s.aside[row] = s.Gap(row, s.Columns[s.terms[gap].column])
		case s.block >= 0 && s.Rows[row].Cell(s.block) == "":
			s.aside[row] = s.Gap(row, s.Columns[s.block])
		case gap >= 0:
			s.gaps[row] = s.Gap(row, s.Columns[s.terms[gap].column])
			fallthrough
		default:
			s.kept = append(s.kept, row)
		}
	}
	if len(s.kept) == 0 {
		return s.Errorf(0, "%s, and every other row lacks a value too: choose fuller columns with --%s-columns", s.aside[0], s.letter)
	}
	return nil
}

// value spells a cell so that 7 is 7.0, and North is north.
func (s *side) value(row, column int) string {
	const mostExact = 1 << 53 // of whole numbers in a float64
	cell := s.Rows[row].Cell(column)
	if values := s.Columns[column].Values; values != nil && !sheet.IsMissing(cell) && math.Abs(values[row]) < mostExact {
		return strconv.FormatFloat(values[row], 'f', -1, 64)
	}
	return strings.ToLower(norm.NFKC.String(cell))
}

// takeMatrix returns the terms of the kept rows, and frees the numbers that it copied.
func (s *side) takeMatrix() matrix.Dense {
	a := matrix.New(len(s.kept), len(s.terms))
	for j, t := range s.terms {
		for k, row := range s.kept {
			a.Set(k, j, t.values[row])
		}
		s.terms[j].values = nil
	}
	for j, c := range s.columns {
		s.columns[j].Values, s.Columns[c.Index].Values = nil, nil
	}
	return a
}
