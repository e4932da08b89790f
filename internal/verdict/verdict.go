// Package verdict judges a rerun against published numbers, or against another run.
package verdict

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/stages"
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

// falseAlarms is the chance that a whole family of sound comparisons holds a Different.
const falseAlarms = 0.01

// A Finding is the verdict on a table's cell, a figure's point or a claim.
type Finding struct {
	Output string `json:"output"`
	// Claim names a claim. Theirs is then its statement, and Ours the evidence.
	Claim string `json:"claim,omitempty"`
	// Row and Column place a cell or, if Point is set, give a point's series and its x.
	Row    string `json:"row,omitempty"`
	Column string `json:"column,omitempty"`
	Point  bool   `json:"point,omitempty"`
	// Expected is set if the other side is the user's own file of expected numbers.
	Expected bool `json:"expected,omitempty"`
	// TheirRow is the row under which the other side prints the cell, if that is not Row.
	TheirRow    string              `json:"their_row,omitempty"`
	Ours        string              `json:"ours"`
	Theirs      string              `json:"theirs"`
	Z           tables.Number       `json:"z"`
	Verdict     Verdict             `json:"verdict"`
	Corrections []stages.Correction `json:"corrections,omitempty"`
	Detail      string              `json:"detail,omitempty"`
}

// Name identifies the cell as the other side's file does.
func (f Finding) Name() string {
	switch {
	case f.Claim != "":
		return fmt.Sprintf("%s, claim %s", f.Output, f.Claim)
	case f.Point:
		return fmt.Sprintf("%s, %s, at %s", f.Output, f.Row, f.Column)
	}
	row := f.Row
	if f.TheirRow != "" {
		row = f.TheirRow
	}
	return fmt.Sprintf("%s, row %s, column %s", f.Output, row, f.Column)
}

// Side names what the rerun was compared with.
func (f Finding) Side() string {
	if f.Expected {
		return "expected"
	}
	return "published"
}

// A CellName is a place in one of our tables.
type CellName struct{ Row, Column string }

// ByCell indexes the findings about one output.
func ByCell(findings []Finding, output string) map[CellName]Finding {
	index := map[CellName]Finding{}
	for _, f := range findings {
		if f.Output == output && f.Claim == "" && !f.Point {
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
func Applied(findings []Finding) []stages.Correction {
	var applied []stages.Correction
	for _, f := range findings {
		for _, c := range f.Corrections {
			if !slices.Contains(applied, c) {
				applied = append(applied, c)
			}
		}
	}
	return applied
}

// zLimit is Bonferroni's two-sided limit for a score of the given law, which holds however the comparisons
// depend on each other. A rough run gets twice the room, since its standard errors are rough too.
func zLimit(law distuv.Quantiler, comparisons int, rough bool) float64 {
	limit := law.Quantile(1 - falseAlarms/2/float64(comparisons))
	if rough {
		return 2 * limit
	}
	return limit
}

func agreeIf(agrees bool) Verdict {
	if agrees {
		return Reproduced
	}
	return Different
}

func (f *Finding) judgeZ(z, limit float64) {
	f.Z, f.Verdict = tables.Number(z), agreeIf(math.Abs(z) <= limit)
}

// settle weakens an agreement that rests on a correction or on a rough run.
func (f *Finding) settle(rough bool) {
	switch {
	case f.Verdict == Reproduced && rough:
		f.Verdict = Rough
	case f.Verdict == Reproduced && len(f.Corrections) > 0:
		f.Verdict = Explained
	}
}
