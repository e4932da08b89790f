package artifact

import (
	"slices"
	"strings"

	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/artifact/summary"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// mostListed is how many differences, or outputs that do not count, get a line each, so that a summary fits on one screen.
const mostListed = 6

func (a *App) printDiff(found provenance.Contents, outputs []summary.Output, trials provenance.TrialCount, f diffFlags) {
	if f.details {
		for _, o := range outputs {
			a.printOutput(o, true)
		}
	}
	if len(outputs) > 0 {
		a.Prose(0, "%s holds %s.", found.Dir, summary.Runs(outputs))
	}
	if trials.Computed+trials.Cached > 0 {
		a.Prose(0, "Runs into this folder computed %s, and %s came from a cache.", summary.Count(trials.Computed, "trial"), summary.Number(trials.Cached))
	}
	a.printGaps(found, outputs, f.against != "")
	a.printCopies(found.Copies)
	if len(summary.FindingsOf(outputs)) > 0 {
		a.Printf("\n")
	}
	a.printSummary(outputs, f.details)
}

// printSummary answers the questions about each paper, lists what is different, and tallies the user's own comparisons.
func (a *App) printSummary(outputs []summary.Output, details bool) {
	findings := summary.FindingsOf(outputs)
	different := summary.Differences(findings)
	for _, paper := range a.papers(outputs) {
		a.printPaper(paper, details || len(different) == 0)
	}
	if !details && len(different) > mostListed { // One of each output comes first, so that as many as can be are named.
		different = slices.CompactFunc(different, func(a, b summary.Note) bool { return a.Output == b.Output })
		different = different[:min(len(different), mostListed)]
	}
	for _, note := range different {
		a.Printf("different: %s\n", tables.Printable(note.Text))
	}
	if count := verdict.Count(findings, verdict.Different); count > len(different) {
		a.Prose(0, "In all, %d things are different, in %s. `%s diff --details` lists them.", count, summary.List(summary.Differing(findings)), a.program.Name)
	}
	usersOwn := verdict.Select(findings, func(f verdict.Finding) bool { return f.Whose == verdict.Expected || f.Whose == verdict.OtherRun })
	if len(usersOwn) > 0 {
		a.Printf("%d compared: %s\n", len(usersOwn), verdict.Tally(usersOwn))
	} else if len(findings) > 0 && len(different) == 0 {
		a.Printf("0 different: nothing disagrees beyond what is listed above.\n")
	}
}

// printPaper leaves out what is on record if there is something new to read.
func (a *App) printPaper(paper summary.Paper, onRecord bool) {
	answers := paper.Answers()
	if len(answers) == 0 {
		return
	}
	a.Printf("%s\n", tables.Printable(paper.Short))
	for _, answer := range answers {
		a.Prose(2, "%s %s", answer.Question, answer.Text)
	}
	if power := paper.Power(); power != "" {
		a.Prose(2, "%s", power)
	}
	for _, note := range paper.OnRecord() {
		if onRecord {
			a.Prose(2, "%s %s", note.Verdict.Mark(), note.Text)
		}
	}
	a.Printf("\n")
}

func (a *App) printCopies(copies []provenance.Copy) {
	var rest []string
	for i, c := range copies {
		if i < mostListed {
			a.Printf("not rerun: %s\n", tables.Printable(c.Name+" ("+c.Reason+")"))
		} else {
			rest = append(rest, c.Name)
		}
	}
	if rest != nil {
		a.Prose(0, "not rerun either: %s", strings.Join(rest, ", "))
	}
}

// printGaps says what a diff leaves unjudged, so that a partial one is not taken for the whole.
func (a *App) printGaps(found provenance.Contents, outputs []summary.Output, againstRun bool) {
	var unjudged, unreferenced []string
	hasReference := !againstRun && a.hasReference()
	for _, o := range outputs {
		judged := len(verdict.ByCell(o.Findings))
		switch {
		case len(o.Findings) == 0:
			unjudged = append(unjudged, o.Name)
		case o.Expected != "" && judged < o.Table.Filled():
			a.Printf("not compared: %d of the %d cells of %s\n", o.Table.Filled()-judged, o.Table.Filled(), o.Name)
		case o.Builtin && hasReference && o.Findings[0].Whose != verdict.Reference:
			unreferenced = append(unreferenced, o.Name)
		}
	}
	a.printNames("not judged here", a.absent(found))
	a.printNames("not compared", unjudged)
	a.printNames("not compared with the reference run", unreferenced)
}

func (a *App) printNames(heading string, names []string) {
	if len(names) > 0 {
		a.Prose(0, "%s: %s", heading, strings.Join(names, ", "))
	}
}

// absent names the built-in outputs that are not among those found, by their target where none of it is.
func (a *App) absent(found provenance.Contents) (names []string) {
	if !slices.ContainsFunc(found.Reruns, func(r provenance.Record) bool { return r.Builtin }) {
		return nil
	}
	for _, o := range a.outputs {
		name := o.Name
		if o.Target != "" && !slices.ContainsFunc(a.outputs, func(other builtin) bool { return other.Target == o.Target && found.Has(other.Name) }) {
			name = o.Target
		}
		if !found.Has(o.Name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
