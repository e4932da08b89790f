package summary

import (
	"fmt"
	"slices"
	"strings"

	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/verdict"
)

// An Output is a rerun with its verdicts.
type Output struct {
	provenance.Record
	Findings []verdict.Finding
	// Printed is how many numbers the paper prints for it, if a file of the user's may have listed fewer.
	Printed int
}

// FindingsOf joins the findings of outputs.
func FindingsOf(outputs []Output) (findings []verdict.Finding) {
	for _, o := range outputs {
		findings = append(findings, o.Findings...)
	}
	return findings
}

// Differing names the outputs in which something is different.
func Differing(findings []verdict.Finding) (names []string) {
	for _, f := range findings {
		if f.Verdict == verdict.Different && !slices.Contains(names, f.Output) {
			names = append(names, f.Output)
		}
	}
	return names
}

// Runs says how the outputs were made.
func Runs(outputs []Output) string {
	var settings []string
	for _, o := range outputs {
		if !slices.Contains(settings, o.Settings()) {
			settings = append(settings, o.Settings())
		}
	}
	return fmt.Sprintf("%s (%s)", Count(len(outputs), "output"), strings.Join(settings, "; "))
}

// Numbers lists a finding for each cell and point that was compared with the paper, an expected number or another run.
// Of the reference's many, it lists those that differ.
func (o Output) Numbers() (numbers []verdict.Finding) {
	for _, f := range o.Findings {
		switch {
		case f.Column != "":
			numbers = append(numbers, f)
		case f.Point:
			numbers = append(numbers, f.Parts()...)
		}
	}
	return numbers
}

// Overall says how the output stands to the reference run, and how large an error its tests would catch.
func (o Output) Overall() (sentences []string) {
	for _, f := range o.Findings {
		if f.Whose != verdict.Reference {
			continue
		}
		sentence := "Did I get what the reference run got? " + sameAsReference([]verdict.Finding{f})
		if caught := Caught(f); caught != "" {
			sentence += " That test would catch an error of " + caught + "."
		}
		sentences = append(sentences, sentence)
		for _, part := range f.Parts() {
			if part.Verdict == verdict.Different {
				sentences = append(sentences, fmt.Sprintf("%s %s: rerun %s, reference %s", part.Verdict.Mark(), part.Column, part.Ours, part.Theirs))
			}
		}
	}
	if caught := Caught(verdict.Select(o.Findings, func(f verdict.Finding) bool { return f.Whose != verdict.Reference && !f.Whose.IsClaim() })...); caught != "" {
		sentences = append(sentences, "In nine runs of ten, the comparison of these numbers would catch an error of "+caught+".")
	}
	return sentences
}

// Heading says whose a claim is and how it came out, as in "The paper's claim holds".
func Heading(f verdict.Finding) string {
	if f.Whose == verdict.Ours {
		return "Our claim " + f.Phrase()
	}
	return "The paper's claim " + f.Phrase()
}

// Grounds says where a claim is made, what was measured, and what is on record about it.
func Grounds(f verdict.Finding) string {
	var sentences []string
	if where := strings.Trim(f.Section+", "+f.Regime, ", "); where != "" {
		sentences = append(sentences, "("+where+")")
	}
	sentences = append(sentences, f.Ours)
	if caught := Caught(f); caught != "" && f.Verdict != verdict.Rough { // A rough claim cannot fail.
		sentences = append(sentences, "The test would catch an error of "+caught+".")
	}
	if f.Detail != "" {
		sentences = append(sentences, f.Detail)
	}
	for _, c := range f.Corrections {
		sentences = append(sentences, c.Text)
	}
	return strings.Join(sentences, " ")
}
