package recovery

import (
	"fmt"
	"maps"
	"slices"

	"phaselab/commands/recovery/dataset"
	"phaselab/internal/linkage"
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

	Outliers   int     `json:"outliers"`
	StillWrong float64 `json:"still_wrong_at_most"` // a share of the pairs, at 90% confidence
	// The shares of planted swaps that were put right, that were at least marked unsure, and that were put right between neighbours.
	SwapsFound          float64   `json:"swaps_found"`
	SwapsNoticed        float64   `json:"swaps_noticed"`
	NeighbourSwapsFound float64   `json:"neighbour_swaps_found"`
	Coefficients        string    `json:"coefficients"` // how they were fitted
	Findings            []Finding `json:"findings"`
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
	Gaps       []Gap       `json:"empty_cells"` // the first of each row that takes part
	Notes      []string    `json:"notes,omitempty"`
	ID         string      `json:"id_column,omitempty"`
	OnlyHere   []string    `json:"ids_only_here,omitempty"`
	Repeated   []string    `json:"ids_repeated,omitempty"`
}

// A RoleGroup is the columns that have one role.
type RoleGroup struct {
	Role    dataset.Role `json:"role"`
	Columns []string     `json:"columns"`
	brief   string
}

// A Gap is a cell without a value.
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
	r := j.result
	s := Summary{Trusted: j.trusted(), Reason: j.reason(), Estimator: j.method, StillWrong: r.StillWrong, Coefficients: j.fits.method,
		SwapsFound: r.Power.Found, SwapsNoticed: r.Power.Noticed, NeighbourSwapsFound: r.Power.FoundNeighbours, Findings: append([]Finding{}, j.findings...)}
	var spareY []int
	for _, p := range j.pairs {
		s.Kept += count(p.status == kept)
		s.Moved += count(p.status == moved)
		s.Unsure += count(p.status == unsure)
		s.Confident += count(p.Confidence >= confident)
		s.Suspect += count(p.Suspect)
		s.Outliers += count(p.outlier)
		s.Ambiguous += count(p.ambiguous)
		if p.Partner < 0 {
			spareY = append(spareY, p.y)
		}
	}
	s.X, s.Y = j.markedCollinear().summary(j.spare), j.y.summary(spareY)
	return s
}

// reason says in one clause what was found, or why it is not trusted.
func (j *Join) reason() string {
	switch j.result.Verdict {
	case linkage.NothingToFit:
		return "nothing can be checked: X or Y does not vary, there are too few rows, or no block has rows in both"
	case linkage.Unrelated:
		return "no relation between X and Y holds up on rows left out of the fit: the files are unrelated, or too few rows are still in place to learn from"
	case linkage.OrderOnly:
		return "the files share an order, a cycle or a grouping, but nothing ties one row to another"
	case linkage.MostlyWrong:
		return "X and Y are related, but most rows may be misplaced, and the relation is too weak to put them right"
	}
	misplaced := 0
	for _, p := range j.pairs {
		misplaced += count(p.isMisplaced())
	}
	switch found := j.result.Power.Found; {
	case misplaced > 0 && found < linkage.Shown:
		return fmt.Sprintf("at least %d of %d rows of Y were out of place", misplaced, len(j.pairs))
	case misplaced > 0:
		return fmt.Sprintf("%d of %d rows of Y were out of place", misplaced, len(j.pairs))
	case found < linkage.Shown:
		return fmt.Sprintf("no row is shown to be misplaced, but this is no clean bill: this file would reveal %s of swaps", percent(found))
	}
	return "no row is shown to be misplaced"
}

// markedCollinear returns X with a role of their own for the columns that the fit had no need of.
func (j *Join) markedCollinear() *side {
	x, b := *j.x, j.fits.ours.Coefficients
	x.columns = slices.Clone(x.columns)
	for i, t := range x.terms {
		needed := j.method != linkage.Alternating || j.result.Verdict == linkage.NothingToFit || t.isLevel
		for k := range b.Cols {
			needed = needed || b.At(i+1, k) != 0
		}
		if !needed {
			x.setRole(t.column, collinear)
		}
	}
	return &x
}

func (s *side) summary(spare []int) FileSummary {
	f := FileSummary{File: s.Name, Sheet: s.Tab(), Rows: len(s.Rows), HeaderLine: s.HeaderLine, Skipped: append([]int{}, s.Skipped...),
		Roles: s.roles(), SetAside: []Gap{}, Unmatched: []int{}, Gaps: []Gap{}, Notes: s.Notes(), OnlyHere: s.onlyHere, Repeated: s.repeated}
	if s.id >= 0 {
		f.ID = s.Columns[s.id].Name()
	}
	for _, row := range spare {
		if cause := s.aside[row]; cause != "" {
			f.SetAside = append(f.SetAside, Gap{s.Rows[row].Line, cause})
		} else {
			f.Unmatched = append(f.Unmatched, s.Rows[row].Line)
		}
	}
	for _, row := range slices.Sorted(maps.Keys(s.gaps)) {
		f.Gaps = append(f.Gaps, Gap{s.Rows[row].Line, s.gaps[row]})
	}
	return f
}

// roles groups the columns, with the used ones first.
func (s *side) roles() []RoleGroup {
	var groups []RoleGroup
	for _, c := range slices.Concat(s.withRole(dataset.Used), s.used(), s.columns) {
		if !slices.ContainsFunc(groups, func(g RoleGroup) bool { return g.Role == c.Role }) {
			columns := s.withRole(c.Role)
			groups = append(groups, RoleGroup{c.Role, names(columns), dataset.Names(columns)})
		}
	}
	return groups
}
