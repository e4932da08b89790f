package artifact

import (
	"errors"
	"slices"

	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/artifact/summary"
	"phaselab/pipeline/compare"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// The shares of verdict.FalseAlarms that go to each question. Within one, every output that it applies to gets
// the same, whether or not it was run, so that a verdict does not depend on what else is in the folder.
const (
	printedShare   = 0.5
	claimsShare    = 0.25
	referenceShare = 0.25
)

// published returns the papers' numbers, with the files in dir, if it is given, in place of the shipped ones.
func (a *App) published(dir string) verdict.Published {
	return verdict.Published{Shipped: a.program.Source, Dir: dir}
}

// judge holds a rerun to the reference run and to what its paper prints and claims, or to what its experiment file expects.
func (a *App) judge(r provenance.Record, dir provenance.Dir, published verdict.Published) (summary.Output, error) {
	judged := summary.Output{Record: r}
	o, known := a.builtin(r.Name)
	if !known || !r.Builtin {
		if r.Expected == "" {
			return judged, nil
		}
		checks, notes, err := compare.Expected(r.Expected, r.Name, r.Table, r.Rough)
		for _, note := range notes {
			a.Logf("%s: %s", r.Expected, tables.Printable(note))
		}
		judged.Findings = verdict.Judge(r.Name, checks, verdict.FalseAlarms)
		return judged, err
	}
	reference, referenceErr := a.referenceChecks(o, r, dir)
	printed, printedErr := o.printedChecks(published, r.Result)
	each := verdict.FalseAlarms / float64(len(a.outputs))
	eachPrinted := verdict.FalseAlarms / float64(len(slices.DeleteFunc(slices.Clone(a.outputs), func(o builtin) bool { return o.Published == "" })))
	judged.Findings = slices.Concat(
		verdict.Judge(r.Name, reference, referenceShare*each),
		verdict.Judge(r.Name, markRough(r, printed), printedShare*eachPrinted),
		verdict.Judge(r.Name, markRough(r, r.Checks), claimsShare*each))
	return judged, errors.Join(referenceErr, printedErr)
}

// markRough marks the checks of a rough run, except those of cells whose trials the experiment file sets.
func markRough(r provenance.Record, checks []verdict.Check) []verdict.Check {
	checks = slices.Clone(checks)
	for i, check := range checks {
		checks[i].Rough = r.Rough
		if r.Table != nil {
			cell, _ := r.Table.Find(check.Row, check.Column)
			checks[i].Rough = r.Rough && !cell.OwnTrials
		}
	}
	return checks
}

// papers sorts the judged outputs of the built-in papers by paper.
func (a *App) papers(outputs []summary.Output) []summary.Paper {
	var papers []summary.Paper
	for i := range a.program.Papers {
		declared := &a.program.Papers[i]
		paper := declared.summary()
		for _, judged := range outputs {
			if o, _ := a.builtin(judged.Name); judged.Builtin && o.paper == declared {
				paper.Outputs = append(paper.Outputs, judged)
			}
		}
		if paper.Outputs != nil {
			papers = append(papers, paper)
		}
	}
	return papers
}
