package latex

import (
	"slices"
	"strconv"
	"strings"

	"phaselab/internal/grid"
)

// tabulars gives the arguments of each kind of table, as for skip. The last is the specification of its columns.
var tabulars = map[string]string{
	"tabular": "om", "tabular*": "mom", "tabularx": "mom", "tabulary": "mom", "xltabular": "omm", "longtable": "om", "longtable*": "om",
	"supertabular": "m", "xtabular": "m", "tabu": "om", "tblr": "om", "longtblr": "om", "NiceTabular": "om", "deluxetable": "m", "deluxetable*": "m",
}

// rules gives the arguments of the commands that draw a line across a table.
var rules = map[string]string{
	`\hline`: "", `\toprule`: "o", `\midrule`: "o", `\bottomrule`: "o", `\specialrule`: "mmm", `\Xhline`: "m", `\hhline`: "m",
	`\hdashline`: "o", `\tableline`: "", `\colrule`: "", `\botrule`: "", `\thickhline`: "", `\shline`: "",
}

// A body gathers the rows of a table.
type body struct {
	grid.Grid
	row      grid.Row
	cell     []token
	glue     []string // what the specification puts before each column
	spans    []span
	cells    int
	head     int // the rows of a longtable's first head
	lastFoot []grid.Row
}

// A span is a \multirow. A negative count of rows reaches upwards.
type span struct{ row, column, rows int }

func (r *reader) tabular(begin token, name string) grid.Grid {
	r.structured = true
	r.enter(name)
	r.skip(strings.TrimSuffix(tabulars[name], "m"))
	b := &body{glue: r.columns(r.argument())}
	if !r.rows(b, begin) {
		r.fail(begin, `\begin{%s} has no \end, or a brace in it is not closed`, name)
	}
	return b.Grid
}

func (r *reader) bareRows() {
	start := token{file: r.frames[0].file.file, line: 1}
	b := &body{}
	r.enter("table")
	r.rows(b, start)
	if b.Width() > 1 {
		r.keep(start, b.Grid)
	}
}

// keep adds a table that has just been read, and closes its scope.
func (r *reader) keep(begin token, table grid.Grid) {
	r.cells += len(table.Rows) * table.Width()
	if r.cells > maxCells {
		r.fail(begin, "the tables have more than %d cells in all", maxCells)
	}
	r.Tables = append(r.Tables, table)
	r.leaveTabular()
}

func (r *reader) leaveTabular() {
	if n := len(r.scopes); n > 0 {
		r.leave(r.scopes[n-1].name)
	}
}

// rows reads up to the end of a table, and reports whether it has one.
func (r *reader) rows(b *body, begin token) (ended bool) {
	outer := r.table
	b.Place, b.Spans, r.table = begin.place(), true, &b.Grid
	r.expanding++
	if r.expanding > maxDepth {
		r.fail(begin, "tables are nested more than %d deep", maxDepth)
	}
	for depth := 0; !ended; {
		t := r.next()
		if t.text == "" {
			break
		}
		switch t.text {
		case "{":
			depth++
		case "}":
			depth = max(0, depth-1)
		case strayPercent:
			r.spoil(t, `a %% after a number starts a comment, and hides the rest of the row: write \%%`)
		case `\begin`:
			depth += r.nested(b, t)
			continue
		case `\end`:
			if name := r.end(t); name != "" {
				ended, depth = tabulars[name] != "", max(0, depth-1)
				if ended && depth > 0 {
					r.spoil(t, "a brace in the table is not closed")
				}
			}
			continue
		}
		if depth > maxDepth {
			r.fail(t, "braces are nested more than %d deep", maxDepth)
		}
		if depth > 0 || !r.divide(b, t) {
			b.cell = append(b.cell, t)
		}
	}
	if slices.ContainsFunc(b.cell, func(t token) bool { return t.text == "&" || t.text == `\\` }) && b.isUnbalanced() {
		r.spoil(begin, "a brace in the table is not closed")
	}
	r.endRow(b, begin)
	b.finish()
	r.table = outer
	r.expanding--
	return ended
}

func (b *body) isUnbalanced() bool {
	text := spell(b.cell)
	return strings.Count(text, "{") > strings.Count(text, "}")
}

// nested reads the start of an environment in a cell, and returns how much deeper that leads.
// A tabular of one column only breaks lines; a wider one is a table of its own.
func (r *reader) nested(b *body, t token) int {
	name := r.begin(t)
	switch {
	case name == "":
		return 0
	case name == "minipage":
		r.skip("ooom")
		return 1
	case tabulars[name] == "":
		return 1
	}
	inner := r.tabular(t, name)
	if inner.Err != nil && b.Err == nil {
		b.Err = inner.Err
	}
	for _, row := range inner.Rows[:min(len(inner.Rows), mostNestedRows)] {
		for _, cell := range row.Cells {
			t.text = " " + cell.Text + " "
			b.cell = append(b.cell, t)
		}
	}
	if inner.Width() > 1 || len(inner.Rows) > mostNestedRows {
		r.keep(t, inner)
	} else {
		r.leaveTabular()
	}
	return 0
}

const mostNestedRows = 10

// divide acts on a token that ends a cell or a row or draws a rule, and reports whether it is one.
func (r *reader) divide(b *body, t token) bool {
	switch t.text {
	case "&":
		r.endCell(b, t)
	case `\\`, `\tabularnewline`, `\cr`, `\enddata`:
		r.skipOptions(t, "*", "[")
		r.endRow(b, t)
	case `\tablehead`:
		r.putBack(append(r.argument(), token{text: `\cr`, file: t.file, line: t.line})...)
	case `\endfirsthead`, `\endhead`, `\endfoot`, `\endlastfoot`:
		r.endRow(b, t)
		b.endPart(t.text)
	default:
		if !t.isCommand() {
			return false
		}
		arguments, isRule := rules[t.text]
		if arguments == "o" {
			r.skipOptions(t, "[")
		} else {
			r.skip(arguments)
		}
		b.row.Ruled = b.row.Ruled || isRule
		return isRule
	}
	return true
}

// skipOptions consumes a star or a [2pt] after \\ or a rule, but not one that starts the next line.
func (r *reader) skipOptions(end token, options ...string) {
	for _, option := range options {
		t := r.rawNotSpace()
		if t.text != option || t.line != end.line {
			r.putBack(t)
		} else if option == "[" {
			r.until("]")
		}
	}
}

func (r *reader) endCell(b *body, end token) {
	c := converter{stream: streamOf(b.cell), columns: 1}
	cell := grid.Cell{Text: c.text(), Place: end.place()}
	if c.first.file != nil {
		cell.Place = c.first.place()
	} else if len(b.row.Cells) > 0 && end.line < int32(b.row.Cells[0].Line) {
		cell.Place = b.row.Cells[0].Place
	}
	if c.tooDeep {
		r.fail(end, "commands are nested more than %d deep", maxDepth)
	}
	if c.rows != 0 {
		b.spans = append(b.spans, span{len(b.Rows), len(b.row.Cells), c.rows})
	}
	b.cells += c.columns
	if b.cells > grid.MaxCells {
		r.fail(end, "%w", grid.ErrTooLarge)
		return
	}
	for range c.columns {
		b.row.Cells = append(b.row.Cells, cell)
		cell.Continued = true
	}
	b.cell = b.cell[:0]
}

func (r *reader) endRow(b *body, end token) {
	r.endCell(b, end)
	if len(b.row.Cells) > 1 || len(b.row.Cells) == 1 && b.row.Cells[0].Text != "" {
		b.Rows, b.row.Ruled = append(b.Rows, b.row), false
	}
	b.row.Cells = make([]grid.Cell, 0, min(len(b.row.Cells), len(b.glue)))
}

// endPart leaves out what a longtable repeats on every page, and saves its last foot for the end.
func (b *body) endPart(command string) {
	switch {
	case command == `\endfirsthead` || command == `\endhead` && b.head == 0:
		b.head = len(b.Rows)
	case command == `\endlastfoot` || command == `\endfoot` && b.lastFoot == nil:
		b.lastFoot = slices.Clone(b.Rows[b.head:])
	}
	b.Rows, b.row.Ruled = b.Rows[:b.head], true
	b.spans = slices.DeleteFunc(b.spans, func(s span) bool { return s.row >= b.head })
}

func (b *body) finish() {
	b.Rows = append(b.Rows, b.lastFoot...)
	for _, s := range b.spans {
		b.stretch(s)
	}
	for i := range b.Rows {
		b.Rows[i].Cells = glued(b.Rows[i].Cells, b.glue)
	}
}

// stretch copies a \multirow into the empty cells that it covers.
func (b *body) stretch(s span) {
	if s.row >= len(b.Rows) || s.column >= len(b.Rows[s.row].Cells) {
		return
	}
	from, step := b.Rows[s.row].Cells, min(max(s.rows, -1), 1)
	for i := s.row + step; i != s.row+s.rows && 0 <= i && i < len(b.Rows); i += step {
		to := b.Rows[i].Cells
		if s.column >= len(to) || to[s.column].Text != "" || from[s.column].Text == "" {
			return
		}
		to[s.column] = from[s.column]
	}
}

// glued joins the cells that r@{.}l or r@{$\pm$}l sets as one number.
func glued(cells []grid.Cell, glue []string) []grid.Cell {
	joined := cells[:0]
	for j, cell := range cells {
		switch {
		case j == 0 || j >= len(glue) || glue[j] == "":
			joined = append(joined, cell)
		case cell.Text != "" && !cell.Continued:
			joined[len(joined)-1].Text += glue[j] + cell.Text
		}
	}
	return joined
}

// columns returns, for each column of a specification, the decimal mark or ± that is put before it.
func (r *reader) columns(specification []token) (glue []string) {
	const mostColumns = 1000
	s, before := streamOf(specification), ""
	for steps, t := 0, s.raw(); t.text != "" && steps < 10*mostColumns; steps, t = steps+1, s.raw() {
		switch t.text {
		case "@", "!":
			if text := r.plain(r.expanded(s.argument())); text == "." || text == "," || text == "±" {
				before = strings.ReplaceAll(text, "±", " ± ")
			}
		case "*":
			count, _ := strconv.Atoi(spell(s.argument()))
			repeated := s.argument()
			for range min(count, mostColumns/(len(repeated)+1)) {
				s.putBack(repeated...)
			}
		case "{":
			s.until("}")
		case "[":
			s.until("]")
		default:
			if isLetter(t.text[0]) {
				glue, before = append(glue, before), ""
			}
		}
	}
	return glue
}
