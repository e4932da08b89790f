package verdict

import (
	"math"
	"slices"

	"phaselab/tables"
)

// FalseAlarms is the chance that a family of sound checks holds a Different.
const FalseAlarms = 0.01

const (
	// roughRoom widens the limits of a rough check, whose standard errors are rough too.
	roughRoom = 2
	// nineInTen is how many standard errors past its limit an error must lie to be caught in 90% of runs.
	nineInTen = 1.2816
)

// Judge gives the verdicts on the checks of one output. If all are sound, the chance that any
// is Different is at most falseAlarms: by Bonferroni's rule, however they depend on each other.
func Judge(output string, checks []Check, falseAlarms float64) []Finding {
	// Tests of a whole row or curve are few, and get half of the chance to themselves.
	sampled := map[bool]float64{}
	for _, check := range checks {
		for _, c := range slices.Concat(check.Comparisons, check.pinned()) {
			if c.sampled() {
				sampled[c.Shift]++
			}
		}
	}
	findings := make([]Finding, len(checks))
	for i, check := range checks {
		findings[i] = check.finding(output, func(c Comparison) Outcome {
			return c.outcome(falseAlarms/float64(len(sampled))/sampled[c.Shift], check.Rough)
		})
	}
	return findings
}

func (c Check) pinned() []Comparison {
	if c.Pin == nil {
		return nil
	}
	return c.Pin.Comparisons
}

// An Outcome is a comparison, judged.
type Outcome struct {
	Comparison
	Holds bool    `json:"holds"`
	Limit float64 `json:"limit,omitempty"` // the largest |Z| that chance explains
}

func (c Comparison) outcome(chance float64, rough bool) Outcome {
	o := Outcome{Comparison: c}
	if c.sampled() {
		o.Limit = c.limit(chance)
	}
	if rough {
		o.Limit *= roughRoom
	}
	o.Holds = c.holds(o.Limit)
	return o
}

// Gap is the share by which ours exceeds theirs.
func (c Comparison) Gap() float64 {
	if c.Shift {
		return math.Expm1(float64(c.Ours))
	}
	return float64(c.Ours-c.Theirs) / math.Abs(float64(c.Theirs))
}

// catches is the error of either sign, as a share of their number, that would fail in nine runs of ten.
func (o Outcome) catches() float64 {
	caught := float64(max(-o.Low, o.High)) + (o.Limit+nineInTen)*o.se()
	if o.Shift {
		return math.Expm1(caught)
	}
	return caught / math.Abs(float64(o.Theirs))
}

func (c Check) finding(output string, judge func(Comparison) Outcome) Finding {
	f := Finding{
		Output: output, Whose: c.Whose, Place: c.Place, Expected: c.Whose == Expected, Context: c.Context,
		Ours: c.Evidence, Theirs: c.Statement, Z: tables.Absent(), Corrections: c.Corrections, Detail: c.Detail,
	}
	for _, comparison := range c.Comparisons {
		f.Outcomes = append(f.Outcomes, judge(comparison))
	}
	f.describe()
	pinned := len(c.pinned()) > 0 && !slices.ContainsFunc(c.pinned(), func(p Comparison) bool { return !judge(p).Holds })
	holds := len(f.Outcomes) > 0 && len(f.Failed()) == 0
	if c.Pin != nil && c.Pin.Certain && !pinned {
		holds, f.Detail = false, "This is not the difference that is on record."
	}
	switch {
	case c.Rough && (holds || c.Whose.IsClaim()): // So few trials cannot refute a claim.
		f.Verdict = Rough
	case holds && len(c.Corrections) > 0:
		f.Verdict = Explained
	case holds:
		f.Verdict = Reproduced
	case pinned:
		f.Verdict, f.Corrections = KnownToDiffer, append(slices.Clip(c.Corrections), c.Pin.Correction)
	default:
		f.Verdict = Different
	}
	return f
}

// A Power says how large an error some checks would have caught, as a share of the number. It is NaN where there is no such test.
type Power struct {
	Number float64 // in one number, for the median sampled one
	Shift  float64 // in a whole row or curve, for the median one
}

// PowerOf sums up the power of the tests behind findings.
func PowerOf(findings ...Finding) Power {
	caught := map[bool][]float64{}
	for _, f := range findings {
		for _, o := range f.Outcomes {
			if share := o.catches(); o.sampled() && !math.IsInf(share, 0) {
				caught[o.Shift] = append(caught[o.Shift], share)
			}
		}
	}
	return Power{median(caught[false]), median(caught[true])}
}

// MedianGap is the median size of the gaps of the sampled numbers, as a share of theirs.
func MedianGap(findings ...Finding) float64 {
	var gaps []float64
	for _, f := range findings {
		for _, o := range f.Outcomes {
			if o.sampled() && !o.Shift && o.Theirs != 0 {
				gaps = append(gaps, math.Abs(o.Gap()))
			}
		}
	}
	return median(gaps)
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
