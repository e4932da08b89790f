// Package summary answers a reviewer's questions about one paper in plain sentences. The terminal and the report both show them.
package summary

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"phaselab/pipeline/verdict"
)

// A Paper is the verdicts on those of a paper's outputs that were run.
type Paper struct {
	Title, Short, About string
	Equations           []Equation
	Outputs             []Output
}

// An Equation is a formula that is cited by name.
type Equation struct {
	Name    string // as it is cited, such as "(20)" or "Proposition 1"
	Formula string // in plain Unicode
	Meaning string // a sentence that says what it is, and defines its symbols
}

// An Answer replies to one question.
type Answer struct {
	Question string          `json:"question"`
	Text     string          `json:"answer"`
	Verdict  verdict.Verdict `json:"verdict"` // the worst behind it
}

// Answers replies to each question on which there is a finding.
func (p Paper) Answers() []Answer {
	var answers []Answer
	for _, q := range []struct {
		whose    verdict.Whose
		question string
		answer   func([]verdict.Finding) string
	}{
		{verdict.Reference, "Did I get what the reference run got?", sameAsReference},
		{verdict.Printed, "Do the paper's printed numbers agree?", p.printed},
		{verdict.Claimed, "Do the paper's claims hold?", claims},
		{verdict.Ours, "Do our own claims hold?", claims},
	} {
		if findings := p.of(q.whose); len(findings) > 0 {
			answers = append(answers, Answer{q.question, q.answer(findings), Worst(findings)})
		} else if q.whose == verdict.Printed && p.printedCount() > 0 {
			answers = append(answers, Answer{q.question, fmt.Sprintf("None of the %d were compared.", p.printedCount()), verdict.Rough})
		}
	}
	return answers
}

func (p Paper) of(whose verdict.Whose) []verdict.Finding {
	return verdict.Select(FindingsOf(p.Outputs), func(f verdict.Finding) bool { return f.Whose == whose })
}

// Worst returns the worst verdict of the findings.
func Worst(findings []verdict.Finding) verdict.Verdict {
	rank := 0
	for _, f := range findings {
		rank = max(rank, slices.Index(verdict.Verdicts, f.Verdict))
	}
	return verdict.Verdicts[rank]
}

// inShort is the first word of an answer.
func inShort(findings []verdict.Finding) string {
	switch Worst(findings) {
	case verdict.Different:
		return "No."
	case verdict.Rough:
		return "Too few trials to tell."
	case verdict.KnownToDiffer:
		return "Not all."
	default:
		return "Yes."
	}
}

func sameAsReference(findings []verdict.Finding) string {
	differing := Differing(findings)
	numbers := Count(verdict.Numbers(findings...), "number")
	switch {
	case differing != nil:
		return fmt.Sprintf("No, not in %s.", List(differing))
	case math.IsNaN(verdict.PowerOf(findings...).Number):
		return fmt.Sprintf("Yes. All %s match.", numbers)
	case Worst(findings) == verdict.Rough:
		return fmt.Sprintf("Roughly. All %s agree within the wide errors of so few trials.", numbers)
	}
	return fmt.Sprintf("Yes. All %s agree within their sampling errors.", numbers)
}

func (p Paper) printed(findings []verdict.Finding) string {
	cells := verdict.Select(findings, func(f verdict.Finding) bool { return f.Column != "" })
	curves := verdict.Select(findings, func(f verdict.Finding) bool { return f.Column == "" && f.Point })
	rows := verdict.Select(findings, func(f verdict.Finding) bool { return f.Column == "" && !f.Point })
	sentences := []string{inShort(findings)}
	if compared, printed := verdict.Numbers(findings...), p.printedCount(); compared < printed {
		sentences = []string{fmt.Sprintf("Only %d of %d were compared.", compared, printed)}
	}
	if len(cells) > 0 {
		sentences = append(sentences, tally(cells, "number"))
	}
	if len(curves) > 0 {
		sentences = append(sentences, tally(curves, "curve"))
	}
	if gap := verdict.MedianGap(curves...); !math.IsNaN(gap) {
		sentences = append(sentences, fmt.Sprintf("The median gap of a point is %s.", verdict.Percent(gap)))
	}
	if shifted := verdict.Count(rows, verdict.Different); shifted > 0 {
		sentences = append(sentences, fmt.Sprintf("Of %s, %d %s.", Count(len(rows), "row"), shifted, plural(shifted, "is shifted as a whole")))
	}
	return strings.Join(sentences, " ")
}

func (p Paper) printedCount() (count int) {
	for _, o := range p.Outputs {
		count += o.Printed
	}
	return count
}

func claims(findings []verdict.Finding) string {
	return inShort(findings) + " " + tally(findings, "claim")
}

// tally is a sentence such as "Of 72 numbers, 71 agree and 1 is known to differ."
func tally(findings []verdict.Finding, noun string) string {
	var phrases []string
	counts := map[string]int{}
	for _, v := range verdict.Verdicts {
		for _, f := range verdict.Select(findings, func(f verdict.Finding) bool { return f.Verdict == v }) {
			if counts[f.Phrase()] == 0 {
				phrases = append(phrases, f.Phrase())
			}
			counts[f.Phrase()]++
		}
	}
	if len(findings) == 1 {
		return fmt.Sprintf("The one %s %s.", noun, phrases[0])
	}
	if len(phrases) == 1 && len(findings) == 2 {
		return fmt.Sprintf("Both %ss %s.", noun, plural(len(findings), phrases[0]))
	}
	if len(phrases) == 1 {
		return fmt.Sprintf("All %s %s.", Count(len(findings), noun), plural(len(findings), phrases[0]))
	}
	for i, phrase := range phrases {
		phrases[i] = fmt.Sprint(counts[phrase], " ", plural(counts[phrase], phrase))
	}
	return fmt.Sprintf("Of %s, %s.", Count(len(findings), noun), List(phrases))
}

// plural fits a phrase that starts with a singular verb to a count.
func plural(count int, phrase string) string {
	if count == 1 {
		return phrase
	}
	verb, rest, _ := strings.Cut(phrase, " ")
	if verb == "is" {
		return "are " + rest
	}
	return strings.TrimSpace(strings.TrimSuffix(verb, "s") + " " + rest)
}

// Count writes a count with its noun, as in "1,200 trials".
func Count(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return Number(count) + " " + noun
}

// Number writes a count with its thousands marked.
func Number(count int) string { return message.NewPrinter(language.English).Sprint(count) }

// List joins items as a sentence does.
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
