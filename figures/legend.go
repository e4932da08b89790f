package figures

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	sampleWidth vg.Length = 23
	sampleGap   vg.Length = 3.5
	entryGap    vg.Length = 11
)

// An entry names a mark, or the series that share a name and a style.
type entry struct {
	name  string
	style int
	mark  bool
	pen   pen
	kinds []Kind
	text  block
}

func (e entry) width() vg.Length { return e.sampleWidth() + sampleGap + e.text.width }

func (e entry) sampleWidth() vg.Length {
	if slices.ContainsFunc(e.kinds, Kind.joined) {
		return sampleWidth
	}
	return 6
}

// legendEntries lists the series, then what stands for many series, then the marks.
func legendEntries(panels []Panel, pens *pens) []entry {
	var own, shared, marks []entry
	add := func(list *[]entry, e entry, kinds ...Kind) {
		if e.name == "" {
			return
		}
		i := slices.IndexFunc(*list, func(old entry) bool { return old.name == e.name && old.style == e.style })
		if i < 0 {
			i, *list = len(*list), append(*list, e)
		}
		for _, kind := range kinds {
			if old := &(*list)[i]; !slices.Contains(old.kinds, kind) {
				if kind.joined() {
					old.pen = e.pen
				}
				old.kinds = append(old.kinds, kind)
			}
		}
	}
	for _, panel := range panels {
		for _, s := range panel.Series {
			if pen := pens.series(s); s.Legend == "" {
				add(&own, entry{name: s.Name, style: s.Style, pen: pen}, s.Kind)
			} else {
				pen.colour = black
				add(&shared, entry{name: s.Legend, pen: pen}, s.Kind)
			}
		}
		for _, m := range panel.Marks {
			add(&marks, entry{name: m.Name, mark: true, pen: pen{colour: black, dashes: pens.mark(m).dashes}})
		}
	}
	return slices.Concat(own, shared, marks)
}

type legendRow struct {
	entries       []entry
	width, height vg.Length
}

// A legend is centred rows of entries.
type legend []legendRow

func newLegend(t *typesetter, entries []entry, width vg.Length) legend {
	for i, e := range entries {
		entries[i].text = t.block(e.name, 8.5, width-sampleWidth-sampleGap)
	}
	// Narrowing the rows while they stay as few evens them out.
	rows := flow(entries, width)
	for ; width > 0; width -= 4 {
		narrower := flow(entries, width)
		if len(narrower) > len(rows) {
			break
		}
		rows = narrower
	}
	return rows
}

func flow(entries []entry, width vg.Length) legend {
	var rows legend
	for _, e := range entries {
		if len(rows) == 0 || rows[len(rows)-1].width+entryGap+e.width() > width {
			rows = append(rows, legendRow{width: -entryGap})
		}
		row := &rows[len(rows)-1]
		row.entries = append(row.entries, e)
		row.width, row.height = row.width+entryGap+e.width(), max(row.height, e.text.height+2)
	}
	return rows
}

func (l legend) height() vg.Length {
	var height vg.Length
	for _, row := range l {
		height += row.height
	}
	return height
}

// draw hangs the legend from the middle of its top edge.
func (l legend) draw(c draw.Canvas, top vg.Point) {
	for _, row := range l {
		x, y := top.X-row.width/2, top.Y-row.height/2
		for _, e := range row.entries {
			end := x + e.sampleWidth()
			middle := vg.Point{X: (x + end) / 2, Y: y}
			if e.mark {
				c.StrokeLine2(e.pen.thin(), middle.X, y+5, middle.X, y-5)
			}
			for _, kind := range e.kinds {
				if kind.joined() {
					c.StrokeLine2(e.pen.curve(), x, y, end, y)
				}
				e.pen.drawMarker(c, kind, middle)
			}
			e.text.drawBeside(c, vg.Point{X: end + sampleGap, Y: y})
			x += e.width() + entryGap
		}
		top.Y -= row.height
	}
}
