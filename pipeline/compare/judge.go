package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"phaselab/internal/numeral"
	"phaselab/pipeline/verdict"
)

// A trial holds a pairing to a rule.
type trial struct {
	*pairing
	Rule
	numbers []entry // the published cells that need a verdict
	units   units
	se      bool // a published ± stands for the rerun's se
	ignored []string
}

func newTrial(c choice, rule Rule) *trial {
	p := c.pairing
	t := &trial{pairing: p, Rule: rule, units: unitsOf(p.published, c.published.Caption), ignored: p.published.ignored}
	for _, e := range p.published.entries {
		// A word such as "diverged" is no number, unless it hides one that the rerun has.
		if ours := p.counterpart(e.position); e.IsNumeric() || mistyped().MatchString(e.Text) || ours != nil && ours.Kind == numeral.Readable {
			t.numbers = append(t.numbers, e)
		} else {
			t.ignored = append(slices.Clip(t.ignored), fmt.Sprintf("%s at %s", quoted(e.Text), e.Place))
		}
	}
	t.settleUnits()
	t.settleSpread()
	return t
}

// settleSpread takes, of the two meanings of a ±, the one under which more cells of the table agree.
func (t *trial) settleSpread() {
	forSE := 0
	for _, e := range t.numbers {
		if ours := t.counterpart(e.position); canCompare(e.cell, ours) && ours.std.Given() && ours.se.Given() && !t.Spread.Known {
			factor := t.factor(e, ours)
			forSE += count(holds(t.comparisons(e.cell, ours, convention{factor, true})...)) - count(holds(t.comparisons(e.cell, ours, convention{factor, false})...))
		}
	}
	t.se = forSE > 0
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func canCompare(theirs, ours *cell) bool {
	return ours != nil && theirs.Kind == numeral.Readable && ours.Kind == numeral.Readable && !unitsClash(theirs.Suffix, ours.Suffix)
}

func unitsClash(a, b string) bool {
	isTimes := func(suffix string) bool { return suffix == "x" || suffix == "×" }
	convertible := numeral.Multiplier(a) != 1 && numeral.Multiplier(b) != 1 || isTimes(a) && isTimes(b)
	return a != "" && b != "" && a != b && !convertible
}

// holds judges comparisons on their own, as a trial of one cell would.
func holds(comparisons ...verdict.Comparison) bool {
	return verdict.Judge("", []verdict.Check{{Comparisons: comparisons}}, verdict.FalseAlarms)[0].Verdict == verdict.Reproduced
}

func (t *trial) valueAgrees(e entry, ours *cell, factor float64) bool {
	return canCompare(e.cell, ours) && holds(t.comparisons(e.cell, ours, convention{factor, t.se})[0])
}

// check returns the check of a published cell. One that cannot be compared has no comparisons, and so fails.
func (t *trial) check(e entry) verdict.Check {
	check := verdict.Check{Whose: verdict.Printed, Statement: e.Text}
	check.Row, check.Column = t.published.rows[e.row].text, t.published.columns[e.column].text
	switch ours := t.counterpart(e.position); {
	case e.Kind != numeral.Readable && e.Err != nil:
		check.Detail = e.Err.Error()
	case e.Kind != numeral.Readable:
		check.Detail = "it cannot be read as a number"
	case t.rows.partner[e.row] < 0:
		check.Detail = t.rows.lack("row", e.row)
	case t.columns.partner[e.column] < 0:
		check.Detail = t.columns.lack("column", e.column)
	case ours == nil:
		check.Detail = "the rerun has no number there"
	case ours.Err != nil:
		check.Detail = fmt.Sprintf("at %s, %v", ours.Place, ours.Err)
	case ours.Kind != numeral.Readable:
		check.Detail = fmt.Sprintf("the rerun has %s at %s, which cannot be read as a number", quoted(ours.Text), ours.Place)
	case unitsClash(e.Suffix, ours.Suffix):
		check.Detail = fmt.Sprintf("the rerun has %s, in another unit", ours.Text)
	default:
		c := convention{t.factor(e, ours), t.se}
		check.Comparisons, check.Evidence = t.comparisons(e.cell, ours, c), t.show(e.cell, ours, c)
	}
	return check
}

// lack says why a published heading has no partner.
func (m *matching) lack(what string, i int) string {
	if m.repeated == nil {
		m.repeated = map[string]int{}
		for j, h := range m.rerun {
			m.repeated[h.spelling()] += count(!m.taken[j])
		}
	}
	if n := m.repeated[m.published[i].spelling()]; n > 0 && m.published[i].text != "" {
		return fmt.Sprintf("the rerun has %s of that name, and it is not clear which is meant", counted(n, what))
	}
	return "the rerun has no such " + what
}

// show prints the rerun's cell in the published one's form, with two more digits.
func (t *trial) show(theirs, ours *cell, c convention) string {
	spell := func(v float64, like numeral.Figure) string {
		const more, usual = 2, 4
		v *= c.factor
		if v == 0 || math.IsInf(v, 0) {
			return spellNumber(v)
		}
		digits := usual
		if like.Given() {
			digits = max(more, int(math.Floor(math.Log10(math.Abs(v)))-math.Round(math.Log10(like.Unit)))+1+more)
		}
		rounded := significant(v, min(digits, 17))
		if size := math.Abs(v); 1e-5 <= size && size < 1e9 {
			return strconv.FormatFloat(rounded, 'f', -1, 64)
		}
		return spellNumber(rounded)
	}
	text := map[numeral.Bound]string{numeral.Below: "<", numeral.Above: ">"}[ours.Bound] + spell(ours.Value, theirs.Figure)
	printed := cmp.Or(theirs.Spread, theirs.std, theirs.se)
	spread := ours.spread(c.se || theirs.se.Given() && !theirs.std.Given())
	if !math.IsNaN(spread) && (printed.Given() || t.Spread.Known) {
		text += " ± " + spell(spread, printed)
	}
	if interval := ours.interval(theirs.Low.Value/c.factor, theirs.High.Value/c.factor); theirs.Low.Given() && !math.IsNaN(interval.Low) {
		text += " [" + spell(interval.Low, theirs.Low) + ", " + spell(interval.High, theirs.High) + "]"
	}
	if theirs.Suffix == "%" && c.factor != 1 || theirs.Suffix == ours.Suffix {
		text += theirs.Suffix
	}
	return text
}

// notes says what was assumed.
func (t *trial) notes() []string {
	notes := t.pairing.notes()
	var converted []string
	for j, use := range t.units.uses {
		if use != unconverted {
			converted = append(converted, name(t.published.columns, j))
		}
	}
	if converted != nil {
		notes = append(notes, "Columns whose unit is converted, as from 0.53 to 53%: "+firstFew(converted, ", ")+".")
	}
	if t.se {
		notes = append(notes, "A published ± is taken as the rerun's se, which fits better than its std.")
	}
	return notes
}

// reason says what is wrong in a cell that was compared, if that is not plain from the two numbers.
func (t *trial) reason(e entry, f verdict.Finding) string {
	ours, first := t.counterpart(e.position), f.Failed()[0]
	switch {
	case first.At != valuePart && !first.Ours.Given():
		return "the rerun has no " + first.At
	case first.At != valuePart:
		return "the " + first.At + " differs"
	case first.Limit > 0:
		return fmt.Sprintf("%.1f standard errors apart, and chance explains %.1f", math.Abs(first.Z()), first.Limit)
	case t.isCut(e):
		return "as if digits were cut, not rounded"
	case ours.own == nil && holds(t.digits(ours.Times(t.factor(e, ours)), e.Value)) && !ours.Whole:
		return "the rerun has fewer digits than are printed"
	}
	return ""
}
