package verdict

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"phaselab/tables"
)

// FalseAlarms is the chance that a family of sound checks holds a Different.
const FalseAlarms = 0.01

// roughRoom widens the limits of a rough check, whose standard errors are rough too.
const roughRoom = 2

// Judge gives the verdicts on the checks of one output. If all are sound, the chance that any
// is Different is at most falseAlarms: by Bonferroni's rule, however they depend on each other.
func Judge(output string, checks []Check, falseAlarms float64) []Finding {
	sampled := 0
	for _, check := range checks {
		for _, c := range slices.Concat(check.Comparisons, check.pinned()) {
			if c.sampled() {
				sampled++
			}
		}
	}
	findings := make([]Finding, len(checks))
	for i, check := range checks {
		findings[i] = trial{check, falseAlarms / float64(max(sampled, 1))}.finding(output)
	}
	return findings
}

func (c Check) pinned() []Comparison {
	if c.Pin == nil {
		return nil
	}
	return c.Pin.Comparisons
}

// A trial is a check with the chance of a false alarm that each of its comparisons gets.
type trial struct {
	Check
	chance float64
}

func (t trial) limit(c Comparison) float64 {
	switch {
	case !c.sampled():
		return 0
	case t.Rough:
		return roughRoom * c.limit(t.chance)
	}
	return c.limit(t.chance)
}

func (t trial) allHold(comparisons []Comparison) bool {
	return len(comparisons) > 0 && !slices.ContainsFunc(comparisons, func(c Comparison) bool { return !c.holds(t.limit(c)) })
}

func (t trial) finding(output string) Finding {
	f := Finding{
		Output: output, Whose: t.Whose, Place: t.Place, Expected: t.Whose == Expected, Context: t.Context,
		Ours: t.Evidence, Theirs: t.Statement, Z: tables.Absent(), Corrections: t.Corrections, Detail: t.Detail,
	}
	if t.Whose.IsClaim() {
		f.Ours = strings.TrimSpace(t.evidence() + " " + t.outcome())
	} else if c, ok := t.worst(Inside); ok && (c.Z() != 0 || c.Low == c.High) { // Within a range, a z of 0 would claim a perfect match.
		f.Z = tables.Number(c.Z())
	}
	holds, pinned := t.allHold(t.Comparisons), t.allHold(t.pinned())
	if t.Pin != nil && t.Pin.Certain && !pinned {
		holds = false
	}
	switch {
	case holds && t.Rough:
		f.Verdict = Rough
	case holds && len(t.Corrections) > 0:
		f.Verdict = Explained
	case holds:
		f.Verdict = Reproduced
	case t.Rough && t.Whose.IsClaim():
		f.Verdict, f.Detail = Rough, "does not hold on these few trials"
	case pinned:
		f.Verdict, f.Corrections = KnownToDiffer, append(slices.Clip(t.Corrections), t.Pin.Correction)
	default:
		f.Verdict = Different
	}
	return f
}

// worst returns, of the comparisons under a rule that have an error, the one that is nearest to failing.
func (t trial) worst(rule Rule) (worst Comparison, found bool) {
	badness := func(c Comparison) float64 {
		if rule == Outside {
			return -math.Abs(c.Z()) / c.Errors
		}
		return math.Abs(c.Z()) / t.limit(c)
	}
	for _, c := range t.Comparisons {
		if c.Rule == rule && c.se() > 0 && (!found || badness(c) > badness(worst)) {
			worst, found = c, true
		}
	}
	return worst, found
}

// evidence is the check's own, or else the range of ours over theirs.
func (t trial) evidence() string {
	var ratios []float64
	for _, c := range t.Comparisons {
		if c.Theirs != 0 {
			ratios = append(ratios, float64(c.Ours/c.Theirs))
		}
	}
	switch {
	case t.Evidence != "" || len(ratios) == 0:
		return t.Evidence
	case len(ratios) == 1:
		return fmt.Sprintf("Simulation gives %.3f times the formula.", ratios[0])
	}
	return fmt.Sprintf("In %d comparisons, simulation gives %.3f to %.3f times the formula.", len(ratios), slices.Min(ratios), slices.Max(ratios))
}

// outcome says how the comparisons with sampling error came out.
func (t trial) outcome() string {
	var sentences []string
	switch c, ok := t.worst(Inside); {
	case !ok:
	case c.Low == c.High:
		sentences = append(sentences, fmt.Sprintf("The largest gap is %.1f standard errors, and chance explains up to %.1f.", math.Abs(c.Z()), t.limit(c)))
	case c.Z() == 0:
		sentences = append(sentences, "No gap is larger than is allowed.")
	default:
		sentences = append(sentences, fmt.Sprintf("The largest gap is %.1f standard errors more than is allowed, and chance explains up to %.1f.", math.Abs(c.Z()), t.limit(c)))
	}
	if c, ok := t.worst(Outside); ok {
		sentences = append(sentences, fmt.Sprintf("The smallest difference is %.1f standard errors, and %g are needed.", math.Abs(c.Z()), c.Errors))
	}
	return strings.Join(sentences, " ")
}
