package figures

import (
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	black      = color.NRGBA{A: 0xff}
	frameStyle = draw.LineStyle{Color: color.Gray{0x40}, Width: 0.5}
	gridStyle  = draw.LineStyle{Color: color.Gray{0xe6}, Width: 0.4}
)

// colours are the darker ones of Okabe and Ito's and Paul Tol's schemes for colour-blind readers.
var colours = [...]color.NRGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0x88, 0x22, 0x55, 0xff},
	{0xe6, 0x9f, 0x00, 0xff}, {0x33, 0x22, 0x88, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
}

var (
	lineDashes = [len(colours)][]vg.Length{
		nil, {4.5, 1.8}, {1.2, 1.4}, {5, 1.5, 1.2, 1.5}, {7.5, 2}, {4, 1.3, 1.1, 1.3, 1.1, 1.3}, {2.6, 2.6}, {8, 1.5, 3, 1.5},
	}
	markDashes = [...][]vg.Length{{3, 2}, {0.8, 1.5}, {6, 1.5, 0.8, 1.5}, nil, {8, 3}}
)

// markers are polygons, as x, y pairs, that look equally large. Nil is a circle.
var markers = [len(colours)][]vg.Length{
	nil,
	{-.88, -.88, .88, -.88, .88, .88, -.88, .88},
	{-1.15, -.75, 1.15, -.75, 0, 1.3},
	{-1.2, 0, 0, -1.25, 1.2, 0, 0, 1.25},
	{-1.15, .75, 0, -1.3, 1.15, .75},
	{0, 1.4, -.36, .5, -1.33, .43, -.58, -.19, -.82, -1.13, 0, -.61, .82, -1.13, .58, -.19, 1.33, .43, .36, .5},
	{-.75, -1.15, 1.3, 0, -.75, 1.15},
	{.75, 1.15, -1.3, 0, .75, -1.15},
}

// A pen is a Style made concrete.
type pen struct {
	colour color.NRGBA
	dashes []vg.Length
	marker []vg.Length
}

// stylePen shifts dashes and markers each time the colours come round, which keeps 64 styles apart.
func stylePen(style int) pen {
	if style < 0 {
		return pen{colour: black}
	}
	const n = len(colours)
	i, lap := style%n, style/n%n
	return pen{colours[i], lineDashes[(i+lap)%n], markers[(i+3*lap)%n]}
}

// pens gives black lines and marks their dashes by name, so that one legend is true of every panel.
type pens struct{ neutralLines, marks []string }

func (p *pens) series(s Series) pen {
	pen := stylePen(s.Style)
	if s.Style < 0 && s.Kind.joined() {
		turn := register(&p.neutralLines, cmp.Or(s.Legend, s.Name))
		pen.dashes = lineDashes[turn%len(lineDashes)]
		if s.Kind == MarkedLine {
			pen.marker = markers[turn%len(markers)]
		}
	}
	return pen
}

func (p *pens) mark(m Mark) pen {
	pen := stylePen(m.Style)
	pen.dashes = markDashes[register(&p.marks, m.Name)%len(markDashes)]
	return pen
}

// register returns the index of name in the list, adding it if it is new.
func register(list *[]string, name string) int {
	if !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
	return slices.Index(*list, name)
}

func (k Kind) joined() bool { return k == Line || k == MarkedLine }

func (p pen) curve() draw.LineStyle {
	return draw.LineStyle{Color: p.colour, Width: 1, Dashes: p.dashes}
}

func (p pen) thin() draw.LineStyle {
	return draw.LineStyle{Color: p.colour, Width: 0.65, Dashes: p.dashes}
}

func (p pen) band() color.NRGBA {
	p.colour.A = 0x2b
	return p.colour
}

// glyph is what a series of that kind has at each point. Rings are wide enough to go round a dot.
func (p pen) glyph(kind Kind) draw.GlyphStyle {
	if kind == Line {
		return draw.GlyphStyle{}
	}
	radius := [...]vg.Length{MarkedLine: 1.6, Dots: 1.9, Rings: 2.6}[kind]
	return draw.GlyphStyle{Color: p.colour, Radius: radius, Shape: marker{p.marker, kind == Rings}}
}

// A marker is a draw.GlyphDrawer. gonum's own have too few shapes that come both filled and hollow.
type marker struct {
	corners []vg.Length
	hollow  bool
}

func (m marker) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	point := func(x, y vg.Length) vg.Point { return at.Add(vg.Point{X: x, Y: y}.Scale(style.Radius)) }
	var path vg.Path
	if m.corners == nil { // path.Arc would give a PDF that breaks the standard
		const k = 0.5523 // puts a cubic curve on a quarter circle
		path.Move(point(1, 0))
		path.CubeTo(point(1, k), point(k, 1), point(0, 1))
		path.CubeTo(point(-k, 1), point(-1, k), point(-1, 0))
		path.CubeTo(point(-1, -k), point(-k, -1), point(0, -1))
		path.CubeTo(point(k, -1), point(1, -k), point(1, 0))
	} else { // only a polygon is closed: on a circle, PDF's rounding would leave a spur
		for xy := range slices.Chunk(m.corners, 2) {
			path.Line(point(xy[0], xy[1]))
		}
		path[0].Type = vg.MoveComp
		path.Close()
	}
	if m.hollow {
		c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: 0.6})
		c.Stroke(path)
	} else {
		c.Fill(path)
	}
}
