package artifact

import (
	"fmt"
	"slices"
	"strings"

	"phaselab/pipeline/artifact/summary"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// printOutput shows an output's table, with the other side's numbers under ours, and its curves and claims.
// With details, it also shows how each number was judged.
func (a *App) printOutput(o summary.Output, details bool) {
	a.Printf("%s: %s (%s)\n", o.Name, tables.Printable(o.Title), o.Settings())
	if o.Table != nil {
		a.printTable(o.Table, o.Findings)
	}
	if details {
		a.printNumbers(o)
	}
	for _, f := range o.Findings {
		switch {
		case f.Whose.IsClaim():
			a.Prose(2, "%s %s: %s", f.Verdict.Mark(), summary.Heading(f), f.Theirs)
			a.Prose(6, "%s", summary.Grounds(f))
		case f.Column == "" && f.Whose != verdict.Reference && (details || f.Verdict == verdict.Different):
			a.Prose(2, "%s %s: %s", f.Verdict.Mark(), f.Place, f.Ours)
		}
	}
	if details {
		for _, sentence := range o.Overall() {
			a.Prose(2, "%s", sentence)
		}
	}
	a.Printf("\n")
}

func (a *App) printTable(t *tables.Table, findings []verdict.Finding) {
	judged := verdict.ByCell(findings)
	var notes footnotes
	heading, side := []string{t.Corner}, ""
	for _, column := range t.Columns {
		heading = append(heading, column.Label)
	}
	lines := [][]string{heading}
	for _, row := range t.Rows {
		ours, theirs, marks := []string{row.Label}, []string{""}, []string{""}
		for j, column := range t.Columns {
			f, found := judged[verdict.CellName{Row: row.Name, Column: column.Name}]
			if found {
				side, theirs[0] = f.Side(), "  "+f.Side()
			}
			ours, theirs, marks = append(ours, row.Cells[j].Text(row.Decimals)), append(theirs, f.Theirs), append(marks, notes.marks(f))
		}
		lines = append(lines, ours)
		if theirs[0] != "" {
			lines = append(lines, withMarks(theirs, marks))
		}
	}
	a.Printf("%s", tables.InBands(lines, t.Fold, a.Width()))
	legend := t.SpreadNote()
	if side != "" {
		legend = fmt.Sprintf("Under each row of the rerun are the %s numbers. %s", side, legend)
	}
	for _, note := range slices.Concat([]string{legend}, t.CellNotes(), notes.texts()) {
		if note != "" {
			a.Prose(2, "%s", note)
		}
	}
}

// withMarks puts each mark after its cell, or once after the heading if the whole line has the same.
func withMarks(line, marks []string) []string {
	if len(marks) > 2 && len(slices.Compact(slices.Clone(marks[1:]))) == 1 {
		marks = marks[1:2]
	}
	for i, mark := range marks {
		if mark != "" {
			line[i] += " " + mark
		}
	}
	return line
}

// footnotes gathers what the marks of one table stand for.
type footnotes struct {
	corrections []verdict.Correction
	verdicts    []verdict.Verdict
}

// marks returns what follows a judged number: nothing if it simply agrees, and else a letter for each correction, or a sign.
func (n *footnotes) marks(f verdict.Finding) string {
	var marks []string
	if f.Verdict == verdict.KnownToDiffer || f.Verdict == verdict.Different {
		marks = append(marks, f.Verdict.Mark())
		if !slices.Contains(n.verdicts, f.Verdict) {
			n.verdicts = append(n.verdicts, f.Verdict)
		}
	}
	for _, c := range f.Corrections {
		if !slices.Contains(n.corrections, c) {
			n.corrections = append(n.corrections, c)
		}
		marks = append(marks, footnoteMark(slices.Index(n.corrections, c)))
	}
	return strings.Join(marks, "")
}

func footnoteMark(index int) string { return fmt.Sprintf("[%c]", 'a'+index) }

func (n *footnotes) texts() (texts []string) {
	for _, v := range n.verdicts {
		texts = append(texts, fmt.Sprintf("%s marks a number that %s.", v.Mark(), verdict.Finding{Verdict: v}.Phrase()))
	}
	for i, c := range n.corrections {
		texts = append(texts, footnoteMark(i)+" "+c.Text)
	}
	return texts
}

// printNumbers lists every cell and point that was compared with a number of the other side.
func (a *App) printNumbers(o summary.Output) {
	numbers := o.Numbers()
	if len(numbers) == 0 {
		return
	}
	lines := [][]string{{"", "rerun", numbers[0].Side(), "z", ""}}
	for _, f := range numbers {
		z := ""
		if f.Z.Given() {
			z = fmt.Sprintf("%+.1f", f.Z)
		}
		lines = append(lines, []string{f.String(), f.Ours, f.Theirs, z, strings.TrimSuffix(f.Phrase()+"; "+f.Detail, "; ")})
	}
	a.Printf("\n%s", tables.Align(lines))
	a.Prose(2, "z is the gap in standard errors, beyond any rounding.")
}
