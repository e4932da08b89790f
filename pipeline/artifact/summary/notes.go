package summary

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"phaselab/pipeline/verdict"
)

// A Note is one thing that does not agree, in a sentence.
type Note struct {
	Verdict verdict.Verdict
	Output  string
	Text    string
}

// OnRecord gives each correction and each known difference once.
func (p Paper) OnRecord() []Note {
	var notes []Note
	var seen []verdict.Correction
	for _, f := range FindingsOf(p.Outputs) {
		for i, c := range f.Corrections {
			if slices.Contains(seen, c) {
				continue
			}
			note := Note{verdict.Explained, f.Output, firstSentence(c.Text)}
			if f.Verdict == verdict.KnownToDiffer && i == len(f.Corrections)-1 {
				note.Verdict = f.Verdict
			}
			notes, seen = append(notes, note), append(seen, c)
		}
	}
	return notes
}

func firstSentence(text string) string {
	if first, _, more := strings.Cut(text, ". "); more {
		return first + "."
	}
	return text
}

// Differences says what is wrong in each finding that is Different.
func Differences(findings []verdict.Finding) []Note {
	var notes []Note
	for _, f := range verdict.Select(findings, func(f verdict.Finding) bool { return f.Verdict == verdict.Different }) {
		text := f.Ours
		if f.Whose.IsClaim() {
			text = fmt.Sprintf("“%s” This fails, and not in a way that is on record.", f.Theirs)
		} else if f.Column != "" {
			text = fmt.Sprintf("rerun %s, %s %s", f.Ours, f.Side(), f.Theirs)
		}
		notes = append(notes, Note{f.Verdict, f.Output, f.Name() + ": " + text})
	}
	return notes
}

// Power says how far off the paper's printed numbers could be and still pass, or is empty if none has a sampling error.
func (p Paper) Power() string {
	var parts []string
	for _, o := range p.Outputs {
		if caught := Caught(verdict.Select(o.Findings, func(f verdict.Finding) bool { return f.Whose == verdict.Printed })...); caught != "" {
			parts = append(parts, "In "+o.Name+", "+caught+".")
		}
	}
	if parts == nil {
		return ""
	}
	return "How large an error would be caught? " + strings.Join(parts, " ")
}

// Caught gives the errors that findings would catch in nine runs of ten, as in "4% in a typical number or 2% in a row".
func Caught(findings ...verdict.Finding) string {
	power, whole := verdict.PowerOf(findings...), "row"
	if slices.ContainsFunc(findings, func(f verdict.Finding) bool { return f.Point }) {
		whole = "curve"
	}
	var number, shift string
	if !math.IsNaN(power.Number) {
		number = verdict.Percent(power.Number) + " in a typical number"
	}
	if !math.IsNaN(power.Shift) {
		shift = " or " + verdict.Percent(power.Shift) + " in a whole " + whole
	}
	return number + shift
}
