package sheet

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A decimalMark is what a sheet's unmistakable numbers use: neither, one or both.
type decimalMark uint8

const (
	point decimalMark = 1 << iota
	comma
)

// ErrNotNumber is wrapped by the error for a cell that is no number at all, as opposed to an ambiguous one.
var ErrNotNumber = errors.New("is not a number")

var (
	tidy         = strings.NewReplacer("−", "-", "\u00a0", "", "\u202f", "", "\u2009", "")
	pointDecimal = regexp.MustCompile(`^[+-]?(\d+|[1-9]\d{0,2}([, '’]\d{3})+)?(\.\d*)?([eE][+-]?\d+)?$`)
	commaDecimal = regexp.MustCompile(`^[+-]?(\d+|[1-9]\d{0,2}([. '’]\d{3})+)?(,\d*)?([eE][+-]?\d+)?$`)
	ungroupPoint = strings.NewReplacer(",", "", " ", "", "'", "", "’", "")
	ungroupComma = strings.NewReplacer(".", "", " ", "", "'", "", "’", "", ",", ".")
)

// readings returns the marks under which text is a number.
func readings(text string) decimalMark {
	var marks decimalMark
	if pointDecimal.MatchString(text) {
		marks |= point
	}
	if commaDecimal.MatchString(text) {
		marks |= comma
	}
	return marks
}

func findDecimalMark(rows []Row) decimalMark {
	var seen decimalMark
	for _, row := range rows {
		for _, cell := range row.Cells {
			if strings.Contains(cell, ",") || seen&point == 0 && strings.Contains(cell, ".") {
				if marks := readings(tidy.Replace(strings.TrimSpace(cell))); marks != point|comma && strings.ContainsAny(cell, "0123456789") {
					seen |= marks
				}
			}
		}
	}
	return seen
}

// Number reads a cell. "1,234" and "1.234" follow the sheet's other numbers; where those do
// not tell, a point is a decimal mark and a comma is an error.
func (s *Sheet) Number(cell string) (float64, error) {
	text := strings.TrimSpace(cell)
	if s.decimal != comma && !strings.ContainsAny(text, "xX_") {
		if v, err := strconv.ParseFloat(text, 64); err == nil {
			return v, nil
		}
	}
	text = tidy.Replace(text)
	switch marks := readings(text); {
	case marks == comma || marks == point|comma && s.decimal == comma:
		text = ungroupComma.Replace(text)
	case marks == point|comma && s.decimal != point && strings.Contains(text, ","):
		return 0, fmt.Errorf("%q could have a decimal comma or a thousands separator: save the file with decimal points", cell)
	case marks != 0:
		text = ungroupPoint.Replace(text)
	}
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.ContainsAny(text, "xX_") {
		return 0, fmt.Errorf("%q %w", cell, ErrNotNumber)
	}
	return v, nil
}
