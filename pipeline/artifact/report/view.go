package report

import (
	"cmp"
	"slices"

	"phaselab/internal/provenance"
	"phaselab/internal/verdict"
	"phaselab/stages"
	"phaselab/tables"
)

// A view is a Page, sorted into the parts that the template prints.
type view struct {
	Page
	Verdicts    []verdict.Verdict
	Kinds       []kind
	Different   []difference
	Known       []difference
	Rough       []provenance.Record
	Sections    []section
	Corrections []stages.Correction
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
	provenance.Record
	Part     string // the heading of the part that this section opens, if it does
	Anchor   string
	PNG      []byte
	Bands    []band
	Findings []verdict.Finding
	Points   []verdict.Finding
	Tested   []claim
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

type claim struct {
	stages.Claim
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
	for _, record := range p.Records {
		s := newSection(record, byOutput[record.Name], p.PNGs[record.Name])
		if part := partOf(record); part != current {
			s.Part, current = part, part
		}
		v.Sections = append(v.Sections, s)
		if record.Rough {
			v.Rough = append(v.Rough, record)
		}
	}
	return v
}

const (
	otherOutputs = "Other outputs"
	firstPaper   = "“The Phase Transition Phenomenon of Shuffled Regression” (arXiv 2310.20438)"
)

// parts names the paper behind each target, as both papers have a Figure 2 and a Theorem 3.
var parts = map[string]string{
	"tables":  "Tables and figures of " + firstPaper,
	"figures": "Tables and figures of " + firstPaper,
	"checks":  "Our tests of the theory in " + firstPaper,
	"descent": "“Exact expressions for double descent and implicit regularization via surrogate random design” (arXiv 1912.04533)",
}

func partOf(r provenance.Record) string {
	if i := stages.Position(r.Name); r.Builtin && i < len(stages.Builtins) {
		return cmp.Or(parts[stages.Builtins[i].Target], otherOutputs)
	}
	return otherOutputs
}

// anchor keeps the outputs' names apart from the page's own headings.
func anchor(output string) string { return "output-" + output }

// CorrectionNumber returns a correction's place in the page's list, from 1.
func (v view) CorrectionNumber(c stages.Correction) int {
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

func newSection(record provenance.Record, findings []verdict.Finding, png []byte) section {
	s := section{Record: record, Anchor: anchor(record.Name), PNG: png, Findings: findings}
	if record.Table != nil {
		s.Bands = fold(record.Table, verdict.ByCell(findings, record.Name))
	}
	claims := map[string]*verdict.Finding{}
	for i, f := range findings {
		switch {
		case f.Claim != "":
			claims[f.Claim] = &findings[i]
		case f.Point:
			s.Points = append(s.Points, f)
		}
	}
	for _, c := range record.Claims {
		s.Tested = append(s.Tested, claim{c, claims[c.Name]})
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
