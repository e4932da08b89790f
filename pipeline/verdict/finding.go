package verdict

import (
	"fmt"
	"slices"
	"strings"

	"phaselab/tables"
)

// A Verdict is the outcome of one comparison. Only Different fails a diff.
type Verdict string

// The verdicts.
const (
	Reproduced    Verdict = "reproduced"
	Explained     Verdict = "explained"       // it agrees once a listed correction is applied
	KnownToDiffer Verdict = "known to differ" // listed, with both values pinned
	Rough         Verdict = "rough"           // too few trials to confirm anything
	Different     Verdict = "different"
)

// Verdicts lists them from best to worst.
var Verdicts = []Verdict{Reproduced, Explained, KnownToDiffer, Rough, Different}

// A Finding is the verdict on a Check.
type Finding struct {
	Output string `json:"output"`
	Whose  Whose  `json:"whose"`
	Place
	// Expected is set if the other side is the user's own file of expected numbers.
	Expected bool `json:"expected,omitempty"`
	// Ours is the evidence, and Theirs the statement.
	Ours        string        `json:"ours"`
	Theirs      string        `json:"theirs"`
	Z           tables.Number `json:"z"`
	Verdict     Verdict       `json:"verdict"`
	Corrections []Correction  `json:"corrections,omitempty"`
	Detail      string        `json:"detail,omitempty"`
	Context
	Outcomes []Outcome `json:"comparisons,omitempty"`
}

// Name identifies what was judged, as the other side's file does.
func (f Finding) Name() string { return strings.TrimSuffix(f.Output+", "+f.String(), ", ") }

// Failed returns the comparisons that do not hold.
func (f Finding) Failed() []Outcome {
	return slices.DeleteFunc(slices.Clone(f.Outcomes), func(o Outcome) bool { return o.Holds })
}

// Numbers counts the numbers that findings compared. The test of a whole row adds none.
func Numbers(findings ...Finding) (count int) {
	for _, f := range findings {
		if f.Column != "" {
			count++
		} else {
			count += len(slices.DeleteFunc(slices.Clone(f.Outcomes), func(o Outcome) bool { return o.Shift }))
		}
	}
	return count
}

// Parts splits the finding on a curve, or on a whole output, into one for each number.
func (f Finding) Parts() (parts []Finding) {
	for _, o := range f.Outcomes {
		if o.Shift {
			continue
		}
		part := Finding{Output: f.Output, Whose: f.Whose, Place: f.Place, Z: tables.Absent(), Verdict: Different, Outcomes: []Outcome{o}}
		part.Column, part.Ours, part.Theirs = o.At, withError(o.Ours, o.OurSE), withError(o.Theirs, o.TheirSE)
		if o.Holds {
			part.Verdict = Reproduced
		}
		if o.Holds && f.Verdict == Rough {
			part.Verdict = Rough
		}
		part.describe()
		parts = append(parts, part)
	}
	return parts
}

func withError(value, se tables.Number) string {
	if se == 0 || !value.Given() {
		return orNothing(value)
	}
	return tables.Cell{Value: value, SE: se}.Text(0)
}

// Mark is the sign that stands for a verdict.
func (v Verdict) Mark() string {
	return map[Verdict]string{Reproduced: "✓", Explained: "†", KnownToDiffer: "≠", Rough: "?", Different: "✗"}[v]
}

// Phrase says in plain words how a finding came out, as the end of a sentence about it.
func (f Finding) Phrase() string {
	number, claim := "is different", "fails"
	switch f.Verdict {
	case Reproduced:
		number, claim = "agrees", "holds"
	case Explained:
		number, claim = "agrees after a correction", "holds after a correction"
	case KnownToDiffer:
		number, claim = "is known to differ", "is known not to hold"
	case Rough:
		number, claim = "agrees roughly", "seems to hold"
		if len(f.Failed()) > 0 {
			claim = "is not borne out on so few trials"
		}
	case Different:
	}
	if f.Whose.IsClaim() {
		return claim
	}
	return number
}

// Select returns the findings for which keep is true.
func Select(findings []Finding, keep func(Finding) bool) (kept []Finding) {
	for _, f := range findings {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// Side names what the rerun was compared with.
func (f Finding) Side() string {
	if f.Whose == Printed {
		return "published"
	}
	return string(f.Whose)
}

// A CellName is a place in one of our tables.
type CellName struct{ Row, Column string }

// ByCell indexes the findings about the cells of one table.
func ByCell(findings []Finding) map[CellName]Finding {
	index := map[CellName]Finding{}
	for _, f := range findings {
		if f.Column != "" && !f.Point {
			index[CellName{f.Row, f.Column}] = f
		}
	}
	return index
}

// Count returns how many findings have the verdict.
func Count(findings []Finding, v Verdict) int {
	count := 0
	for _, f := range findings {
		if f.Verdict == v {
			count++
		}
	}
	return count
}

// Tally sums up findings, as in "24 reproduced, 3 explained, 0 different".
func Tally(findings []Finding) string {
	var parts []string
	for _, v := range Verdicts {
		if count := Count(findings, v); count > 0 || v == Different {
			parts = append(parts, fmt.Sprintf("%d %s", count, v))
		}
	}
	return strings.Join(parts, ", ")
}

// Applied lists the corrections that findings rest on, each once.
func Applied(findings []Finding) []Correction {
	var applied []Correction
	for _, f := range findings {
		for _, c := range f.Corrections {
			if !slices.Contains(applied, c) {
				applied = append(applied, c)
			}
		}
	}
	return applied
}
