package sheet

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"phaselab/internal/fault"
)

// Numerals returns a sheet that reads numbers with the decimal mark that the given ones show.
// If they show none and the text is English, a comma groups thousands.
func Numerals(numbers []string, english bool) *Sheet {
	s := &Sheet{decimal: findDecimalMark([]Row{{Cells: numbers}})}
	if s.decimal == 0 && english {
		s.decimal = point
	}
	return s
}

// IsWorkbook reports whether a file starts as an .xlsx does.
func IsWorkbook(start []byte) bool { return bytes.HasPrefix(start, []byte("PK\x03\x04")) }

// ParseWorkbook reads every visible worksheet. A number comes as it is shown, such as 0.50 or 53%, unless that would lose digits.
func ParseWorkbook(name string, data []byte, maxRows int) (sheets []*Sheet, err error) {
	w, err := newWorkbook(bytes.NewReader(data))
	if err != nil {
		return nil, fault.Input("%s: not a readable .xlsx workbook: %w", name, err)
	}
	defer w.close()
	for _, t := range w.Tabs {
		if t.isHidden() || !strings.Contains(w.partOf(t), "worksheets") {
			continue
		}
		s := &Sheet{Name: name, Tab: t.Name}
		if err = w.read(s, t, maxRows); err == nil && s.decimal != comma {
			err = w.show(s, t)
		}
		if err != nil {
			return nil, fault.Input("%s, sheet %q: %w", name, t.Name, err)
		}
		sheets = append(sheets, s)
	}
	return sheets, nil
}

func (w *workbook) show(s *Sheet, t tab) error {
	shown, err := w.values(t, len(s.Rows), formatted)
	for _, row := range shown {
		i, found := slices.BinarySearchFunc(s.Rows, row.Line, func(r Row, line int) int { return r.Line - line })
		for j := 0; found && j < min(len(row.Cells), len(s.Rows[i].Cells)); j++ {
			if text := strings.ReplaceAll(row.Cell(j), ",", ""); showsAll(text, s.Rows[i].Cells[j]) {
				s.Rows[i].Cells[j] = text
			}
		}
	}
	return err
}

// showsAll reports whether text is the stored number, to the 15 digits that a spreadsheet keeps.
func showsAll(text, raw string) bool {
	digits, isPercent := strings.CutSuffix(text, "%")
	shown, shownErr := strconv.ParseFloat(digits, 64)
	value, err := strconv.ParseFloat(raw, 64)
	if isPercent {
		shown /= 100
	}
	return shownErr == nil && err == nil && math.Abs(shown-value) <= 1e-14*math.Abs(value)
}
