package recovery

import (
	"math"
	"slices"
	"strconv"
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

// coefficientsCSV has a line for the intercept and for each column of X, with every digit, for readCoefficients.
func (j *Join) coefficientsCSV() []byte {
	b := j.result.Coefficients
	lines := [][]string{append([]string{termHeader}, names(j.y.used())...)}
	add := func(term string, at func(int) float64) {
		line := []string{term}
		for k := range b.Cols {
			line = append(line, strconv.FormatFloat(at(k)+0, 'g', -1, 64))
		}
		lines = append(lines, line)
	}
	add(interceptName, func(k int) float64 { return j.result.Intercept[k] })
	for i, name := range names(j.x.used()) {
		add(name, func(k int) float64 { return b.At(i, k) })
	}
	return tables.EncodeCSV(lines)
}

// A grid is a matrix as a file gives it. Either list of names may be nil.
type grid struct {
	terms, responses []string
	rows             [][]float64
	intercept        []float64
}

// readCoefficients reads a matrix with a row for each column of X and a column for each of Y.
// Names, where they are the data's, settle the order.
func readCoefficients(path string, x, y *side) (b matrix.Dense, intercept []float64, err error) {
	s, err := sheet.Read(path)
	if err != nil {
		return b, nil, err
	}
	g, err := readGrid(s)
	if err != nil {
		return b, nil, err
	}
	g.dropNumbering(len(x.used()), len(y.used()))
	p, m := len(g.rows), len(g.rows[0])
	x.useConstants(p)
	y.useConstants(m)
	if p != len(x.used()) || m != len(y.used()) {
		return b, nil, fault.Input("%s: the coefficients are %d×%d and must be %d×%d: a row for each used column of %s (%s) and a column for each of %s (%s)",
			path, p, m, len(x.used()), len(y.used()), x.Name, dataset.Names(x.used()), y.Name, dataset.Names(y.used()))
	}
	rowOf, err := order(path, g.terms, x)
	if err != nil {
		return b, nil, err
	}
	columnOf, err := order(path, g.responses, y)
	if err != nil {
		return b, nil, err
	}
	b, intercept = matrix.New(p, m), make([]float64, m)
	for k, column := range columnOf {
		for i, row := range rowOf {
			b.Set(i, k, g.rows[row][column])
		}
		if g.intercept != nil {
			intercept[k] = g.intercept[column]
		}
	}
	return b, intercept, nil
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

// useConstants takes in the constant columns, such as one of ones, if that makes the wanted number.
func (s *side) useConstants(want int) {
	if len(s.withRole(dataset.Used, dataset.Constant)) != want {
		return
	}
	for j, c := range s.columns {
		if c.Role == dataset.Constant {
			s.columns[j].Role = dataset.Used
		}
	}
}

// order returns the place among labels of each used column. Labels that name none of them go by position.
func order(path string, labels []string, s *side) ([]int, error) {
	labels = slices.Clone(labels)
	wanted := names(s.used())
	byName, byPosition := make([]int, len(wanted)), make([]int, len(wanted))
	for i, name := range wanted {
		byPosition[i] = i
		byName[i] = slices.IndexFunc(labels, func(label string) bool {
			return strings.EqualFold(label, name) || strings.EqualFold(label, tables.Inert(name))
		})
		if byName[i] >= 0 {
			labels[byName[i]] = "" // Two columns may share a name.
		}
	}
	switch missing := slices.Index(byName, -1); {
	case missing < 0:
		return byName, nil
	case slices.Max(byName) < 0 || s.HeaderLine == 0:
		return byPosition, nil
	default:
		return nil, fault.Input("%s names some columns of %s, but not %s", path, s.Name, wanted[missing])
	}
}
