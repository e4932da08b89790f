package recovery

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"phaselab/commands/recovery/dataset"
	"phaselab/internal/fault"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/sheet"
	"phaselab/tables"
)

const (
	termHeader    = "term"
	interceptName = "(intercept)"
)

func names(columns []dataset.Column) []string {
	list := make([]string, len(columns))
	for j, c := range columns {
		list[j] = c.Name()
	}
	return list
}

// A grid is a matrix as a file gives it. Either list of names may be nil.
type grid struct {
	terms, responses []string
	rows             [][]float64
	intercept        []float64
}

// readCoefficients reads a matrix with a row for each column of X and a column for each of Y.
// Names, where they are the data's, settle which columns are used.
func readCoefficients(path string, x, y *side) (b matrix.Dense, intercept []float64, err error) {
	s, err := sheet.Read(path)
	if err != nil {
		return b, nil, err
	}
	g, err := readGrid(s)
	if err != nil {
		return b, nil, err
	}
	g.dropNumbering(len(x.withRole(dataset.Used)), len(y.used()))
	p, m := len(g.rows), len(g.rows[0])
	if err := cmp.Or(x.useNamed(path, g.terms, p), y.useNamed(path, g.responses, m)); err != nil {
		return b, nil, err
	}
	if p != len(x.terms) || m != len(y.terms) {
		return b, nil, fault.Input("%s: the coefficients are %d×%d and must be %d×%d: a row for each used column of %s (%s) and a column for each of %s (%s)",
			path, p, m, len(x.terms), len(y.terms), x.Name, dataset.Names(x.used()), y.Name, dataset.Names(y.used()))
	}
	b = matrix.New(p, m)
	for i, row := range g.rows {
		for k, v := range row {
			b.Set(i, k, v)
		}
	}
	return b, g.intercept, nil
}

func readGrid(s *sheet.Sheet) (g grid, err error) {
	isWord := func(cell string) bool {
		return !sheet.IsMissing(cell) && !strings.ContainsAny(cell[:1], "0123456789+-.,") && !strings.HasPrefix(cell, "−")
	}
	var header []string
	for _, row := range s.Rows {
		var cells []string
		for j := range row.Cells {
			cells = append(cells, row.Cell(j))
		}
		for cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		cells = cells[slices.IndexFunc(cells, func(cell string) bool { return cell != "" }):]
		first, started := cells[0], g.rows != nil || g.intercept != nil
		if !started && (strings.EqualFold(first, termHeader) || isWord(cells[len(cells)-1]) && isWord(cells[len(cells)/2])) {
			header = cells
			continue
		}
		if isWord(first) && len(cells) == 1 {
			continue // a note
		}
		labelled := isWord(first) || len(header) > 0 && strings.EqualFold(header[0], termHeader)
		if labelled {
			cells = cells[1:]
		}
		values := make([]float64, len(cells))
		for k, cell := range cells {
			if values[k], err = s.Number(cell); err != nil {
				return g, fault.Input("%s:%d: %w", s.Name, row.Line, err)
			}
			if math.IsNaN(values[k]) || math.IsInf(values[k], 0) {
				return g, fault.Input("%s:%d: %q is not a finite number", s.Name, row.Line, cell)
			}
		}
		if len(g.rows) == 1 && g.terms == nil && len(values) == len(g.rows[0])+count(!labelled) && isNumbering(g.rows[0]) {
			g.rows = nil // numbers as a header, with no cell above the rows' names
		}
		if width := g.width(); width > 0 && len(values) != width {
			return g, fault.Input("%s:%d: %d coefficients where the lines above have %d", s.Name, row.Line, len(values), width)
		}
		if strings.EqualFold(strings.Trim(first, "()"), "intercept") {
			g.intercept = values
			continue
		}
		if g.rows = append(g.rows, values); labelled {
			g.terms = append(g.terms, first)
		}
	}
	if g.rows == nil {
		return g, fault.Input("%s: no coefficients", s.Name)
	}
	if len(header) >= g.width() {
		g.responses = header[len(header)-g.width():]
	}
	return g, nil
}

func (g grid) width() int {
	if len(g.rows) > 0 {
		return len(g.rows[0])
	}
	return len(g.intercept)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func isNumbering(values []float64) bool {
	for i, v := range values {
		if v != values[0]+float64(i) || values[0] != 0 && values[0] != 1 {
			return false
		}
	}
	return true
}

// dropNumbering removes a first row or column that counts 0, 1, 2, … and makes the matrix too large for p×m.
func (g *grid) dropNumbering(p, m int) {
	if len(g.rows) == p+1 && p > 0 && g.terms == nil && isNumbering(g.rows[0]) {
		g.rows = g.rows[1:]
	}
	first := make([]float64, len(g.rows))
	for i, row := range g.rows {
		first[i] = row[0]
	}
	if len(g.rows) == p && g.width() == m+1 && g.terms == nil && isNumbering(first) {
		for i := range g.rows {
			g.rows[i] = g.rows[i][1:]
		}
		g.responses = g.responses[min(1, len(g.responses)):]
	}
}

// useNamed makes the terms those that the labels name, in that order. If the labels name none, the terms are
// the used columns of numbers, with the constant ones, such as one of ones, if that makes the wanted count.
func (s *side) useNamed(path string, labels []string, want int) error {
	var available []term
	for _, c := range s.columns {
		if c.Index == s.block && c.Values == nil && len(s.levels(c)) <= mostLevels {
			c.Role = dataset.Category // the coefficients may come from a run without blocks
		}
		if c.Index != s.id && c.Role != dataset.NotChosen && (c.Values != nil || c.Role == dataset.Category) {
			available = append(available, s.termsOf([]dataset.Column{c})...)
		}
	}
	var unknown []string
	for _, label := range labels {
		k := slices.IndexFunc(available, func(t term) bool {
			return strings.EqualFold(label, t.name) || strings.EqualFold(label, tables.Inert(t.name))
		})
		if k < 0 {
			unknown = append(unknown, label)
			continue
		}
		s.terms = append(s.terms, available[k])
		available = slices.Delete(available, k, k+1) // Two columns may share a name.
	}
	switch constants := s.withRole(dataset.Used, dataset.Constant); {
	case s.terms != nil && unknown == nil:
	case s.terms != nil && s.HeaderLine > 0:
		return fault.Input("%s names %q, which is not among the columns and levels that %s can use", path, unknown[0], s.Name)
	case len(constants) == want:
		s.terms = s.termsOf(constants)
	default:
		s.terms = s.termsOf(s.withRole(dataset.Used))
	}
	for k, c := range s.columns {
		switch named := slices.ContainsFunc(s.terms, func(t term) bool { return t.column == c.Index }); {
		case named && c.Role != dataset.Category && c.Role != dataset.Block:
			s.columns[k].Role = dataset.Used
		case !named && (c.Role == dataset.Used || c.Role == dataset.Category):
			s.columns[k].Role = dataset.NotChosen
		}
	}
	return nil
}
