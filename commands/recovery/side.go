package recovery

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"phaselab/commands/recovery/dataset"
	"phaselab/internal/fault"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/sheet"
)

// A side is X or Y.
type side struct {
	*dataset.Table
	letter  string
	columns []dataset.Column // this side's own: when one file is split, each side has some
	chosen  []int            // by the user; nil to go by the roles
	block   int              // index of the column, or -1

	kept  []int          // the data rows that take part, in order
	aside map[int]string // why each of the others does not
}

func newSide(letter string, t *dataset.Table, source Source) (s *side, err error) {
	s = &side{Table: t, letter: letter, columns: slices.Clone(t.Columns), block: -1}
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

func (s *side) used() []dataset.Column { return s.withRole(dataset.Used) }

// setAside finds the rows that lack a value which the matching needs.
func (s *side) setAside() error {
	used := s.used()
	if len(used) == 0 {
		var roles []string
		for _, group := range s.roles() {
			roles = append(roles, string(group.Role)+": "+group.brief)
		}
		return s.Errorf(0, "no column of measurements (%s): choose some with --%s-columns", strings.Join(roles, "; "), s.letter)
	}
	s.aside = map[int]string{}
	for _, c := range used {
		if err := s.Check(c); err != nil {
			return err
		}
		for row, v := range c.Values {
			if math.IsNaN(v) && s.aside[row] == "" {
				s.aside[row] = s.Gap(row, c)
			}
		}
	}
	for row := range s.Rows {
		if s.aside[row] == "" && s.block >= 0 && s.Rows[row].Cell(s.block) == "" {
			s.aside[row] = s.Gap(row, s.Columns[s.block])
		}
		if s.aside[row] == "" {
			s.kept = append(s.kept, row)
		}
	}
	if len(s.kept) == 0 {
		return s.Errorf(0, "%s, and every other row lacks a value too: choose fuller columns with --%s-columns", s.aside[0], s.letter)
	}
	return nil
}

// blockValue spells a row's block so that 7 is 7.0, and North is north.
func (s *side) blockValue(row int) string {
	cell := s.Rows[row].Cell(s.block)
	if values := s.Columns[s.block].Values; values != nil && !sheet.IsMissing(cell) && math.Abs(values[row]) < 1<<53 {
		return strconv.FormatFloat(values[row], 'f', -1, 64)
	}
	return strings.ToLower(cell)
}

// takeMatrix returns the used columns of the kept rows, and frees the numbers that it copied.
func (s *side) takeMatrix() matrix.Dense {
	used := s.used()
	a := matrix.New(len(s.kept), len(used))
	for j, c := range used {
		for k, row := range s.kept {
			a.Set(k, j, c.Values[row])
		}
	}
	for j, c := range s.columns {
		s.columns[j].Values, s.Columns[c.Index].Values = nil, nil
	}
	return a
}
