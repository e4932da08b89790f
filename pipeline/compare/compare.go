// Package compare holds a rerun to a published table, whatever files the two are in.
//
// A file's grid is read in each layout that it may have (page.go, layout.go, body.go, listed.go). Headings choose among
// those and pair the cells (match.go, pairing.go). Package verdict judges each pair by a [Rule], and
// explain.go looks for the slips behind the differences. Every published number gets a verdict.
package compare

import (
	"slices"

	"phaselab/internal/grid"
	"phaselab/internal/numeral"
	"phaselab/internal/tablefile"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// A Result is the verdict on each number of a published table.
type Result struct {
	Agree     bool   `json:"agree"`
	Published Source `json:"published"`
	Rerun     Source `json:"rerun"`
	Rule      string `json:"rule"`
	// Notes say what was assumed in reading and pairing, and Ignored lists what has no numbers.
	Notes        []string  `json:"notes"`
	Ignored      []string  `json:"ignored"`
	Cells        []Outcome `json:"cells"`
	Explanations []string  `json:"explanations"`

	table *table
	noisy bool // a cell with a spread fails, and was held to its digits
}

// An Outcome is the verdict on one published cell.
type Outcome struct {
	Row    string `json:"row"`
	Column string `json:"column"`
	grid.Place
	Published string        `json:"published"`
	Rerun     string        `json:"rerun,omitempty"`
	RerunAt   *grid.Place   `json:"rerun_at,omitempty"`
	Status    Status        `json:"status"`
	Z         tables.Number `json:"z"`
	Reason    string        `json:"reason,omitempty"`

	at position
}

// A Status says how a cell came out. All but Agrees fail.
type Status string

// The statuses.
const (
	Agrees     Status = "agrees"
	Differs    Status = "differs"
	Unpaired   Status = "no counterpart"
	Unreadable Status = "unreadable"
)

// Files compares two files. Where one has several tables, want may give a label or a number.
func Files(rerunFile, publishedFile tablefile.File, want string, rule Rule) (*Result, error) {
	ours, err := candidates(rerunFile, side{})
	if err != nil {
		return nil, err
	}
	theirs, err := candidates(publishedFile, side{isPublished: true, spread: rule.Spread})
	if err != nil {
		return nil, err
	}
	if want != "" {
		if theirs, ours, err = narrow(theirs, ours, want); err != nil {
			return nil, err
		}
	}
	c, err := choose(theirs, ours)
	if err != nil {
		return nil, err
	}
	t := newTrial(c, rule)
	r := &Result{Published: c.published.Source, Rerun: c.rerun.Source, Rule: rule.sentence(), table: t.published}
	r.Notes = append([]string{}, slices.Concat(publishedFile.Notes, rerunFile.Notes, t.notes())...)
	r.Ignored = append([]string{}, t.ignored...)
	failed := r.judge(t)
	r.Agree, r.Explanations = len(failed) == 0, append([]string{}, t.explain(failed)...)
	return r, nil
}

// narrow applies --table to the published file or, if that has only one table, to the rerun's.
// Where both have several, a label that both have chooses in both.
func narrow(theirs, ours []candidate, want string) (published, rerun []candidate, err error) {
	if len(theirs) == 1 && len(ours) > 1 {
		rerun, published, err = narrow(ours, theirs, want)
		return published, rerun, err
	}
	switch published = wanted(theirs, want); {
	case len(published) == 0:
		return nil, nil, choiceError(theirs, "no table has the label or number %s", quoted(want))
	case len(published) > 1:
		return nil, nil, choiceError(published, "%d tables have the label %s, so a number is needed", len(published), quoted(want))
	}
	for _, label := range published[0].Labels {
		if same := wanted(ours, label); len(same) == 1 {
			return published, same, nil
		}
	}
	return published, ours, nil
}

func (r *Result) judge(t *trial) (failed map[position]bool) {
	checks := make([]verdict.Check, len(t.numbers))
	for i, e := range t.numbers {
		checks[i] = t.check(e)
	}
	failed = map[position]bool{}
	for i, f := range verdict.Judge("", checks, verdict.FalseAlarms) {
		e, ours := t.numbers[i], t.counterpart(t.numbers[i].position)
		o := Outcome{Row: f.Row, Column: f.Column, Place: e.Place, Published: f.Theirs, Rerun: checks[i].Evidence, Z: f.Z, Reason: checks[i].Detail, at: e.position}
		if ours != nil {
			o.RerunAt = &ours.Place
		}
		switch {
		case f.Verdict == verdict.Reproduced:
			o.Status = Agrees
		case len(f.Outcomes) > 0:
			o.Status, o.Reason = Differs, t.reason(e, f)
			r.noisy = r.noisy || t.Rule == Rule{} && (e.HasError() || e.std.Given() || e.se.Given()) && f.Failed()[0].At == valuePart
		case e.Kind != numeral.Readable:
			o.Status = Unreadable
		default:
			o.Status = Unpaired
		}
		r.Cells = append(r.Cells, o)
		if o.Status != Agrees {
			failed[e.position] = true
		}
	}
	return failed
}
