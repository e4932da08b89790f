package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"phaselab/pipeline/artifact/summary"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// A view is a Page, sorted into the parts that the template prints.
type view struct {
	Page
	Findings    []verdict.Finding
	Expected    []verdict.Finding
	Different   []summary.Note
	Rough       []string
	Parts       []part
	Corrections []verdict.Correction
}

// A part is the outputs of one paper, or the user's own.
type part struct {
	Title, About string
	Sections     []section
}

// A section is one output.
type section struct {
	summary.Output
	PNG       []byte
	Bands     []band
	Claims    []verdict.Finding
	Wholes    []verdict.Finding // rows and curves
	Equations []summary.Equation
}

// A band is as many of a table's columns as are printed side by side.
type band struct {
	Columns []tables.Heading
	Rows    []row
}

type row struct {
	Label string
	Side  string // what the row was compared with, if anything
	// Alike is one of the row's findings if all have the same marks, which then stand once.
	Alike *verdict.Finding
	Rule  bool
	Cells []cell
}

type cell struct {
	Text    string
	Finding *verdict.Finding
}

func (p Page) view() view {
	v := view{Page: p, Findings: summary.FindingsOf(p.Outputs)}
	v.Expected = verdict.Select(v.Findings, func(f verdict.Finding) bool { return f.Expected })
	v.Different, v.Corrections = summary.Differences(v.Findings), verdict.Applied(v.Findings)
	var own summary.Paper
	for _, o := range p.Outputs {
		if o.Rough {
			v.Rough = append(v.Rough, o.Name)
		}
		if !o.Builtin {
			own.Outputs = append(own.Outputs, o)
		}
	}
	if len(p.Papers) > 0 {
		own.Title = "Other outputs"
	}
	for _, paper := range append(slices.Clip(p.Papers), own) {
		next := part{Title: paper.Title, About: paper.About}
		for _, o := range paper.Outputs {
			next.Sections = append(next.Sections, newSection(o, p.PNGs[o.Name], paper.Equations))
		}
		if next.Sections != nil {
			v.Parts = append(v.Parts, next)
		}
	}
	return v
}

// CorrectionNumber returns a correction's place in the page's list, from 1.
func (v view) CorrectionNumber(c verdict.Correction) int { return slices.Index(v.Corrections, c) + 1 }

func newSection(o summary.Output, png []byte, equations []summary.Equation) section {
	s := section{Output: o, PNG: png}
	words := append([]string{o.Title, o.Caption}, o.Notes...)
	if o.Table != nil {
		s.Bands = fold(o.Table, verdict.ByCell(o.Findings))
		for _, row := range o.Table.Rows {
			words = append(words, row.Label)
		}
	}
	for _, f := range o.Findings {
		words = append(words, f.Theirs, summary.Grounds(f))
		if f.Whose.IsClaim() {
			s.Claims = append(s.Claims, f)
		} else if f.Column == "" && f.Whose != verdict.Reference {
			s.Wholes = append(s.Wholes, f)
		}
	}
	s.Equations = cited(equations, strings.Join(words, " "))
	return s
}

var abbreviated = regexp.MustCompile(`\bProp\. `)

// cited returns the equations that a text names, and those that these name in turn.
func cited(equations []summary.Equation, text string) []summary.Equation {
	text = abbreviated.ReplaceAllString(text, "Proposition ") + " "
	found := slices.DeleteFunc(slices.Clone(equations), func(e summary.Equation) bool { return !names(text, e.Name) })
	for _, e := range found {
		text += e.Meaning + " "
	}
	return slices.DeleteFunc(slices.Clone(equations), func(e summary.Equation) bool { return !names(text, e.Name) })
}

// names reports whether a text that ends in a space holds the name, and not just as the start of a longer number.
func names(text, name string) bool {
	return slices.ContainsFunc(strings.Split(text, name)[1:], func(after string) bool { return after == "" || after[0] < '0' || after[0] > '9' })
}

func alike(cells []cell) *verdict.Finding {
	first := cells[0].Finding
	for _, c := range cells {
		if c.Finding == nil || len(cells) == 1 || c.Finding.Verdict != first.Verdict || !slices.Equal(c.Finding.Corrections, first.Corrections) {
			return nil
		}
	}
	return first
}

func fold(t *tables.Table, judged map[verdict.CellName]verdict.Finding) []band {
	width := cmp.Or(t.Fold, len(t.Columns))
	var bands []band
	for first := 0; first < len(t.Columns); first += width {
		b := band{Columns: t.Columns[first:min(first+width, len(t.Columns))]}
		for _, source := range t.Rows {
			r := row{Label: source.Label, Rule: source.Rule}
			for j, column := range b.Columns {
				c := cell{Text: source.Cells[first+j].Text(source.Decimals)}
				if f, ok := judged[verdict.CellName{Row: source.Name, Column: column.Name}]; ok {
					c.Finding, r.Side = &f, f.Side()
				}
				r.Cells = append(r.Cells, c)
			}
			r.Alike = alike(r.Cells)
			b.Rows = append(b.Rows, r)
		}
		bands = append(bands, b)
	}
	return bands
}
