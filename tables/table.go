// Package tables lays out results as LaTeX, CSV and plain text. It draws no random numbers.
//
// Every label is plain Unicode. Greek letters, subscripts (τₕ) and superscripts (10⁻⁴) are
// typeset; nothing in a label is ever read as markup.
package tables

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Table is a grid of numbers.
type Table struct {
	Corner  string    `json:"corner"` // what the column labels are values of
	Columns []Heading `json:"columns"`
	Rows    []Row     `json:"rows"`
	Fold    int       `json:"fold"` // columns in each printed band; 0 keeps one band
}

// A Heading has a name for files and a label for print.
type Heading struct {
	Name  string `json:"name"`
	Label string `json:"label"`
}

// A Row has one cell for each column.
type Row struct {
	Heading
	Cells    []Cell `json:"cells"`
	Decimals int    `json:"decimals"` // 0 prints four significant digits
	Rule     bool   `json:"rule"`     // a line above the row
}

// A Cell is a number with its uncertainty. What does not apply is NaN.
type Cell struct {
	Value Number `json:"value"`
	Std   Number `json:"std"`
	SE    Number `json:"se"`
	Count int    `json:"count,omitempty"` // of the repetitions that Value averages, if it is a plain mean
	Note  string `json:"note,omitempty"`
	// Band, if set, is a 95% interval that is not symmetric. It is printed in place of the spread.
	Band *[2]Number `json:"band,omitempty"`
	// OwnTrials marks a cell whose trials its experiment sets, whatever the profile.
	OwnTrials bool `json:"own_trials,omitempty"`
	// A Bare cell prints its value alone, to so many Places. Its CSV still has the errors.
	Bare   bool `json:"bare,omitempty"`
	Places int  `json:"places,omitempty"`
	// A Derived cell varies with the seed but has no error of its own, so two runs are not compared on it.
	Derived bool `json:"derived,omitempty"`
}

// Bare returns a cell whose standard error is not printed.
func Bare(value, se float64, places int) Cell {
	return Cell{Value: Number(value), Std: Absent(), SE: Number(se), Bare: true, Places: places}
}

// Derived returns a cell that follows from random ones, such as a z-score or the end of an interval.
func Derived(value float64, places int) Cell {
	c := Bare(value, math.NaN(), places)
	c.Derived = true
	return c
}

// Find returns the cell with the given row and column names.
func (t *Table) Find(row, column string) (Cell, bool) {
	i := slices.IndexFunc(t.Rows, func(r Row) bool { return r.Name == row })
	j := slices.IndexFunc(t.Columns, func(c Heading) bool { return c.Name == column })
	if i < 0 || j < 0 {
		return Cell{}, false
	}
	return t.Rows[i].Cells[j], true
}

// Filled counts the cells that are not blank.
func (t *Table) Filled() int {
	count := 0
	for _, row := range t.Rows {
		for _, cell := range row.Cells {
			if cell.Filled() {
				count++
			}
		}
	}
	return count
}

// Filled reports whether the cell is not blank.
func (c Cell) Filled() bool { return c.Value.Given() || c.Note != "" }

// CellNotes returns one sentence for each distinct note, with the cells that it is about.
func (t *Table) CellNotes() []string {
	var notes []string
	for _, row := range t.Rows {
		var order []string
		columns := map[string][]string{}
		for j, cell := range row.Cells {
			if cell.Note != "" && columns[cell.Note] == nil {
				order = append(order, cell.Note)
			}
			columns[cell.Note] = append(columns[cell.Note], t.Columns[j].Label)
		}
		for _, note := range order {
			notes = append(notes, row.Label+" at "+strings.Join(columns[note], ", ")+": "+note+".")
		}
	}
	return notes
}

// Text prints the value with its Band, or else ± its standard deviation or, if that is absent or 0, its standard error.
// A negative number has a plain hyphen, as in the CSV; LaTeX sets it as a minus.
func (c Cell) Text(decimals int) string {
	value, spread := c.parts(decimals)
	if spread == "" {
		return value
	}
	if c.Band != nil && !strings.Contains(value, "×") {
		_, digits, _ := strings.Cut(value, ".")
		return fmt.Sprintf("%s [%.*f, %.*f]", value, len(digits), c.Band[0], len(digits), c.Band[1])
	}
	return value + " ± " + spread
}

// SpreadNote says what follows the values in print, or is empty if nothing does.
func (t *Table) SpreadNote() string {
	var withStd []string
	var withSE, withBand, stdOfZero bool
	for _, row := range t.Rows {
		for _, c := range row.Cells {
			switch text := c.Text(row.Decimals); {
			case strings.Contains(text, "["):
				withBand = true
			case !strings.Contains(text, "±"):
			case !c.Std.Given():
				withSE = true
			default:
				withStd, stdOfZero = append(withStd, "“"+row.Label+"”"), stdOfZero || c.Std == 0
			}
		}
	}
	var sentences []string
	switch {
	case withStd != nil && withSE:
		sentences = append(sentences, "± is a standard deviation in "+strings.Join(slices.Compact(withStd), ", ")+", and a standard error elsewhere.")
	case withStd != nil:
		sentences = append(sentences, "± is a standard deviation.")
	case withSE:
		sentences = append(sentences, "± is a standard error.")
	}
	if stdOfZero {
		sentences = append(sentences, "Where the standard deviation is 0, the standard error stands in its place.")
	}
	if withBand {
		sentences = append(sentences, "Brackets hold a 95% interval.")
	}
	return strings.Join(sentences, " ")
}

// leastSpread is the smallest spread that is worth a row of zeros.
const leastSpread = 1e-6

func (c Cell) parts(decimals int) (value, spread string) {
	v, s := float64(c.Value), math.NaN()
	if c.Std > 0 {
		s = float64(c.Std)
	} else if c.SE > 0 {
		s = float64(c.SE)
	}
	switch {
	case !c.Filled():
		return "", ""
	case math.IsNaN(v):
		return "none", ""
	case math.IsInf(v, 0):
		return strings.NewReplacer("+", "", "Inf", "∞").Replace(strconv.FormatFloat(v, 'g', -1, 64)), ""
	case c.Bare:
		if math.Abs(v) <= math.Pow10(-c.Places)/2 {
			v = 0 // and not -0.0
		}
		return strconv.FormatFloat(v, 'f', c.Places, 64), ""
	}
	// Fixed decimals would hide a value far from 1, so those fall back on significant digits.
	size := math.Abs(v)
	if size >= 1e6 || size > 0 && size < 1e-4 && !(s >= 1e-4) {
		return scientific(v, 2), scientific(s, 0)
	}
	if significant := significantDecimals(v, s); decimals == 0 || size > 0 && size < math.Pow10(1-decimals) {
		decimals = max(significant, decimals)
	}
	if !math.IsNaN(s) {
		if s <= math.Pow10(-decimals)/2 { // It would print as 0.
			if s < leastSpread {
				return strconv.FormatFloat(v, 'f', decimals, 64), scientific(s, 0)
			}
			decimals = -int(math.Floor(math.Log10(s)))
		}
		spread = strconv.FormatFloat(s, 'f', decimals, 64)
	}
	return strconv.FormatFloat(v, 'f', decimals, 64), spread
}

// significantDecimals allows four digits of the value, or two of its spread if that is fewer.
func significantDecimals(value, spread float64) int {
	if math.IsNaN(spread) && value == math.Trunc(value) {
		return 0
	}
	decimals := 3
	if value != 0 {
		decimals -= int(math.Floor(math.Log10(math.Abs(value))))
	}
	if spread > 0 && !math.IsInf(spread, 1) {
		decimals = min(decimals, 1-int(math.Floor(math.Log10(spread))))
	}
	return max(0, decimals)
}

var superscripts = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

func scientific(v float64, decimals int) string {
	mantissa, exponent, ok := strings.Cut(strconv.FormatFloat(v, 'e', decimals, 64), "e")
	if !ok {
		return ""
	}
	power, _ := strconv.Atoi(exponent) // FormatFloat wrote it.
	return mantissa + "×10" + superscripts.Replace(strconv.Itoa(power))
}
