package verdict

import (
	"math"
	"testing"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
	"phaselab/tables"
)

func verdictOn(c Check) Verdict { return Judge("t", []Check{c}, FalseAlarms)[0].Verdict }

// Alone, a comparison may be 2.58 standard errors off.
func TestEachRuleHoldsAndFails(t *testing.T) {
	at := func(value float64) Comparison { return Against(estimate.WithError(value, 1), 100) }
	nan := math.NaN()
	for name, c := range map[string]struct{ holds, fails []Comparison }{
		"agrees":       {[]Comparison{at(102.5), at(97.5)}, []Comparison{at(102.7), at(97.3), at(nan), at(math.Inf(1))}},
		"two errors":   {[]Comparison{Compare(estimate.WithError(12, 3), estimate.WithError(0, 4))}, []Comparison{Compare(estimate.WithError(13, 3), estimate.WithError(0, 4))}},
		"within":       {[]Comparison{at(107.5).Within(5), at(92.5).Within(5)}, []Comparison{at(107.7).Within(5), at(92.3).Within(5)}},
		"within share": {[]Comparison{at(112.5).WithinShare(0.1)}, []Comparison{at(112.7).WithinShare(0.1)}},
		"between":      {[]Comparison{at(97.5).Between(0, 9), at(111).Between(0, 9)}, []Comparison{at(97).Between(0, 9), at(112).Between(0, 9)}},
		"at most":      {[]Comparison{at(-1e9).AtMost(), at(102).AtMost()}, []Comparison{at(103).AtMost(), at(nan).AtMost()}},
		"at least":     {[]Comparison{at(1e9).AtLeast(), at(98).AtLeast(), at(math.Inf(1)).AtLeast()}, []Comparison{at(97).AtLeast()}},
		"exceeds":      {[]Comparison{at(103.1).Exceeds(), Exactly(2, 1).Exceeds()}, []Comparison{at(102.9).Exceeds(), at(0).Exceeds(), at(nan).Exceeds(), at(105).Within(3).Exceeds(), Exactly(1, 1).Exceeds()}},
		"refutes":      {[]Comparison{at(111).Refutes(), at(89).Refutes()}, []Comparison{at(109).Refutes(), at(nan).Refutes()}},
		"rounds":       {[]Comparison{Exactly(3.2834, 3.283).RoundsTo(0.001)}, []Comparison{Exactly(3.2836, 3.283).RoundsTo(0.001), Exactly(3.2824, 3.283).RoundsTo(0.001)}},
		"fact":         {[]Comparison{Fact(true)}, []Comparison{Fact(false)}},
	} {
		for want, comparisons := range map[Verdict][]Comparison{Reproduced: c.holds, Different: c.fails} {
			for _, comparison := range comparisons {
				if got := verdictOn(Claim(Ours, name, "", comparison)); got != want {
					t.Errorf("%s: %+v is %s", name, comparison, got)
				}
			}
		}
	}
}

func TestCorrectionsPinsAndRoughRuns(t *testing.T) {
	yes, no, fix := Fact(true), Fact(false), Correction{Name: "fix"}
	for name, c := range map[string]struct {
		check Check
		want  Verdict
	}{
		"nothing compared":   {Check{}, Different},
		"one of two fails":   {Check{Comparisons: []Comparison{yes, no}}, Different},
		"corrected":          {Check{Comparisons: []Comparison{yes}, Corrections: []Correction{fix}}, Explained},
		"corrected in vain":  {Check{Comparisons: []Comparison{no}, Corrections: []Correction{fix}}, Different},
		"pinned":             {Claim(Claimed, "c", "", no).Pinned(fix, yes), KnownToDiffer},
		"off its pin":        {Claim(Claimed, "c", "", no).Pinned(fix, no), Different},
		"an empty pin":       {Claim(Claimed, "c", "", no).Pinned(fix), Different},
		"no need of its pin": {Claim(Claimed, "c", "", yes).Pinned(fix, no), Reproduced},
		"off a certain pin":  {Check{Comparisons: []Comparison{yes}, Pin: &Pin{Comparisons: []Comparison{no}, Certain: true}}, Different},
		"rough and agrees":   {Check{Comparisons: []Comparison{yes}, Rough: true}, Rough},
		"a rough number":     {Check{Whose: Printed, Comparisons: []Comparison{no}, Rough: true}, Different},
	} {
		if got := verdictOn(c.check); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestTwoSoundRunsRarelyDiffer(t *testing.T) {
	draws := random.NewKey(1).Stream()
	meanOfFive := func(mean float64) tables.Cell {
		values := make([]float64, 5)
		draws.Fill(values)
		e := estimate.Mean(values)
		return tables.Cell{Value: tables.Number(mean + e.Value), Std: tables.Number(e.Std), SE: tables.Number(e.SE), Count: e.Count}
	}
	const diffs = 1000
	alarms := func(shift float64) (count int) {
		for range diffs {
			checks := []Check{againstRun(Number{Cell: meanOfFive(100)}, meanOfFive(100+shift), false)}
			for range 11 {
				checks = append(checks, againstRun(Number{Cell: meanOfFive(100)}, meanOfFive(100), false))
			}
			count += min(1, Count(Judge("t", checks, FalseAlarms), Different))
		}
		return count
	}
	if sound, shifted := alarms(0), alarms(8); sound > 2*FalseAlarms*diffs || shifted < 0.95*diffs {
		t.Errorf("in %d diffs: %d false alarms, and %d shifts of 8 standard deviations found", diffs, sound, shifted)
	}
}
