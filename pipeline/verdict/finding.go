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
	Outcomes []Outcome `json:"comparisons"`
}

// Name identifies what was judged, as the other side's file does.
func (f Finding) Name() string { return strings.TrimSuffix(f.Output+", "+f.Place.String(), ", ") }

// Failed returns the comparisons that do not hold.
func (f Finding) Failed() []Outcome {
	return slices.DeleteFunc(slices.Clone(f.Outcomes), func(o Outcome) bool { return o.Holds })
}

// Numbers counts the numbers that were compared. The test of a whole row adds none.
func (f Finding) Numbers() int {
	if f.Column != "" {
		return 1
	}
	return len(slices.DeleteFunc(slices.Clone(f.Outcomes), func(o Outcome) bool { return o.Shift }))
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

// ByCell indexes the findings about one output.
func ByCell(findings []Finding, output string) map[CellName]Finding {
	index := map[CellName]Finding{}
	for _, f := range findings {
		if f.Output == output && f.Column != "" && !f.Point {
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
