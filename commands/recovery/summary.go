package recovery

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"phaselab/commands/recovery/dataset"
	"phaselab/internal/linkage"
	"phaselab/tables"
)

// A Summary is a recovery in brief. Its counts are of rows of Y.
type Summary struct {
	Trusted   bool              `json:"trusted"`
	Reason    string            `json:"reason"`
	Estimator linkage.Estimator `json:"method"`
	Kept      int               `json:"kept"`
	Moved     int               `json:"moved"`
	Unsure    int               `json:"unsure"`
	Confident int               `json:"confident"`
	Suspect   int               `json:"suspect"`
	Ambiguous int               `json:"ambiguous"`
	X         FileSummary       `json:"x"`
	Y         FileSummary       `json:"y"`
}

// A FileSummary says how one file was read. Lines are numbered as in a spreadsheet.
type FileSummary struct {
	File       string      `json:"file"`
	Sheet      string      `json:"sheet,omitempty"`
	Rows       int         `json:"rows"`
	HeaderLine int         `json:"header_line"`
	Skipped    []int       `json:"skipped_lines"`
	Roles      []RoleGroup `json:"roles"`
	SetAside   []Gap       `json:"set_aside"`
	Unmatched  []int       `json:"unmatched_lines"`
	Notes      []string    `json:"notes,omitempty"`
}

// A RoleGroup is the columns that have one role.
type RoleGroup struct {
	Role    dataset.Role `json:"role"`
	Columns []string     `json:"columns"`
	brief   string
}

// A Gap is a row that was set aside.
type Gap struct {
	Line  int    `json:"line"`
	Cause string `json:"cause"`
}

const (
	confident              = 0.99
	collinear dataset.Role = "collinear"
)

// Summary counts what was found.
func (j *Join) Summary() Summary {
	s := Summary{Trusted: j.result.Trusted, Reason: j.result.Reason, Estimator: j.method}
	var spareY []int
	for _, p := range j.pairs {
		s.Kept += count(p.status == kept)
		s.Moved += count(p.status == moved)
		s.Unsure += count(p.status == unsure)
		s.Confident += count(p.confidence >= confident)
		s.Suspect += count(p.suspect)
		s.Ambiguous += count(p.ambiguous)
		if p.x < 0 {
			spareY = append(spareY, p.y)
		}
	}
	s.X, s.Y = j.markedCollinear().summary(j.spare), j.y.summary(spareY)
	return s
}

// markedCollinear returns X with a role of their own for the columns that the fit had no need of.
func (j *Join) markedCollinear() *side {
	x, b := *j.x, j.result.Coefficients
	if j.method != linkage.Alternating || !slices.ContainsFunc(b.Data, func(v float64) bool { return v != 0 }) {
		return j.x
	}
	x.columns = slices.Clone(x.columns)
	i := 0
	for c := range x.columns {
		if x.columns[c].Role != dataset.Used {
			continue
		}
		needed := false
		for k := range b.Cols {
			needed = needed || b.At(i, k) != 0
		}
		if i++; !needed {
			x.columns[c].Role = collinear
		}
	}
	return &x
}

func (s *side) summary(spare []int) FileSummary {
	f := FileSummary{s.Name, s.Tab(), len(s.Rows), s.HeaderLine, append([]int{}, s.Skipped...), s.roles(), []Gap{}, []int{}, s.Notes()}
	for _, row := range spare {
		if cause := s.aside[row]; cause != "" {
			f.SetAside = append(f.SetAside, Gap{s.Rows[row].Line, cause})
		} else {
			f.Unmatched = append(f.Unmatched, s.Rows[row].Line)
		}
	}
	return f
}

// roles groups the columns, with the used ones first.
func (s *side) roles() []RoleGroup {
	var groups []RoleGroup
	for _, c := range slices.Concat(s.used(), s.columns) {
		if !slices.ContainsFunc(groups, func(g RoleGroup) bool { return g.Role == c.Role }) {
			columns := s.withRole(c.Role)
			groups = append(groups, RoleGroup{c.Role, names(columns), dataset.Names(columns)})
		}
	}
	return groups
}

// Text is the summary for people.
func (s Summary) Text() string {
	lines := slices.Concat(s.X.lines("X"), s.Y.lines("Y"), []string{""})
	verdict := "Trusted"
	if !s.Trusted {
		verdict = "NOT TRUSTED"
	}
	lines = append(lines,
		fmt.Sprintf("%s (%s method): %s.", verdict, s.Estimator, strings.TrimSuffix(s.Reason, ".")),
		fmt.Sprintf("Rows of Y: %d kept, %d moved, %d unsure, %d unmatched, %d set aside.", s.Kept, s.Moved, s.Unsure, len(s.Y.Unmatched), len(s.Y.SetAside)),
		fmt.Sprintf("Confidence of %v or more: %d. Suspect where they stood: %d. Ambiguous duplicates: %d.", confident, s.Confident, s.Suspect, s.Ambiguous))
	for i, line := range lines {
		lines[i] = tables.Printable(line)
	}
	return strings.Join(lines, "\n") + "\n"
}

func (f FileSummary) lines(letter string) []string {
	const mostGaps = 5
	title, header := f.File, "no header"
	if f.Sheet != "" {
		title += fmt.Sprintf(", sheet %q", f.Sheet)
	}
	if f.HeaderLine > 0 {
		header = fmt.Sprintf("header on line %d", f.HeaderLine)
	}
	lines := []string{fmt.Sprintf("%s: %s, %d rows, %s", letter, title, f.Rows, header)}
	add := func(label, text string) { lines = append(lines, fmt.Sprintf("  %-12s %s", label+":", text)) }
	for _, group := range f.Roles {
		if group.Role == dataset.Used {
			add(fmt.Sprintf("used (%d)", len(group.Columns)), group.brief)
		} else {
			add(string(group.Role), group.brief)
		}
	}
	for _, note := range f.Notes {
		add("note", note)
	}
	if len(f.Skipped) > 0 {
		add("not data", lineList(f.Skipped))
	}
	for _, gap := range f.SetAside[:min(len(f.SetAside), mostGaps)] {
		add("set aside", fmt.Sprintf("line %d: %s", gap.Line, gap.Cause))
	}
	if more := len(f.SetAside) - mostGaps; more > 0 {
		add("set aside", fmt.Sprintf("%d more, listed in the join", more))
	}
	if len(f.Unmatched) > 0 {
		add("unmatched", lineList(f.Unmatched))
	}
	return lines
}

func lineList(lines []int) string {
	const most = 10
	var parts []string
	for _, line := range lines[:min(len(lines), most)] {
		parts = append(parts, strconv.Itoa(line))
	}
	switch list := strings.Join(parts, ", "); {
	case len(lines) == 1:
		return "line " + list
	case len(lines) > most:
		return fmt.Sprintf("lines %s and %d more", list, len(lines)-most)
	default:
		return "lines " + list
	}
}
