package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A line is the published numbers of a row, a column or the whole table.
type line struct {
	title   string // such as `row "P"`
	numbers []entry
	failed  int
}

// A direction is the rows, or the columns.
type direction struct {
	noun string
	*matching
	// split returns a position's index in this direction, and join puts another in its place.
	split func(position) int
	join  func(position, int) position
}

// An explainer looks for the slips behind differences. It changes no verdict.
type explainer struct {
	*trial
	unexplained map[position]bool
	tries       int
	sentences   []string
}

// mostTries bounds the search for lines that would match, which grows as a square.
const mostTries = 500_000

// explain points out rows and columns that would match another, or match after a factor, or with digits cut.
func (t *trial) explain(failed map[position]bool) []string {
	x := &explainer{trial: t, unexplained: failed}
	rows := direction{"row", t.rows, func(p position) int { return p.row }, func(p position, i int) position { return position{i, p.column} }}
	columns := direction{"column", t.columns, func(p position) int { return p.column }, func(p position, j int) position { return position{p.row, j} }}
	x.misplaced(rows)
	x.misplaced(columns)
	for _, slip := range []func(line) string{x.cut, x.scaled} {
		if len(t.published.rows) > 1 && len(t.published.columns) > 1 {
			x.try(x.line("the table", t.numbers), slip)
		}
		for _, d := range []direction{columns, rows} {
			for _, l := range x.lines(d) {
				x.try(l, slip)
			}
		}
	}
	return x.sentences
}

func (x *explainer) line(title string, numbers []entry) line {
	l := line{title: title, numbers: slices.DeleteFunc(slices.Clone(numbers), func(e entry) bool { return !e.Given() })}
	for _, e := range l.numbers {
		l.failed += count(x.unexplained[e.position])
	}
	return l
}

func (x *explainer) lines(d direction) []line {
	numbers := make([][]entry, len(d.published))
	for _, e := range x.numbers {
		numbers[d.split(e.position)] = append(numbers[d.split(e.position)], e)
	}
	lines := make([]line, len(numbers))
	for i := range lines {
		lines[i] = x.line(d.noun+" "+name(d.published, i), numbers[i])
	}
	return lines
}

func (x *explainer) try(l line, slip func(line) string) {
	if l.failed > 0 {
		if sentence := slip(l); sentence != "" {
			x.say(sentence, l)
		}
	}
}

func (x *explainer) say(sentence string, explained ...line) {
	x.sentences = append(x.sentences, sentence)
	for _, l := range explained {
		for _, e := range l.numbers {
			delete(x.unexplained, e.position)
		}
	}
}

// isTelling reports whether a line has so many digits that it would hardly match by chance.
func (l line) isTelling() bool {
	const leastDigits = 2
	var digits float64
	for _, e := range l.numbers {
		digits += math.Log10(1 + math.Abs(e.Value)/e.Unit)
	}
	return digits >= leastDigits
}

// misplaced finds the lines whose numbers stand under another heading in the rerun.
func (x *explainer) misplaced(d direction) {
	lines := x.lines(d)
	matches := slices.Repeat([]int{-1}, len(lines))
	owner := map[int]int{}
	for i, l := range lines {
		owner[d.partner[i]] = i
		if l.failed > 0 && l.isTelling() {
			matches[i] = x.otherLine(d, l, d.partner[i])
		}
	}
	for i, j := range matches {
		other, owned := owner[j]
		switch swapped := j >= 0 && owned && d.partner[i] >= 0 && matches[other] == d.partner[i]; {
		case j < 0 || swapped && other < i || d.published[i].text == d.rerun[j].text && d.rerun[j].text != "":
		case swapped:
			x.say(fmt.Sprintf("The %ss %s and %s seem to be swapped: each has the numbers that the rerun gives for the other.",
				d.noun, name(d.published, i), name(d.published, other)), lines[i], lines[other])
		default:
			x.say(fmt.Sprintf("The published %s would match the rerun's %s.", lines[i].title, name(d.rerun, j)), lines[i])
		}
	}
}

// otherLine returns the rerun's line that all the values of l agree with, or -1. It prefers one that rounds to them.
func (x *explainer) otherLine(d direction, l line, own int) int {
	partner := func(e entry) position { return position{x.rows.partner[e.row], x.columns.partner[e.column]} }
	agrees := func(rule Rule, j int) bool {
		return !slices.ContainsFunc(l.numbers, func(e entry) bool {
			x.tries++
			ours := x.rerun.at(d.join(partner(e), j))
			return !canCompare(e.cell, ours) || !holds(rule.comparisons(e.cell, ours, convention{factor: x.factor(e, ours)})[0])
		})
	}
	for _, rule := range slices.Compact([]Rule{{}, x.Rule}) {
		if agrees(rule, own) { // Only its spreads differ.
			return -1
		}
		for j := 0; j < len(d.rerun) && x.tries < mostTries; j++ {
			if j != own && agrees(rule, j) {
				return j
			}
		}
	}
	return -1
}

// isCut reports whether a printed value is the rerun's with its further digits dropped.
func (t *trial) isCut(e entry) bool {
	ours := t.counterpart(e.position)
	if !canCompare(e.cell, ours) || e.Bound != 0 {
		return false
	}
	const slack = 1e-9
	rerun := ours.Value * t.factor(e, ours)
	beyond := (math.Abs(rerun) - math.Abs(e.Value)) / e.Unit
	return rerun*e.Value >= 0 && -slack <= beyond && beyond < 1-slack
}

func (x *explainer) valuesFailed(l line) (failed int) {
	for _, e := range l.numbers {
		if ours := x.counterpart(e.position); x.unexplained[e.position] && canCompare(e.cell, ours) {
			failed += count(!x.valueAgrees(e, ours, x.factor(e, ours)))
		}
	}
	return failed
}

func (x *explainer) cut(l line) string {
	if slices.ContainsFunc(l.numbers, func(e entry) bool { return !x.isCut(e) }) || x.valuesFailed(l) < 2 {
		return ""
	}
	return fmt.Sprintf("The values of %s would match if the rerun's digits were cut, not rounded.", l.title)
}

func (x *explainer) scaled(l line) string {
	if 2*x.valuesFailed(l) <= len(l.numbers) {
		return ""
	}
	for _, factor := range x.factors(l) {
		if !slices.ContainsFunc(l.numbers, func(e entry) bool {
			ours := x.counterpart(e.position)
			return !x.valueAgrees(e, ours, factor*x.factor(e, ours))
		}) {
			return fmt.Sprintf("The values of %s would match if the rerun's were %s.", l.title, spellFactor(factor))
		}
	}
	return ""
}

// factors returns the factors worth trying for a line, the simplest first. Any factor fits one number, and many fit two,
// so a short line gets only a sign or a power of ten.
func (x *explainer) factors(l line) (factors []float64) {
	// The ratios are weighted by the precision of the printed digits.
	var sum, weights float64
	for _, e := range l.numbers {
		ours := x.counterpart(e.position)
		if !canCompare(e.cell, ours) {
			return nil
		}
		rerun := ours.Value * x.factor(e, ours)
		if weight := (rerun / e.Unit) * (rerun / e.Unit); weight > 0 && !math.IsInf(weight*e.Value, 0) {
			sum, weights = sum+weight*e.Value/rerun, weights+weight
		}
	}
	ratio := sum / weights
	if ratio == 0 || math.IsNaN(ratio) || !l.isTelling() && len(l.numbers) < 2 {
		return nil
	}
	factors = append(factors, math.Copysign(math.Pow(10, math.Round(math.Log10(math.Abs(ratio)))), ratio))
	for digits := 1; digits < len(l.numbers) && digits <= mostFactorDigits; digits++ {
		factors = append(factors, significant(ratio, digits), 1/significant(1/ratio, digits))
	}
	if len(l.numbers) > 2 {
		factors = append(factors, significant(ratio, mostFactorDigits))
	}
	return slices.DeleteFunc(factors, func(f float64) bool { return f == 1 })
}

const mostFactorDigits = 4

func significant(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return rounded
}

func spellFactor(factor float64) string {
	times, over := spellNumber(significant(factor, 10)), spellNumber(significant(1/factor, 10))
	switch {
	case factor == -1:
		return "of the opposite sign"
	case len(over) < len(times) && math.Abs(factor) < 1 || len(times) > 2*mostFactorDigits && len(over) < len(times):
		return "divided by " + over
	}
	return "multiplied by " + times
}
