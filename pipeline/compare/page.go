package compare

import (
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/grid"
	"phaselab/internal/lazy"
	"phaselab/internal/numeral"
)

// A page is a grid whose cells have been read, and are the same number in every row.
type page struct {
	cells  [][]cell
	ruled  []bool
	spans  bool
	titles []string // the lines above the header
}

// mistyped matches text such as O.53, which is no word if it stands among numbers.
var mistyped = lazy.Regexp(`\.\d|\d\.`)

// citations matches the heading of a column in which [3, 7] is no interval, or a cell that shows as much.
var citations = lazy.Regexp(`(?i)^(refs?\.?|references?|sources?|citations?|papers?|\[\d+\])$`)

// runTogether matches text that ends in two numbers, of which one has decimals.
var runTogether = lazy.Regexp(`[ ,;|](-?\d*\.\d+[ ,;|]+-?\d*\.?\d+|-?\d+[ ,;|]+-?\d*\.\d+)[ ,;|]*$`)

func newPage(g grid.Grid) (*page, error) {
	width := g.Width()
	switch {
	case g.Err != nil:
		return nil, g.Err
	case len(g.Rows)*width > grid.MaxCells:
		return nil, fault.Input("%s: %w", g.Place, grid.ErrTooLarge)
	}
	var texts []string
	used := make([]bool, width)
	for _, row := range g.Rows {
		for j, c := range row.Cells {
			texts, used[j] = append(texts, c.Text), used[j] || c.Text != ""
		}
	}
	p, reader, ruled := &page{spans: g.Spans}, numeral.NewReader(texts, !g.Separated), false
	for _, row := range g.Rows {
		ruled = ruled || row.Ruled
		if !slices.ContainsFunc(row.Cells, func(c grid.Cell) bool { return c.Text != "" }) {
			continue
		}
		cells := make([]cell, 0, width)
		for j := range width {
			if used[j] && j < len(row.Cells) {
				cells = append(cells, cell{Cell: row.Cells[j], Number: reader.Read(row.Cells[j].Text)})
			} else if used[j] {
				cells = append(cells, cell{})
			}
		}
		if first := cells[0]; len(cells) > 1 && cells[1].Text == "" && isSection(cells) && runTogether().MatchString(first.Text) {
			return nil, fault.Input("%s: %s looks like a row of numbers, but nothing separates its cells as in the other rows", first.Place, quoted(first.Text))
		}
		p.cells, p.ruled, ruled = append(p.cells, cells), append(p.ruled, ruled), false
	}
	p.dropTitles()
	p.joinSpreadsBelow()
	p.joinSpreadsBeside()
	return p, nil
}

func (p *page) width() int {
	if len(p.cells) == 0 {
		return 0
	}
	return len(p.cells[0])
}

func isNumeric(c cell) bool { return c.IsNumeric() }

// own returns the cells of a row that have text of their own.
func own(row []cell) []cell {
	return slices.DeleteFunc(slices.Clone(row), func(c cell) bool { return c.Text == "" || c.Continued })
}

func (p *page) dropTitles() {
	for len(p.cells) > 1 && p.width() > 1 && isTitle(p.cells[0], p.cells[1]) {
		p.titles = append(p.titles, "the line "+quoted(p.cells[0][0].Text))
		p.cells, p.ruled = p.cells[1:], p.ruled[1:]
	}
}

// isTitle reports whether a row at the top is a lone text, a comment, or a remark such as "Exported, 2 May" over a full header.
func isTitle(row, next []cell) bool {
	filled := len(own(row))
	switch {
	case row[0].Text == "" || row[0].Kind == numeral.Readable || filled == len(row):
		return false
	case filled == 1 || strings.HasPrefix(row[0].Text, "# "):
		return true
	}
	isRemark := filled == 2 && row[1].Text != "" && row[1].Kind != numeral.Readable
	return isRemark && len(own(next)) == len(next) && !slices.ContainsFunc(next, isNumeric)
}

// unfolded returns a page whose rows go on in a second block at the right, as one block. It is nil if the header does not repeat.
func (p *page) unfolded() *page {
	const leastWidth = 2
	width := p.width()
	repeats := func(row []cell, period int) bool {
		return slices.EqualFunc(row[period:], row[:width-period], func(a, b cell) bool { return a.Text == b.Text })
	}
	period := leastWidth
	for period <= width/2 && (width%period != 0 || !repeats(p.cells[0], period)) {
		period++
	}
	if period > width/2 || p.cells[0][0].IsNumeric() {
		return nil
	}
	header := slices.IndexFunc(p.cells, func(row []cell) bool { return !repeats(row, period) })
	if header < 0 {
		return nil
	}
	long := &page{spans: p.spans, titles: p.titles}
	for left := 0; left < width; left += period {
		for i, row := range p.cells {
			block := row[left : left+period]
			if left > 0 && block[0].IsNumeric() && !slices.ContainsFunc(block[1:], isNumeric) {
				return nil // As the name of a row of no numbers, that one would go unchecked.
			}
			if (left == 0 || i >= header) && len(own(block)) > 0 {
				long.cells, long.ruled = append(long.cells, block), append(long.ruled, p.ruled[i])
			}
		}
	}
	return long
}

// take makes a lone spread part of the number that it stands by.
func (c *cell) take(spread *cell) {
	c.Spread, c.Low, c.High = spread.Spread, spread.Low, spread.High
	c.Text += " " + spread.Text
	*spread = cell{}
}

func (c *cell) lacksError() bool { return c.Kind == numeral.Readable && !c.HasError() }

// joinSpreadsBelow reads a row of "(0.13)" under a row of estimates, as in a regression table.
func (p *page) joinSpreadsBelow() {
	kept := min(1, len(p.cells))
	for i := 1; i < len(p.cells); i++ {
		above, row := p.cells[kept-1], p.cells[i]
		joined := false
		if !slices.ContainsFunc(row, func(c cell) bool { return c.Kind == numeral.Readable }) && (row[0].Text == "" || row[0].Text == above[0].Text) {
			for j := range row {
				if row[j].Kind == numeral.LoneSpread && above[j].lacksError() {
					above[j].take(&row[j])
					joined = true
				}
			}
		}
		if !joined || slices.ContainsFunc(row[1:], isNumeric) {
			p.cells[kept], p.ruled[kept] = row, p.ruled[i]
			kept++
		}
	}
	p.cells, p.ruled = p.cells[:kept], p.ruled[:kept]
}

// joinSpreadsBeside reads spreads that have a column to themselves. Under a heading of their own, bracketed numbers are values.
func (p *page) joinSpreadsBeside() {
	for j := 1; j < p.width(); j++ {
		headed := slices.ContainsFunc(p.cells, func(row []cell) bool { return row[j].Kind == numeral.Words && !row[j].Continued })
		cited := slices.ContainsFunc(p.cells, func(row []cell) bool { return citations().MatchString(row[j].Text) })
		mixed := slices.ContainsFunc(p.cells, func(row []cell) bool { return row[j].Kind == numeral.Readable })
		for _, row := range p.cells {
			left, c := &row[j-1], &row[j]
			switch {
			case c.Text == "±" && left.lacksError() && j+1 < len(row) && row[j+1].lacksError():
				c.Spread, c.Text = row[j+1].Figure, "± "+row[j+1].Text
				row[j+1] = cell{}
				left.take(c)
			case c.Kind != numeral.LoneSpread || mixed:
			case cited && c.Low.Whole && c.High.Whole:
				c.Number = numeral.Number{Kind: numeral.Words}
			case left.lacksError() && (!headed || c.Low.Given() || !strings.HasPrefix(c.Text, "(")):
				left.take(c)
			case headed && c.Spread.Given() && !c.Spread.Whole:
				c.Number = numeral.Number{Kind: numeral.Readable, Figure: c.Spread, Suffix: c.Suffix}
			}
		}
	}
}
