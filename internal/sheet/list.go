package sheet

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/lazy"
)

var (
	spreadsheetError = lazy.Regexp(`^#(N/A|[A-Z/0]+[!?]|#+)$`)
	startsAsNumber   = lazy.Regexp(`^[^\pL\p{Nd}#]*\p{Nd}`)
	endsAsDecimal    = lazy.Regexp(`\s\d+[.,]\d+$`) // "about 1.5" is no header, though "Column 1" is
)

// An Item is one number of a list.
type Item struct {
	Value float64
	Line  int
}

// List reads a sheet that holds one list of numbers: a row or a column, with or without a title or
// header. Unlike Table, it skips no line that could hold a number, since a short list cannot spare one.
// Of several columns it takes the one whose header holds the name, or the one beside a row counter.
func (s *Sheet) List(name string) ([]Item, error) {
	rows := slices.DeleteFunc(slices.Clone(s.Rows), func(r Row) bool {
		return strings.HasPrefix(r.Cell(0), "#") && !spreadsheetError().MatchString(r.Cell(0))
	})
	first := slices.IndexFunc(rows, func(r Row) bool { return slices.ContainsFunc(r.Cells, s.isValue) })
	if first < 0 {
		return nil, fault.Input("%s holds no numbers", s.Name)
	}
	if first > 0 && len(rows[first-1].Cells) == 1 && endsAsDecimal().MatchString(rows[first-1].Cell(0)) {
		first--
	}
	above, rows := rows[:first], rows[first:]
	if len(rows) == 1 {
		return s.across(rows[0])
	}
	column, err := s.listColumn(name, above, rows)
	if err != nil {
		return nil, err
	}
	items := make([]Item, len(rows))
	for i, row := range rows {
		if slices.Contains([]string{"total", "sum", "mean", "average"}, strings.ToLower(row.Cell(0))) {
			return nil, s.errorAt(row, "remove the line %q, which is no %s", row.Cell(0), name)
		}
		if items[i], err = s.item(row, row.Cell(column)); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// isValue tells a number, even a mistyped or missing one, from a word: neither may be skipped as a header.
func (s *Sheet) isValue(cell string) bool {
	cell = strings.TrimSpace(cell)
	if cell == "" {
		return false
	}
	_, err := s.Number(cell)
	return !errors.Is(err, ErrNotNumber) || IsMissing(cell) || spreadsheetError().MatchString(cell) || startsAsNumber().MatchString(cell)
}

func (s *Sheet) item(row Row, cell string) (Item, error) {
	v, err := s.Number(cell)
	if err != nil {
		return Item{}, s.errorAt(row, "%w", err)
	}
	return Item{v, row.Line}, nil
}

// across reads a row, which may start with a label and may be separated by spaces.
func (s *Sheet) across(row Row) ([]Item, error) {
	used := filled([]Row{row})
	cells := row.Cells[used[0] : used[len(used)-1]+1]
	if len(cells) == 1 {
		cells = strings.Fields(cells[0])
	}
	if !s.isValue(cells[0]) && !endsAsDecimal().MatchString(cells[0]) {
		cells = cells[1:]
	}
	items := make([]Item, len(cells))
	for i, cell := range cells {
		var err error
		if items[i], err = s.item(row, cell); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (s *Sheet) listColumn(name string, above, rows []Row) (int, error) {
	used := filled(rows)
	last := used[len(used)-1]
	var header Row
	if i := s.layoutOf(rows).headerAmong(above); i != noHeader {
		header = above[i]
	} else if len(above) > 0 { // R and pandas leave a row counter unnamed, so a header may have only one name.
		header = above[len(above)-1]
	}
	isNamed := func(j int) bool { return strings.Contains(strings.ToLower(header.Cell(j)), name) }
	if len(used) == 1 {
		// A title such as "Run 2, eigenvalues" has two cells too, but the rows below it have one, and do not count.
		beside := len(header.Cells) == len(rows[0].Cells) || counts(rows, last)
		for j := range header.Cells {
			if beside && isNamed(j) && header.Cell(last) != "" && !isNamed(last) {
				return 0, s.errorAt(header, "the column %q is empty", header.Cell(j))
			}
		}
		return last, nil
	}
	// Under a narrower header, "1,5" may as well be one number as a counter and a value.
	if len(header.Cells) > last {
		named := slices.DeleteFunc(slices.Clone(used), func(j int) bool { return !isNamed(j) })
		if len(used) == 2 && counts(rows, used[0]) && !slices.Equal(named, used[:1]) {
			return last, nil
		}
		if len(named) == 1 && (named[0] != used[0] || !counts(rows, named[0])) {
			return named[0], nil
		}
	}
	wide := rows[slices.IndexFunc(rows, func(r Row) bool { return r.Cell(last) != "" })]
	return 0, s.errorAt(wide, "there are %d columns; give one row or one column of numbers with decimal points, or name every column and call one %q", len(used), name)
}

// filled lists the columns that hold anything.
func filled(rows []Row) []int {
	var columns []int
	for _, row := range rows {
		for j := range row.Cells {
			if at, found := slices.BinarySearch(columns, j); !found && row.Cell(j) != "" {
				columns = slices.Insert(columns, at, j)
			}
		}
	}
	return columns
}

// counts reports whether a column numbers the rows from 0 or 1.
func counts(rows []Row, column int) bool {
	start := 1
	if rows[0].Cell(column) == "0" {
		start = 0
	}
	for i, row := range rows {
		if row.Cell(column) != strconv.Itoa(start+i) {
			return false
		}
	}
	return true
}
