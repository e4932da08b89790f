package figures

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	lineThumbnail   vg.Length = 23 // enough to tell the dashes apart
	markerThumbnail vg.Length = 8
	legendGap       vg.Length = 10 // between columns
	legendWidth               = pageWidth - 2*margin
)

// An entry names a mark, or the series that share a name and a style.
type entry struct {
	name       string
	style      int
	kinds      []Kind
	thumbnails []plot.Thumbnailer
}

// legendEntries lists the contours and series, then what stands for many series, then the marks.
func legendEntries(panels []Panel, pens *pens) []entry {
	var own, shared, marks []entry
	for _, panel := range panels {
		own = merge(own, panel.HeatMap.Contour.Name, Neutral, Line, contourThumbnails()...)
		for _, s := range panel.Series {
			if pen := pens.series(s); s.Legend == "" {
				own = merge(own, s.Name, s.Style, s.Kind, pen.thumbnails(s.Kind)...)
			} else {
				pen.colour = black
				shared = merge(shared, s.Legend, Neutral, s.Kind, pen.thumbnails(s.Kind)...)
			}
		}
		for _, m := range panel.Marks {
			pen := pen{colour: black, dashes: pens.mark(m).dashes}
			marks = merge(marks, m.Name, Neutral, Dots, verticalLine(pen.thin())) // as narrow as a dot
		}
	}
	return slices.DeleteFunc(slices.Concat(own, shared, marks), func(e entry) bool { return e.name == "" })
}

// merge shows each kind once in the entry of that name and style.
func merge(entries []entry, name string, style int, kind Kind, thumbnails ...plot.Thumbnailer) []entry {
	i := slices.IndexFunc(entries, func(e entry) bool { return e.name == name && e.style == style })
	if i < 0 {
		return append(entries, entry{name, style, []Kind{kind}, thumbnails})
	}
	if e := &entries[i]; !slices.Contains(e.kinds, kind) {
		e.kinds, e.thumbnails = append(e.kinds, kind), append(e.thumbnails, thumbnails...)
	}
	return entries
}

func (p pen) thumbnails(kind Kind) []plot.Thumbnailer {
	marker := &plotter.Scatter{GlyphStyle: p.glyph(kind)}
	if kind.joined() {
		return []plot.Thumbnailer{&plotter.Line{LineStyle: p.curve()}, marker}
	}
	return []plot.Thumbnailer{marker}
}

// A verticalLine is a mark's thumbnail.
type verticalLine draw.LineStyle

func (v verticalLine) Thumbnail(c *draw.Canvas) {
	c.StrokeLine2(draw.LineStyle(v), c.Center().X, c.Max.Y, c.Center().X, c.Min.Y)
}

// A legend is blocks above one another. A block is several of gonum's legends side by side, since each is a single column.
type legend struct {
	blocks []legendBlock
	height vg.Length
}

type legendBlock struct {
	columns       []plot.Legend
	width, height vg.Length
}

// newLegend starts a block wherever long names follow short ones, or short follow long: one long name would force all into one column.
func newLegend(setter *typesetter, entries []entry) legend {
	long := func(i int) bool { return newLegendBlock(setter, entries[i:i+1]).width > legendWidth/2 }
	var l legend
	for start, end := 0, 1; end <= len(entries); end++ {
		if end == len(entries) || long(end) != long(start) {
			block := newLegendBlock(setter, entries[start:end])
			l.blocks, l.height, start = append(l.blocks, block), l.height+block.height, end
		}
	}
	return l
}

// newLegendBlock takes as few rows as fit across the page.
func newLegendBlock(setter *typesetter, entries []entry) legendBlock {
	for rows := 1; ; rows++ {
		b := legendBlock{width: -legendGap}
		for chunk := range slices.Chunk(entries, rows) {
			column := legendColumn(setter, chunk)
			size := column.Rectangle(draw.Canvas{}).Size()
			b = legendBlock{append(b.columns, column), b.width + legendGap + size.X, max(b.height, size.Y+column.Padding)}
		}
		if b.width <= legendWidth || len(b.columns) == 1 {
			return b
		}
	}
}

func legendColumn(setter *typesetter, entries []entry) plot.Legend {
	column := plot.NewLegend()
	column.Top, column.Left, column.Padding, column.ThumbnailWidth = true, true, 2, markerThumbnail
	setter.adopt(&column.TextStyle, legendSize)
	for _, e := range entries {
		if slices.ContainsFunc(e.kinds, Kind.joined) {
			column.ThumbnailWidth = lineThumbnail
		}
		column.Add(wrap(column.TextStyle, e.name, legendWidth-lineThumbnail-legendGap), e.thumbnails...)
	}
	return column
}

// draw centres the legend at the top of the canvas.
func (l legend) draw(c draw.Canvas) {
	for _, block := range l.blocks {
		c.Min.X = (pageWidth - block.width) / 2
		for _, column := range block.columns {
			column.Draw(c)
			c.Min.X += column.Rectangle(c).Size().X + legendGap
		}
		c.Max.Y -= block.height
	}
}
