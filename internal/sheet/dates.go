package sheet

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"phaselab/internal/lazy"
)

// A styleSheet is the part of a workbook that says how numbers are shown.
type styleSheet struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

// kinds returns what each style makes of a number.
func (s styleSheet) kinds() []cellKind {
	custom := map[int]cellKind{}
	for _, format := range s.Formats {
		custom[format.ID] = kindOfCode(format.Code)
	}
	kinds := make([]cellKind, len(s.Styles))
	for i, style := range s.Styles {
		kind, isCustom := custom[style.Format]
		if !isCustom {
			kind = kindOfBuiltIn(style.Format)
		}
		kinds[i] = kind
	}
	return kinds
}

// formatLiterals matches the parts of a format that show no part of a date. Of the brackets, [h], [m] and [s] are durations.
var formatLiterals = lazy.Regexp(`"[^"]*"|[\\_*].|\[[^]]*[^]hms][^]]*]|general`)

func kindOfCode(code string) cellKind {
	switch letters := formatLiterals().ReplaceAllString(strings.ToLower(code), ""); {
	case strings.Contains(letters, "y"):
		return dateCell
	case strings.ContainsAny(letters, "mdhs"):
		return timeCell
	}
	return numberCell
}

// builtInFormats are the date and time formats of ECMA-376, 18.8.30.
var builtInFormats = []struct {
	first, last int
	kind        cellKind
}{
	{14, 17, dateCell},
	{18, 21, timeCell},
	{22, 22, dateCell},
	{27, 31, dateCell},
	{32, 35, timeCell},
	{36, 36, dateCell},
	{45, 47, timeCell},
	{50, 58, dateCell},
	{71, 74, dateCell},
	{75, 80, timeCell},
	{81, 81, dateCell},
}

func kindOfBuiltIn(id int) cellKind {
	for _, formats := range builtInFormats {
		if formats.first <= id && id <= formats.last {
			return formats.kind
		}
	}
	return numberCell
}

const (
	// A number shown without a year is a duration below this many days, and above it a date after 1927.
	maxDurationDays = 10_000
	// maxDateDays is the last day of the year 9999.
	maxDateDays = 2_958_465
	// tick is finer than a spreadsheet shows, and coarser than the rounding of a date stored to 15 digits.
	tick = 100 * time.Microsecond
	day  = 24 * time.Hour
)

// spellTime turns a count of days into a date, a date and time, or hours:minutes:seconds. It leaves any other cell as it is.
func spellTime(cell string, kind cellKind, date1904 bool) string {
	days, err := strconv.ParseFloat(cell, 64)
	switch {
	case err != nil:
		return cell
	case kind == timeCell && math.Abs(days) < maxDurationDays, 0 <= days && days < 1:
		return spellDuration(ticksOf(days))
	case !(1 <= days && days <= maxDateDays):
		return cell
	}
	whole, fraction := math.Modf(days)
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if date1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if whole < 60 { // Spreadsheets count a 29 February 1900.
		whole++
	}
	moment := epoch.AddDate(0, 0, int(whole)).Add(ticksOf(fraction))
	return strings.TrimSuffix(moment.Format("2006-01-02 15:04:05.9999"), " 00:00:00")
}

func ticksOf(days float64) time.Duration {
	return time.Duration(math.Round(days*float64(day/tick))) * tick
}

func spellDuration(d time.Duration) string {
	if d < 0 {
		return "-" + spellDuration(-d)
	}
	return fmt.Sprintf("%02d:%s", d/time.Hour, time.Time{}.Add(d%time.Hour).Format("04:05.9999"))
}
