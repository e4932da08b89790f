package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"phaselab/internal/numeral"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// A Rule says when two numbers agree. By its zero value, the rerun must round to the printed digits.
type Rule struct {
	Tolerance Tolerance
	Spread    Spread
}

// A Tolerance is a gap that is allowed even though it shows in the printed digits. It can be a flag.
type Tolerance struct {
	Gap     float64
	Percent bool // of the published number
}

// Set reads "2%" or "0.01".
func (t *Tolerance) Set(text string) error {
	number, isPercent := strings.CutSuffix(text, "%")
	gap, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(0 <= gap && gap < math.Inf(1)) {
		return errors.New("give a percentage such as 2%, or a gap such as 0.01")
	}
	*t = Tolerance{gap, isPercent}
	return nil
}

func (t *Tolerance) String() string {
	switch {
	case t.Gap == 0:
		return ""
	case t.Percent:
		return spellNumber(t.Gap) + "%"
	}
	return spellNumber(t.Gap)
}

// Type names the flag's value in help.
func (*Tolerance) Type() string { return "GAP" }

func (t *Tolerance) around(value float64) float64 {
	if t.Percent {
		return t.Gap / 100 * math.Abs(value)
	}
	return t.Gap
}

// A Spread says what a ± is, and so turns on the statistical test. It can be a flag.
type Spread struct {
	Known   bool
	Repeats int // that a standard deviation is over; 0 for a standard error
}

// Set reads "se" or "sd=N".
func (s *Spread) Set(text string) error {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	count, isDeviation := strings.CutPrefix(text, "sd=")
	repeats, err := strconv.Atoi(count)
	if text != "se" && (!isDeviation || err != nil || repeats < 2) {
		return errors.New("give se for a standard error, or sd=N for a standard deviation over N repeats, where N is at least 2")
	}
	*s = Spread{true, repeats}
	return nil
}

func (s *Spread) String() string {
	switch {
	case !s.Known:
		return ""
	case s.Repeats == 0:
		return "se"
	}
	return fmt.Sprintf("sd=%d", s.Repeats)
}

// Type names the flag's value in help.
func (*Spread) Type() string { return "se|sd=N" }

// sentence states the rule.
func (r Rule) sentence() string {
	text := "The rerun must round to the printed digits"
	if r.Tolerance.Gap > 0 {
		text += ", or lie within " + r.Tolerance.String() + " of them"
	}
	switch {
	case !r.Spread.Known:
		return text + "."
	case r.Spread.Repeats == 0:
		text += ", but for sampling error. A ± is a standard error"
	default:
		text += fmt.Sprintf(", but for sampling error. A ± is a standard deviation over %d repeats", r.Spread.Repeats)
	}
	return text + fmt.Sprintf(", and a sound table has at most a %g%% chance of any false alarm.", 100*verdict.FalseAlarms)
}

// A convention settles what the files leave open.
type convention struct {
	factor float64 // turns the rerun's numbers into the published unit, as 100 does 0.53 into 53%
	se     bool    // a published ± is the rerun's se, though that has a std too
}

// The parts of a cell that are compared.
const (
	valuePart    = "value"
	spreadPart   = "spread"
	intervalPart = "interval"
)

// comparisons returns all that must hold for two readable cells to agree.
func (r Rule) comparisons(theirs, ours *cell, c convention) []verdict.Comparison {
	value := r.digits(theirs.Figure, ours.Value*c.factor)
	switch {
	case ours.Bound != 0:
		value = verdict.Fact(ours.Bound == theirs.Bound && float64(ours.Bound)*(ours.Value*c.factor-theirs.Value) >= 0)
	case theirs.Bound == numeral.Below:
		value = verdict.Exactly(ours.Value*c.factor, theirs.Value).Within(r.Tolerance.around(theirs.Value)).AtMost()
	case theirs.Bound == numeral.Above:
		value = verdict.Exactly(ours.Value*c.factor, theirs.Value).Within(r.Tolerance.around(theirs.Value)).AtLeast()
	case r.Spread.Known:
		value = r.statistical(theirs, ours, c.factor, value)
	}
	all := []verdict.Comparison{value.Labelled(valuePart)}
	if r.Spread.Known {
		return all
	}
	add := func(part string, printed numeral.Figure, rerun float64) {
		if printed.Given() {
			all = append(all, r.digits(printed, rerun*c.factor).Labelled(part))
		}
	}
	add(spreadPart, theirs.Spread, ours.spread(c.se))
	add(spreadPart, theirs.std, ours.named(ours.std, c.se && !theirs.se.Given()))
	add(spreadPart, theirs.se, valueOf(cmp.Or(ours.se, ours.Spread)))
	if theirs.Low.Given() {
		interval := ours.interval(theirs.Low.Value/c.factor, theirs.High.Value/c.factor)
		add(intervalPart, theirs.Low, interval.Low)
		add(intervalPart, theirs.High, interval.High)
	}
	return all
}

// digits requires a number to round to a printed one, or to be within the tolerance.
func (r Rule) digits(printed numeral.Figure, ours float64) verdict.Comparison {
	if math.IsInf(printed.Value, 0) {
		return verdict.Fact(ours == printed.Value)
	}
	const lastBits = 1e-15 // of the value, which binary fractions lose
	return verdict.Exactly(ours, printed.Value).RoundsTo(max(printed.Unit, 2*r.Tolerance.around(printed.Value)) + 2*lastBits*math.Abs(printed.Value))
}

// statistical returns the test of two runs, or the exact comparison if neither side has an error.
func (r Rule) statistical(theirs, ours *cell, factor float64, exact verdict.Comparison) verdict.Comparison {
	a, b := r.sampled(ours, 1), r.sampled(theirs, 1/factor)
	switch {
	case ours.own != nil:
		return verdict.TwoRuns(ours.own.Cell, b, verdict.Rounding(theirs.Figure)/factor)
	case a.SE > 0 || b.SE > 0:
		return verdict.TwoRuns(r.sampled(ours, factor), r.sampled(theirs, 1), float64(exact.High))
	}
	return exact
}

// sampled returns a cell, times a factor, with its standard error.
func (r Rule) sampled(c *cell, factor float64) tables.Cell {
	std, se, count := valueOf(c.std), valueOf(c.se), 0
	switch bare := valueOf(cmp.Or(c.Spread, c.std)); {
	case se > 0 && std > se:
		count = int(min(math.Round(std*std/(se*se)), math.MaxInt32))
	case c.se.Given():
	case c.Low.Given():
		se = (valueOf(c.High) - c.Low.Value) / (2 * estimate.Z95)
	case r.Spread.Repeats > 0:
		std, se, count = bare, bare/math.Sqrt(float64(r.Spread.Repeats)), r.Spread.Repeats
	default:
		se = bare
	}
	if math.IsInf(se, 0) {
		se = 0 // Or anything would agree.
	}
	scaled := func(v float64) tables.Number { return tables.Number(math.Abs(v * factor)) }
	return tables.Cell{Value: tables.Number(c.Value * factor), Std: scaled(std), SE: scaled(se), Count: count}
}

// valueOf is NaN for a figure that is not given, and so agrees with nothing.
func valueOf(f numeral.Figure) float64 {
	if !f.Given() {
		return math.NaN()
	}
	return f.Value
}

// spread returns what a rerun's cell would print after ±: as in our own tables, its std or else its se.
func (c *cell) spread(preferSE bool) float64 {
	if c.se.Given() && (preferSE || c.std.Value == 0) {
		return c.se.Value
	}
	return valueOf(cmp.Or(c.Spread, c.std))
}

func (c *cell) named(f numeral.Figure, preferSE bool) float64 {
	if f.Given() && !preferSE {
		return f.Value
	}
	return c.spread(preferSE)
}

// interval returns a rerun's own interval, or else the 95% one of its standard error.
// That is Wilson's for a rate of trials. A share's may be cut off at 0 and 1, if the published one is.
func (c *cell) interval(publishedLow, publishedHigh float64) estimate.Interval {
	if c.Low.Given() || !c.se.Given() {
		return estimate.Interval{Low: valueOf(c.Low), High: valueOf(c.High)}
	}
	if rate, isRate := rateOf(c.Value, c.se.Value); isRate {
		return rate.Estimate().Interval()
	}
	interval := estimate.WithError(c.Value, c.se.Value).Interval()
	if publishedLow == 0 && c.Value >= 0 {
		interval.Low = max(interval.Low, 0)
	}
	if publishedHigh == 1 && c.Value <= 1 {
		interval.High = min(interval.High, 1)
	}
	return interval
}

// rateOf returns the rate that has a share and a standard error, both to six digits, if there is one.
func rateOf(share, se float64) (estimate.Rate, bool) {
	const rounding, mostTrials = 1e-5, 1e9
	if !(0 <= share && share <= 1 && se > 0) {
		return estimate.Rate{}, false
	}
	// The count of trials solves se² = p(1-p)/(n+4), where p = (share·n+2)/(n+4). Bisection finds it.
	low, high := 1.0, mostTrials
	for high-low > 0.25 {
		n := (low + high) / 2
		if p := (share*n + 2) / (n + 4); p*(1-p)/(n+4) > se*se {
			low = n
		} else {
			high = n
		}
	}
	trials := math.Round((low + high) / 2)
	rate := estimate.Rate{Hits: int(math.Round(share * trials)), Trials: int(trials)}
	return rate, math.Abs(rate.SE()-se) <= rounding*se && math.Abs(rate.Share()-share) <= rounding*share
}
