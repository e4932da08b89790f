package sheet

import (
	"math"
	"slices"
	"strings"

	"phaselab/internal/fault"
)

// A Record is a row whose cells are found by the names in a header.
type Record struct {
	sheet  *Sheet
	header []string
	row    Row
}

// Records returns the rows below the first one that holds all the required names, in
// any order and letter case. Comment lines and repeats of the header are left out.
func (s *Sheet) Records(required ...string) ([]Record, error) {
	var header []string
	var records []Record
	for _, row := range s.Rows {
		names := make([]string, len(row.Cells))
		for i := range names {
			names[i] = strings.ReplaceAll(strings.ToLower(row.Cell(i)), " ", "_")
		}
		switch {
		case !slices.ContainsFunc(required, func(name string) bool { return !slices.Contains(names, name) }):
			header = names
		case header == nil || strings.HasPrefix(row.Cell(0), "#"):
		case len(row.Cells) > len(header) && hasContent(row.Cells[len(header):]):
			return nil, s.errorAt(row, "%d cells under a header of %d", len(row.Cells), len(header))
		default:
			records = append(records, Record{s, header, row})
		}
	}
	if header == nil {
		return nil, fault.Input("%s: no header line with the columns %s", s.Name, strings.Join(required, ", "))
	}
	return records, nil
}

// Text returns the named cell, which is empty if there is no such column.
func (r Record) Text(name string) string { return r.row.Cell(slices.Index(r.header, name)) }

// Number returns the named cell as a number, which is NaN if the cell is empty.
func (r Record) Number(name string) (float64, error) {
	if IsMissing(r.Text(name)) {
		return math.NaN(), nil
	}
	v, err := r.sheet.Number(r.Text(name))
	if err != nil {
		return 0, r.Errorf("%s: %w", name, err)
	}
	return v, nil
}

// Numbers returns the Number of each name.
func (r Record) Numbers(names ...string) (values []float64, err error) {
	values = make([]float64, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		values[i], err = r.Number(names[i])
	}
	return values, err
}

// Errorf returns a bad-input error that names the record's file and line.
func (r Record) Errorf(format string, args ...any) error {
	return r.sheet.errorAt(r.row, format, args...)
}

// IsMissing reports whether a cell is empty or holds a common word for that.
func IsMissing(cell string) bool {
	cell = strings.TrimSpace(cell)
	return len(cell) <= 4 && slices.Contains([]string{"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "–", "—", "<na>", `\n`, "?", "."}, strings.ToLower(cell))
}
