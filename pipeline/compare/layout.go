package compare

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"phaselab/internal/grid"
	"phaselab/internal/numeral"
)

// Headings may be numbers, so a page does not say where its data start. Each layout that it may have is
// tried against the other table, and the one whose headings fit best is taken. Values play no part in that.

// A reading gives a table, which is built when it is first wanted.
type reading func() *table

// A layout says how many rows at the top, and columns at the left, hold headings.
type layout struct {
	*page
	header, stub int
}

// The most columns of headings, rows of them, and rows of numbers among those.
const (
	mostHeaderRows  = 10
	mostStub        = 5
	mostNumericRows = 2
)

// readings returns the ways to read a page. Those that take more of it as data come first.
func (p *page) readings() (all []reading) {
	first := slices.IndexFunc(p.cells, p.holdsData)
	if first < 0 {
		return nil
	}
	leastStub := 1
	if p.width() == 1 || !slices.ContainsFunc(p.cells[first:], func(row []cell) bool { return row[0].Kind == numeral.Words }) {
		leastStub = 0
	}
	widestStub := min(1, p.width()-1)
	for widestStub < min(mostStub, p.width()-1) && !p.isMeasured(widestStub) {
		widestStub++
	}
	for _, header := range p.headers(first) {
		for _, stub := range []int{1, 0, 2, 3, 4, mostStub} {
			if leastStub <= stub && stub <= widestStub {
				all = append(all, sync.OnceValue(layout{p, header, stub}.table))
			}
		}
	}
	return all
}

// isMeasured reports whether most numbers in a column have spreads or many digits, and so do not name rows.
func (p *page) isMeasured(column int) bool {
	const many = 100 // units of the last digit
	balance := 0
	for _, row := range p.cells {
		if c := row[column]; c.Kind == numeral.Readable {
			isLong := !c.Whole && math.Abs(c.Value) > many*c.Unit && !strings.HasSuffix(c.Text, "0")
			isMeasured := c.HasError() || isLong
			balance += count(isMeasured) - count(!isMeasured)
		}
	}
	return balance > 0
}

// headers returns the counts of rows that the header may have, given the first row with numbers.
// It goes on into rows of numbers only while it looks unfinished.
func (p *page) headers(first int) (counts []int) {
	for header := 1; header < min(first, mostHeaderRows); header++ {
		if p.endsHeader(header) {
			counts = append(counts, header)
			break
		}
	}
	counts = append(counts, first)
	for header := first + 1; header <= first+mostNumericRows && header < len(p.cells) && (header == 1 || !p.endsHeader(header-1)); header++ {
		counts = append(counts, header)
	}
	return counts
}

// endsHeader reports whether the rows above row i tell all columns apart, and row i has a name of its own.
func (p *page) endsHeader(i int) bool {
	if name := p.cells[i][0].Text; name == "" || name == p.cells[i-1][0].Text {
		return false
	}
	seen := map[string]bool{"": true}
	for j := min(1, p.width()-1); j < p.width(); j++ {
		var above strings.Builder
		for _, row := range p.cells[:i] {
			above.WriteString(row[j].Text)
		}
		text := above.String()
		if seen[text] && p.cells[i][j].Text != "" {
			return false
		}
		seen[text] = true
	}
	return true
}

// holdsData reports whether a row has numbers that are not just those of models, as in (1), (2).
func (p *page) holdsData(row []cell) bool {
	return !isSection(row) && slices.ContainsFunc(row[min(1, len(row)-1):], func(c cell) bool { return c.IsNumeric() && !isTag(c) })
}

func isTag(c cell) bool { return c.Kind == numeral.LoneSpread && c.Spread.Whole && c.Text[0] == '(' }

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// isSection reports whether a row is one piece of text that heads the rows below, or is a note.
func isSection(row []cell) bool {
	first := slices.IndexFunc(row, func(c cell) bool { return c.Text != "" })
	if first < 0 || len(row) == 1 || row[first].Kind == numeral.Readable {
		return false
	}
	if slices.ContainsFunc(row[first+1:], func(c cell) bool { return c.Text != "" && !c.Continued }) {
		return strings.Contains(row[0].Text, ":") && grid.StartsNote(row[0].Text) && len(own(row)) == 2 && own(row)[1].Kind != numeral.Readable
	}
	stretched := first+1 < len(row) && row[first+1].Continued
	return first == 0 || stretched && hasLetters(row[first].Text)
}

// data returns a row's cells beyond the stub, where a heading that stretches out of the stub is not one of them.
func (l layout) data(row []cell) []cell {
	data := row[l.stub:]
	if data[0].Continued {
		data = slices.Clone(data)
		for j := 0; j < len(data) && data[j].Continued && data[j].Kind != numeral.Readable; j++ {
			data[j] = cell{}
		}
	}
	return data
}

func (l layout) stubText(i int) string {
	var texts []string
	for _, c := range own(l.cells[i][:l.stub]) {
		texts = append(texts, c.Text)
	}
	return strings.Join(texts, ", ")
}

// headsNoColumn reports whether row i is the first section, or only names the columns of the stub.
func (l layout) headsNoColumn(i int) bool {
	return len(own(l.data(l.cells[i]))) == 0 || i > 0 && l.ruled[i] && isSection(l.cells[i])
}

func (l layout) table() *table {
	t := &table{ignored: slices.Clone(l.titles)}
	for l.header > 0 && l.headsNoColumn(l.header-1) {
		l.header--
	}
	for i := range l.header {
		if text := l.stubText(i); text != "" {
			t.corner = text
		}
	}
	t.columns = l.columnHeadings(0)
	body := newBody(l)
	for i, band := l.header, 0; i < len(l.cells); i++ {
		switch row := l.cells[i]; {
		case body.startsBand(i):
			band, t.columns = len(t.columns), append(t.columns, l.columnHeadings(i)...)
			clear(body.seen)
			i += l.header - 1
		case isSection(row):
			body.section = &own(row)[0]
			t.ignored = append(t.ignored, "the line "+quoted(body.section.Text))
		default:
			r, data := body.place(i), l.data(row)
			for j := range data {
				if data[j].Kind != numeral.Nothing {
					t.entries = append(t.entries, entry{position{r, band + j}, &data[j]})
				}
			}
		}
	}
	t.rows, t.stub = body.headings(), body.describe()
	numbered := countNumbered(t.columns)
	t.dropWordy()
	t.hides = body.hides || l.cornerHasNumbers() || countNumbered(t.columns) < numbered && !l.isSurelyHeader()
	return t
}

// cornerHasNumbers reports whether a number stands over the stub, anywhere but in the first cell.
func (l layout) cornerHasNumbers() bool {
	for i, row := range l.cells[:l.header] {
		for k, c := range row[:l.stub] {
			if i+k > 0 && !c.Continued && c.IsNumeric() && (c.Kind == numeral.Readable || !hasLetters(c.Text)) {
				return true
			}
		}
	}
	return false
}

// countNumbered counts the headings that could as well be data.
func countNumbered(headings []heading) (n int) {
	for _, h := range headings {
		n += count(len(h.numbers) > 0)
	}
	return n
}

// isSurelyHeader reports whether the header has a rule under it, or is one row that does not start with a number.
func (l layout) isSurelyHeader() bool {
	return l.ruled[l.header] || l.header == 1 && !l.cells[0][0].IsNumeric()
}

// columnHeadings reads the header that starts at a row.
func (l layout) columnHeadings(top int) []heading {
	headings := make([]heading, l.width()-l.stub)
	rows := l.cells[top : top+l.header]
	ruledOff := top+l.header < len(l.cells) && l.ruled[top+l.header]
	for i, row := range rows {
		data := l.data(row)
		group := &cell{} // Where cells cannot stretch, a heading in an upper row stands over the first of its columns.
		for j := range data {
			c := &data[j]
			if c.Text == "" && !l.spans && i < len(rows)-1 && l.data(rows[len(rows)-1])[j].Text != "" {
				c = group
			}
			group = c
			if i > 0 && c.Text == l.data(rows[i-1])[j].Text {
				continue
			}
			isName := hasLetters(c.Text) && (ruledOff || i == 0 && !strings.Contains(c.Text, `\`))
			headings[j] = headings[j].with(c, isName || isTag(*c))
		}
	}
	if l.header == 1 && l.stub > 0 && l.stubText(top) == "" && counts(l.data(rows[0])) {
		for j := range headings {
			headings[j].serial = true
		}
	}
	return headings
}

// counts reports whether cells run 0, 1, 2 or 1, 2, 3.
func counts(cells []cell) bool {
	for i, c := range cells {
		if !c.lacksError() || !c.Whole || c.Value != cells[0].Value+float64(i) {
			return false
		}
	}
	return len(cells) > 0 && (cells[0].Value == 0 || cells[0].Value == 1)
}
