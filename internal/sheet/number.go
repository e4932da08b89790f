package sheet

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"phaselab/internal/lazy"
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
	pointDecimal = lazy.Regexp(`^[+-]?(\d+|[1-9]\d{0,2}([, '’]\d{3})+)?(\.\d*)?([eE][+-]?\d+)?$`)
	commaDecimal = lazy.Regexp(`^[+-]?(\d+|[1-9]\d{0,2}([. '’]\d{3})+)?(,\d*)?([eE][+-]?\d+)?$`)
	ungroupPoint = strings.NewReplacer(",", "", " ", "", "'", "", "’", "")
	ungroupComma = strings.NewReplacer(".", "", " ", "", "'", "", "’", "", ",", ".")
)

// readings returns the marks under which text is a number.
func readings(text string) decimalMark {
	var marks decimalMark
	if pointDecimal().MatchString(text) {
		marks |= point
	}
	if commaDecimal().MatchString(text) {
		marks |= comma
	}
	return marks
}

func findDecimalMark(rows []Row) decimalMark {
	var seen decimalMark
	for _, row := range rows {
		for _, cell := range row.Cells {
			seen |= seen.shownBy(cell)
		}
	}
	return seen
}

// shownBy returns the mark of a cell that can be read in only one way. To save time it may leave out one that m has.
func (m decimalMark) shownBy(cell string) decimalMark {
	commas, points := strings.Count(cell, ","), strings.Count(cell, ".")
	newComma, newPoint := commas == 1 && m&comma == 0, points == 1 && m&point == 0
	if commas+points < 2 && !newComma && !newPoint {
		return 0
	}
	if marks := readings(tidy.Replace(strings.TrimSpace(cell))); marks != point|comma && strings.ContainsAny(cell, "0123456789") {
		return marks
	}
	return 0
}

// Number reads a cell. "1,234" and "1.234" follow the sheet's other numbers; where those do
// not tell, a point is a decimal mark and a comma is an error.
func (s *Sheet) Number(cell string) (float64, error) {
	text := strings.TrimSpace(cell)
	if v, ok := s.plainNumber(text); ok {
		return v, nil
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

// plainNumber is the fast path: no grouping, and the sheet's own decimal mark.
func (s *Sheet) plainNumber(text string) (float64, bool) {
	if s.decimal == comma {
		if strings.Contains(text, ".") {
			return 0, false
		}
		text = strings.Replace(text, ",", ".", 1)
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && !strings.ContainsAny(text, "xX_")
}

var currencies = strings.NewReplacer("$", "", "€", "", "£", "", "¥", "")

// Amount is Number, but also reads cells as a spreadsheet shows percentages, money and debits.
func (s *Sheet) Amount(cell string) (float64, error) {
	v, err := s.Number(cell)
	if err == nil || !errors.Is(err, ErrNotNumber) {
		return v, err
	}
	bare, divisor := strings.TrimSpace(currencies.Replace(cell)), 1.0
	if inner, ok := strings.CutSuffix(bare, "%"); ok {
		bare, divisor = inner, 100
	} else if len(bare) > 2 && bare[0] == '(' && bare[len(bare)-1] == ')' {
		bare, divisor = bare[1:len(bare)-1], -1
	}
	if bare == cell {
		return 0, err
	}
	v, err = s.Number(bare)
	return v / divisor, err
}
