// Package numeral reads a number as a table prints it: with its last digit, its spread, its suffix and its marks.
package numeral

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"phaselab/internal/lazy"
	"phaselab/internal/sheet"
)

// A Figure is a value with the precision that it is printed to.
type Figure struct {
	Value float64
	Unit  float64 // what the last digit is worth
	Whole bool    // it has no decimals and no exponent, so it may be a count
}

// Digits returns the figure that text prints, given its value. Text is digits with any decimal mark, grouping and e-exponent.
func Digits(text string, value float64) Figure {
	mantissa, exponent, scientific := text, "", false
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		mantissa, exponent, scientific = text[:i], text[i+1:], true
	}
	power, _ := strconv.Atoi(exponent) // Without one it is 0.
	// The last mark is a decimal one unless the value is so large that it must group thousands.
	whole, decimals, marked := 0.0, 0, false
	for _, r := range mantissa {
		if isDigit(r) {
			whole, decimals = 10*whole+float64(r-'0'), decimals+1
		} else if r == '.' || r == ',' {
			marked, decimals = true, 0
		}
	}
	if !marked || math.Abs(value) > whole*math.Pow10(power)/2 {
		decimals = 0
	}
	return Figure{Value: value, Unit: max(math.Pow10(power-decimals), math.SmallestNonzeroFloat64), Whole: decimals == 0 && !scientific}
}

// Given reports whether there is a figure at all.
func (f Figure) Given() bool { return f.Unit > 0 }

// Times returns the figure in another unit of measure.
func (f Figure) Times(factor float64) Figure {
	return Figure{f.Value * factor, f.Unit * math.Abs(factor), f.Whole && factor == 1}
}

// A Kind says what a cell holds.
type Kind uint8

// The kinds of cell.
const (
	Nothing    Kind = iota // it is empty, or a dash or a word for that
	Words                  // text that does not look like a number
	Readable               // a number
	LoneSpread             // "(0.3)", "± 0.3" or "[0.1, 0.5]", which may belong to a neighbour
	Unreadable             // it looks like a number, or may hide one
)

// A Bound says that a value is only a limit, as in "< 0.001".
type Bound int8

// The sides on which the true value lies.
const (
	Below Bound = -1
	Above Bound = 1
)

// A Number is what a cell says.
type Number struct {
	Kind  Kind
	Bound Bound
	Figure
	Spread    Figure
	Low, High Figure // the ends of an interval
	Suffix    string // such as % or ms
	Err       error  // why an Unreadable cell is so, if more can be said
}

// HasError reports whether a spread or an interval is printed.
func (n Number) HasError() bool { return n.Spread.Given() || n.Low.Given() }

// IsNumeric reports whether the cell is or may be a number, so that it cannot be passed over.
func (n Number) IsNumeric() bool { return n.Kind >= Readable }

// Multiplier returns what a suffix such as % or M stands for, and 1 for any other.
func Multiplier(suffix string) float64 {
	switch suffix {
	case "%":
		return 0.01
	case "k", "K":
		return 1e3
	case "M":
		return 1e6
	case "B", "G":
		return 1e9
	}
	return 1
}

// A Reader reads the cells of one table, which share a decimal mark.
type Reader struct{ marks *sheet.Sheet }

// English reads a point as the decimal mark, unless a number can only be read the other way.
var English = Reader{sheet.Numerals(nil, true)}

// NewReader finds the decimal mark of a table. Where no cell shows it, 1,234 is Unreadable unless the table is taken as English.
func NewReader(cells []string, english bool) Reader {
	if !slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, ",") }) {
		return English
	}
	var numbers []string
	for _, cell := range cells {
		if s := English.scan(cell); s.number.Kind == Readable {
			numbers = append(numbers, s.mantissas[0], s.mantissas[1])
		}
	}
	return Reader{sheet.Numerals(numbers, english)}
}

// Read reads a cell of plain text.
func (r Reader) Read(text string) Number {
	if isNothing(text) {
		return Number{}
	}
	s := r.scan(text)
	switch {
	case s.number.Kind != Nothing:
		return s.number
	case s.err != nil || looksNumeric(text):
		return Number{Kind: Unreadable, Err: s.err}
	}
	return Number{Kind: Words}
}

func isNothing(text string) bool {
	return sheet.IsMissing(text) || strings.Trim(text, "-–—−‒―·…./ ") == "" || strings.EqualFold(text, "n.a.")
}

var citationOrUnit = lazy.Regexp(`^\[\d+(([,–-] ?\d+){2,})?\]$|^[(\[]?(1 ?/ ?|×? ?10(\^-?\d+|[⁻²³⁴⁶⁹]+) ?)\pL[^.]*$`)

// placeholder matches what a draft has where a number is yet to be typed.
var placeholder = lazy.Regexp(`(?i)^(tb[acd]|to-?do|\?{2,}|x*\.x+)( ?[%±].*)?$`)

// looksNumeric tells "0.5/0.7", "about 0.5" and a LaTeX command from "ResNet-50", "Smith (2020)" and "[12]".
func looksNumeric(text string) bool {
	if strings.Contains(text, `\`) || placeholder().MatchString(text) {
		return true
	}
	if citationOrUnit().MatchString(text) {
		return false
	}
	for i, word := range strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("=:<>(", r) }) {
		first := strings.IndexFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
		if first < 0 || !unicode.IsDigit([]rune(word[first:])[0]) {
			continue
		}
		if i == 0 || strings.ContainsAny(strings.TrimRight(word, ".,;)"), ".%") {
			return true
		}
	}
	return strings.ContainsFunc(text, unicode.IsDigit) && !strings.ContainsFunc(text, unicode.IsLetter)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
