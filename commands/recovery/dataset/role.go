package dataset

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"phaselab/internal/lazy"
)

// A Role is what a column is for. Only Used and Category columns enter the regression; the rest are carried through.
type Role string

// The roles.
const (
	Used      Role = "used"
	Category  Role = "category"
	ID        Role = "id"
	RowNumber Role = "row number"
	Date      Role = "date"
	Text      Role = "text"
	Mixed     Role = "text with some numbers"
	Constant  Role = "constant"
	Sparse    Role = "mostly empty"
	Empty     Role = "empty"
	Block     Role = "block"
	NotChosen Role = "not chosen"
)

var (
	camelCase = lazy.Regexp(`(\p{Ll})(\p{Lu})`)
	nonLetter = lazy.Regexp(`[^\pL#]+`)

	// These match a header as lower-case words.
	idName      = lazy.Regexp(`\b(id|uid|uuid|identifier|zip|zipcode|postcode|phone|unnamed)\b|^(row|user|subject|patient|sample|record|customer|order|case|item)(id|num|no)$`)
	maybeIDName = lazy.Regexp(`(^|\s)(no|nr|num|number|#|index|idx|key|code|row|serial|ref|subject|patient|participant|sample|record|case|obs|account|invoice)$`)
	rowName     = lazy.Regexp(`^(unnamed|index|idx|obs|#|no|nr|(row|line) ?(id|no|nr|num|number|#)?)$`)
	dateName    = lazy.Regexp(`\b(date|datum|fecha|datetime|timestamp|dob)$|^(date|timestamp)\b|^year$|^(created|updated) (at|on)$`)

	dateText = lazy.Regexp(`(?i)^(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{4}-\d\d$|\d{1,2}:\d\d|(\d{1,2}[ -])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ .-]+\d)`)
)

func (t *Table) guessRole(c Column) Role {
	name := strings.TrimSpace(nonLetter().ReplaceAllString(strings.ToLower(camelCase().ReplaceAllString(c.Header, "$1 $2")), " "))
	values := slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN)
	switch {
	case len(values)+len(c.words) == 0:
		return Empty
	case len(values) <= len(c.words):
		return t.textRole(c, name, len(values))
	case 2*len(values) < len(t.Rows):
		return Sparse
	case c.ambiguous != nil:
		return Used // Check will say what is wrong.
	case dateName().MatchString(name):
		return Date
	case slices.Min(values) == slices.Max(values) && len(values) > 1:
		return Constant
	case name == "id":
		return ID
	case slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) }):
		return Used
	}
	return t.integerRole(c, name, values)
}

func (t *Table) textRole(c Column, name string, numbers int) Role {
	switch {
	case dateText().MatchString(t.Rows[c.words[len(c.words)/2]].Cell(c.Index)):
		return Date
	case idName().MatchString(name):
		return ID
	case numbers > 0:
		return Mixed
	}
	return Text
}

// The years 2000 to 2039 as spreadsheets count days, which is how a date shows once its format is lost.
const firstSerial, lastSerial = 36526, 51135

// integerRole tells labels from counts and other whole-number measurements. It sorts values.
func (t *Table) integerRole(c Column, name string, values []float64) Role {
	n := float64(len(values))
	ascending := slices.IsSorted(values)
	slices.Sort(values)
	low, high := values[0], values[len(values)-1]
	var tiedPairs, run, repeats float64
	for i := 1; i < len(values); i++ {
		if run++; values[i] != values[i-1] {
			run = 0
		}
		tiedPairs, repeats = tiedPairs+run, repeats+min(run, 1)
	}
	// Measurements tie at least about as often as even draws from their range. Labels do not.
	chanceTies := n * (n - 1) / 2 / (high - low + 1)
	distinct := repeats <= n/10
	digits := len(wholeText(high))
	sameLength := low > 0 && len(wholeText(low)) == digits
	switch {
	case repeats == 0 && high-low+1 == n && low <= 1 && rowName().MatchString(name):
		return RowNumber
	case idName().MatchString(name), distinct && maybeIDName().MatchString(name), t.hasLeadingZeros(c):
		return ID
	case areDates(values), low >= 9e8 && strings.Contains(name, "time"):
		return Date
	case low >= firstSerial && high <= lastSerial && n >= 8 && (ascending || high-low <= 3*365):
		return Date
	case repeats == 0 && high-low+1 == n && (n >= 8 || n >= 3 && c.Index == 0 && ascending):
		if low > 1 {
			return ID
		}
		return RowNumber
	case chanceTies >= 10 && tiedPairs < chanceTies/10,
		distinct && sameLength && digits >= 9,
		repeats == 0 && n >= 8 && c.Index == 0 && len(t.Columns) > 1 && low >= 0 && (ascending || c.Header == "" && (t.HeaderLine > 0 || sameLength && digits >= 5)):
		return ID
	}
	return Used
}

func wholeText(v float64) string { return strconv.FormatFloat(v, 'f', 0, 64) }

// areDates recognises 202401, 20240131 and the same with a time.
func areDates(values []float64) bool {
	const layout = "20060102150405"
	return !slices.ContainsFunc(values, func(v float64) bool {
		text := wholeText(v)
		if len(text) < 6 || len(text) > len(layout) {
			return true
		}
		date, err := time.Parse(layout[:len(text)], text)
		return err != nil || date.Year() < 1900 || date.Year() > 2100
	})
}

func (t *Table) hasLeadingZeros(c Column) bool {
	for _, row := range t.Rows {
		if cell := row.Cell(c.Index); len(cell) > 2 && cell[0] == '0' && strings.Trim(cell, "0123456789") == "" {
			return true
		}
	}
	return false
}
