package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"phaselab/tables"
)

// Percent prints a share to two digits, as in "4.2%".
func Percent(share float64) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", 100*share), 64) // Sprintf wrote it.
	return strconv.FormatFloat(rounded, 'f', -1, 64) + "%"
}

// describe fills in what a finding's check left to the judge: its z, and the words for how its comparisons came out.
func (f *Finding) describe() {
	// Within a range, a z of 0 would claim a perfect match.
	if o, ok := f.nearestToFailing(Inside); ok && !f.Whose.IsClaim() && (o.Z() != 0 || o.Low == o.High) {
		f.Z = tables.Number(o.Z())
	}
	switch {
	case f.Whose.IsClaim():
		f.Ours = strings.TrimSpace(cmp.Or(f.Ours, f.ratios()) + " " + f.sampling())
	case f.Column == "":
		f.Ours = strings.TrimSpace(f.Ours + " " + f.overall())
	}
}

// nearestToFailing returns that one of the comparisons under a rule that have an error.
func (f Finding) nearestToFailing(rule Rule) (Outcome, bool) {
	badness := func(o Outcome) float64 {
		if rule == Outside {
			return -math.Abs(o.Z()) / o.Errors
		}
		return math.Abs(o.Z()) / o.Limit
	}
	noisy := slices.DeleteFunc(slices.Clone(f.Outcomes), func(o Outcome) bool { return o.Rule != rule || o.se() == 0 })
	if len(noisy) == 0 {
		return Outcome{}, false
	}
	return slices.MaxFunc(noisy, func(a, b Outcome) int { return cmp.Compare(badness(a), badness(b)) }), true
}

// ratios gives the range of ours over theirs.
func (f Finding) ratios() string {
	var ratios []float64
	for _, o := range f.Outcomes {
		if o.Theirs != 0 {
			ratios = append(ratios, float64(o.Ours/o.Theirs))
		}
	}
	switch len(ratios) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("Simulation gives %.3f times the formula.", ratios[0])
	}
	return fmt.Sprintf("In %d comparisons, simulation gives %.3f to %.3f times the formula.", len(ratios), slices.Min(ratios), slices.Max(ratios))
}

// sampling says how a claim's comparisons stand to their sampling errors.
func (f Finding) sampling() string {
	var sentences []string
	switch o, ok := f.nearestToFailing(Inside); {
	case !ok:
	case o.Low == o.High:
		sentences = append(sentences, fmt.Sprintf("The largest gap is %.1f standard errors, and chance explains up to %.1f.", math.Abs(o.Z()), o.Limit))
	case o.Z() == 0:
		sentences = append(sentences, "No gap is larger than is allowed.")
	default:
		sentences = append(sentences, fmt.Sprintf("The largest gap is %.1f standard errors more than is allowed, and chance explains up to %.1f.", math.Abs(o.Z()), o.Limit))
	}
	if o, ok := f.nearestToFailing(Outside); ok {
		sentences = append(sentences, fmt.Sprintf("The smallest difference is %.1f standard errors, and %g are needed.", math.Abs(o.Z()), o.Errors))
	}
	return strings.Join(sentences, " ")
}

// overall describes the check of a whole row, curve or output: its first failure, and any shift.
func (f Finding) overall() string {
	var sentences []string
	if gap := MedianGap(f); f.Point && !math.IsNaN(gap) {
		sentences = append(sentences, fmt.Sprintf("The median gap of its %d points is %s.", Numbers(f), Percent(gap)))
	}
	if failed := slices.DeleteFunc(f.Failed(), func(o Outcome) bool { return o.Shift }); len(failed) > 0 {
		first := failed[0]
		sentences = append(sentences, fmt.Sprintf("At %s the rerun has %s, and the %s has %s.", first.At, orNothing(first.Ours), f.Whose.source(), orNothing(first.Theirs)))
		if len(failed) > 1 {
			sentences = append(sentences, fmt.Sprintf("In all, %d numbers differ.", len(failed)))
		}
	}
	for _, o := range f.Outcomes {
		if !o.Shift {
			continue
		}
		side, judged := "above", "which is within the errors"
		if o.Ours < 0 {
			side = "below"
		}
		if !o.Holds {
			judged = "which is more than the errors explain"
		}
		sentences = append(sentences, fmt.Sprintf("As a whole the rerun lies %s %s the %s, %s.", Percent(math.Abs(o.Gap())), side, f.Whose.source(), judged))
	}
	return strings.Join(sentences, " ")
}

func orNothing(n tables.Number) string { return cmp.Or(n.String(), "no number") }

// source names the other side in a sentence.
func (w Whose) source() string {
	switch w {
	case Printed:
		return "paper"
	case Reference:
		return "reference run"
	case Expected:
		return "file of expected numbers"
	default:
		return string(w)
	}
}
