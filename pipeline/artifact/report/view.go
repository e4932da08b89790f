package report

import (
	"cmp"
	"slices"

	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// A view is a Page, sorted into the parts that the template prints.
type view struct {
	Page
	Verdicts    []verdict.Verdict
	Kinds       []kind
	Different   []difference
	Known       []difference
	Rough       []Output
	Sections    []section
	Corrections []verdict.Correction
}

// A kind counts cells, points or claims by verdict.
type kind struct {
	Name   string
	Counts []int // in the order of verdict.Verdicts
}

// A difference is a finding to which the summary links.
type difference struct {
	verdict.Finding
	Anchor string
}

// A section is one output.
type section struct {
	Output
	Part     string // the heading of the part that this section opens, if it does
	Anchor   string
	Bands    []band
	Findings []verdict.Finding
	Points   []verdict.Finding
	Tested   []verdict.Finding
}

// A band is as many of a table's columns as are printed side by side.
type band struct {
	Columns []tables.Heading
	Rows    []row
}

type row struct {
	Label        string
	Rule, Judged bool
	Cells        []cell
}

type cell struct {
	Text    string
	Finding *verdict.Finding
}

func (p Page) view() view {
	v := view{Page: p, Verdicts: verdict.Verdicts, Corrections: verdict.Applied(p.Findings)}
	byOutput := map[string][]verdict.Finding{}
	for _, f := range p.Findings {
		byOutput[f.Output] = append(byOutput[f.Output], f)
		switch d := (difference{f, anchor(f.Output)}); f.Verdict {
		case verdict.Different:
			v.Different = append(v.Different, d)
		case verdict.KnownToDiffer:
			v.Known = append(v.Known, d)
		default:
		}
	}
	v.Kinds = countKinds(p.Findings)
	current := otherOutputs // They need no heading unless a paper comes before.
	for _, record := range p.Outputs {
		s := newSection(record, byOutput[record.Name])
		if part := cmp.Or(record.Paper, otherOutputs); part != current {
			s.Part, current = part, part
		}
		v.Sections = append(v.Sections, s)
		if record.Rough {
			v.Rough = append(v.Rough, record)
		}
	}
	return v
}

const otherOutputs = "Other outputs"

// anchor keeps the outputs' names apart from the page's own headings.
func anchor(output string) string { return "output-" + output }

// CorrectionNumber returns a correction's place in the page's list, from 1.
func (v view) CorrectionNumber(c verdict.Correction) int {
	return slices.Index(v.Corrections, c) + 1
}

// Sources names what the findings were compared with.
func (v view) Sources() string {
	switch {
	case !slices.ContainsFunc(v.Findings, func(f verdict.Finding) bool { return f.Expected }):
		return "the paper"
	case !slices.ContainsFunc(v.Findings, func(f verdict.Finding) bool { return !f.Expected }):
		return "the expected number"
	}
	return "the paper or the expected number"
}

func countKinds(findings []verdict.Finding) []kind {
	var cells, points, claims []verdict.Finding
	for _, f := range findings {
		switch {
		case f.Claim != "":
			claims = append(claims, f)
		case f.Point:
			points = append(points, f)
		default:
			cells = append(cells, f)
		}
	}
	var kinds []kind
	add := func(name string, findings []verdict.Finding) {
		if len(findings) == 0 {
			return
		}
		k := kind{Name: name}
		for _, v := range verdict.Verdicts {
			k.Counts = append(k.Counts, verdict.Count(findings, v))
		}
		kinds = append(kinds, k)
	}
	add("Table cells", cells)
	add("Figure points", points)
	add("Claims", claims)
	return kinds
}

func newSection(record Output, findings []verdict.Finding) section {
	s := section{Output: record, Anchor: anchor(record.Name), Findings: findings}
	if record.Table != nil {
		s.Bands = fold(record.Table, verdict.ByCell(findings, record.Name))
	}
	for _, f := range findings {
		switch {
		case f.Claim != "":
			s.Tested = append(s.Tested, f)
		case f.Point:
			s.Points = append(s.Points, f)
		}
	}
	return s
}

func fold(t *tables.Table, judged map[verdict.CellName]verdict.Finding) []band {
	width := t.Fold
	if width <= 0 {
		width = len(t.Columns)
	}
	var bands []band
	for first := 0; first < len(t.Columns); first += width {
		b := band{Columns: t.Columns[first:min(first+width, len(t.Columns))]}
		for _, source := range t.Rows {
			r := row{Label: source.Label, Rule: source.Rule}
			for j, column := range b.Columns {
				c := cell{Text: source.Cells[first+j].Text(source.Decimals)}
				if f, ok := judged[verdict.CellName{Row: source.Name, Column: column.Name}]; ok {
					c.Finding, r.Judged = &f, true
				}
				r.Cells = append(r.Cells, c)
			}
			b.Rows = append(b.Rows, r)
		}
		bands = append(bands, b)
	}
	return bands
}
