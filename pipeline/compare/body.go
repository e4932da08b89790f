package compare

import (
	"slices"
	"strings"

	"phaselab/internal/numeral"
)

// A body names the rows below a header. A row that comes again in a later band is the same row.
type body struct {
	layout
	numbered bool      // the first column only counts the rows
	titles   []heading // of the stub's columns
	isKey    []bool    // for each of those, whether it has no fewer numbers than words
	// The columns that make a name: as they stand, in the order of their titles, and less the titled keys.
	inFile, byName, unkeyed []int
	firstRow                string

	above   []*cell // the stub of the row before
	section *cell
	hides   bool // the stub has all the numbers of some row, which would then go unchecked

	rows        []heading
	sections    []*cell
	seen        map[string]int // how often each name has come in this band
	places      map[occurrence]int
	withoutKeys map[string]bool
}

type occurrence struct {
	name string
	nth  int
}

func newBody(l layout) *body {
	b := &body{layout: l, above: make([]*cell, l.stub), seen: map[string]int{}, places: map[occurrence]int{}, withoutKeys: map[string]bool{}}
	var first []cell
	balance := make([]int, l.stub)
	for i, row := range l.cells[l.header:] {
		if !l.holdsData(row) {
			continue
		}
		first = append(first, row[0])
		if len(first) == 1 {
			b.firstRow = l.stubText(l.header + i)
		}
		for k := range balance {
			balance[k] += count(row[k].IsNumeric()) - count(row[k].Kind == numeral.Words)
		}
	}
	isNamed := slices.ContainsFunc(l.cells[:l.header], func(row []cell) bool {
		return !slices.Contains([]string{"", "#", "no.", "unnamed: 0"}, strings.ToLower(row[0].Text))
	})
	b.numbered = l.header > 0 && !isNamed && counts(first)
	for k, surplus := range balance {
		var title heading
		for _, row := range l.cells[:l.header] {
			title = title.with(&row[k], true)
		}
		b.titles, b.isKey = append(b.titles, title), append(b.isKey, surplus >= 0)
		if k == 0 && b.numbered && l.stub > 1 {
			continue
		}
		b.inFile = append(b.inFile, k)
		if len(b.inFile) == 1 || surplus < 0 || title.text == "" {
			b.unkeyed = append(b.unkeyed, k)
		}
	}
	b.byName = slices.SortedStableFunc(slices.Values(b.inFile), func(j, k int) int { return strings.Compare(b.titles[j].spelling(), b.titles[k].spelling()) })
	return b
}

// startsBand reports whether a header for more columns starts at row i: the rows above come again after it.
func (b *body) startsBand(i int) bool {
	if b.header == 0 || b.stub == 0 || len(b.rows) == 0 || i+b.header >= len(b.cells) || isSection(b.cells[i]) {
		return false
	}
	sameCorner, hasCorner, wordy := true, false, true
	for k := range b.header {
		data := b.data(b.cells[i+k])
		if len(own(data)) == 0 {
			return false
		}
		sameCorner, hasCorner = sameCorner && b.stubText(i+k) == b.stubText(k), hasCorner || b.stubText(k) != ""
		wordy = wordy && !slices.ContainsFunc(data, isNumeric)
	}
	next := i + b.header
	for next < len(b.cells)-1 && next < i+b.header+mostNumericRows && !b.holdsData(b.cells[next]) {
		next++
	}
	startsAgain := b.firstRow != "" && b.stubText(next) == b.firstRow
	_, isKnown := b.places[occurrence{b.stubText(next), 0}]
	return sameCorner && hasCorner && isKnown || startsAgain && (sameCorner || wordy)
}

// place returns the index of the row at line i. An empty cell to the left of a name repeats the one above it.
func (b *body) place(i int) int {
	stub := b.cells[i][:b.stub]
	for k := range stub {
		if stub[k].Text != "" || len(own(stub[k:])) == 0 {
			b.above[k] = &stub[k]
		}
		b.hides = b.hides || k > 0 && stub[k].IsNumeric() && !stub[k].Continued && !slices.ContainsFunc(b.data(b.cells[i]), isNumeric)
	}
	h := b.heading(b.inFile)
	h.serial = b.numbered && b.stub == 1
	key := occurrence{h.text, b.seen[h.text]}
	b.seen[h.text]++
	if _, known := b.places[key]; known {
		return b.places[key]
	}
	if b.stub > 1 {
		h.sorted = new(b.heading(b.byName))
		b.withoutKeys[b.heading(b.unkeyed).text] = true
	}
	b.places[key] = len(b.rows)
	b.rows, b.sections = append(b.rows, h), append(b.sections, b.section)
	return b.places[key]
}

// heading joins the current row's cells in some columns of the stub.
func (b *body) heading(columns []int) (h heading) {
	for _, k := range columns {
		if c := b.above[k]; c != nil && !c.Continued {
			h = h.with(c, b.isName(c, k))
		}
	}
	return h
}

// describe is called once all rows are placed.
func (b *body) describe() (s stub) {
	for _, k := range b.byName {
		if h := b.titles[k]; h.text != "" {
			s.names = append(s.names, h)
		}
		if !slices.Contains(b.unkeyed, k) {
			s.keys = append(s.keys, b.titles[k])
		}
	}
	s.isNamed, s.needsKeys = len(s.names) == len(b.byName), len(b.withoutKeys) < len(b.rows) && len(s.keys) > 0
	return s
}

// isName reports whether a cell in column k of the stub could not be a number that is mistyped or hidden.
func (b *body) isName(c *cell, k int) bool {
	if k == 0 {
		return hasLetters(c.Text) || isTag(*c)
	}
	return !b.isKey[k] && hasLetters(c.Text) && !strings.Contains(c.Text, `\`)
}

// headings puts a row's section before its name, if the name is not enough.
func (b *body) headings() []heading {
	for i, h := range b.rows {
		if _, repeated := b.places[occurrence{h.text, 1}]; repeated && b.sections[i] != nil {
			section := heading{}.with(b.sections[i], true)
			b.rows[i].sorted = nil
			b.rows[i].text, b.rows[i].words = section.text+", "+h.text, slices.Concat(section.words, h.words)
		}
	}
	return b.rows
}
