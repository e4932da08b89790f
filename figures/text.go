package figures

import (
	"slices"
	"strings"
	"unicode"

	imagefont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"phaselab/internal/script"
)

// Type sizes, in points, and proportions of them.
const (
	labelSize  vg.Length = 9
	tickSize   vg.Length = 8
	legendSize vg.Length = 8.5
	leastSize  vg.Length = 7.5

	leading    = 1.17
	baseline   = 0.26 // above the bottom of a line, which centres capitals in it
	scriptSize = 0.74
)

// placeholder stands for a character that the font lacks.
const placeholder = '□'

// A glyph is an outline and its width, in ems.
type glyph struct {
	outline vg.Path
	advance vg.Length
}

// A typesetter is a text.Handler that sets subscripts and superscripts, which gonum's handlers drop or panic on.
// It draws text as outlines, because gonum's PDF canvas garbles Greek.
type typesetter struct {
	text.Plain
	font   *sfnt.Font
	buffer sfnt.Buffer
	glyphs map[rune]glyph
}

func newTypesetter() *typesetter {
	face := font.DefaultCache.Lookup(plot.DefaultFont, labelSize)
	return &typesetter{Plain: text.Plain{Fonts: font.DefaultCache}, font: face.Face, glyphs: map[rune]glyph{}}
}

// adopt makes a style use the typesetter, and leaves its alignment as gonum set it.
func (t *typesetter) adopt(style *text.Style, size vg.Length) {
	style.Handler, style.Font.Size, style.Color = t, size, black
}

// Extents describes a line as a plain box with no descent, so that gonum aligns it by its edges.
func (t *typesetter) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: leading * f.Size, Height: leading * f.Size}
}

// Box measures one line.
func (t *typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	_, width = t.set(line, f.Size)
	return width, leading * f.Size, 0
}

// Draw fills the outlines of a label.
func (t *typesetter) Draw(c vg.Canvas, label string, style text.Style, at vg.Point) {
	c.Push()
	defer c.Pop()
	c.Translate(at)
	c.Rotate(style.Rotation)
	c.SetColor(style.Color)
	size := style.Font.Size
	y := vg.Length(style.YAlign)*style.Height(label) + baseline*size
	for _, line := range slices.Backward(t.Lines(label)) {
		glyphs, width := t.set(line, size)
		if path := outline(glyphs, vg.Point{X: vg.Length(style.XAlign) * width, Y: y}); len(path) > 0 {
			c.Fill(path)
		}
		y += leading * size
	}
}

func (t *typesetter) glyph(r rune) glyph {
	g, ok := t.glyphs[r]
	if !ok {
		if g, ok = t.load(r); !ok {
			g, _ = t.load(placeholder)
		}
		t.glyphs[r] = g
	}
	return g
}

// load reports false if the font lacks r.
func (t *typesetter) load(r rune) (glyph, bool) {
	const em = fixed.Int26_6(2048) // the font's own grid, so nothing is rounded
	index, err := t.font.GlyphIndex(&t.buffer, r)
	if err != nil || index == 0 {
		return glyph{}, false
	}
	advance, err := t.font.GlyphAdvance(&t.buffer, index, em, imagefont.HintingNone)
	if err != nil {
		return glyph{}, false
	}
	segments, err := t.font.LoadGlyph(&t.buffer, index, em, nil)
	if err != nil {
		return glyph{}, false
	}
	g := glyph{advance: vg.Length(advance) / vg.Length(em)}
	var pen vg.Point
	for _, segment := range segments {
		var p [3]vg.Point
		for i, arg := range segment.Args {
			p[i] = vg.Point{X: vg.Length(arg.X) / vg.Length(em), Y: -vg.Length(arg.Y) / vg.Length(em)}
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			pen = p[0]
			g.outline.Move(pen)
		case sfnt.SegmentOpLineTo:
			pen = p[0]
			g.outline.Line(pen)
		case sfnt.SegmentOpQuadTo: // PDF has cubic curves only
			twice := p[0].Add(p[0])
			g.outline.CubeTo(pen.Add(twice).Scale(1.0/3), p[1].Add(twice).Scale(1.0/3), p[1])
			pen = p[1]
		case sfnt.SegmentOpCubeTo:
			pen = p[2]
			g.outline.CubeTo(p[0], p[1], pen)
		}
	}
	return g, true
}

// A placedGlyph is a glyph at its place in a line.
type placedGlyph struct {
	glyph
	at   vg.Point
	size vg.Length
}

// set lays out one line from the origin.
func (t *typesetter) set(line string, size vg.Length) (glyphs []placedGlyph, width vg.Length) {
	// The bars of the font's own ‖ run together in print.
	for _, run := range script.Runs(strings.ReplaceAll(line, "‖", "||")) {
		runSize, rise := size, vg.Length(0)
		switch run.Level {
		case script.Sub:
			runSize, rise = scriptSize*size, -0.18*size
		case script.Super:
			runSize, rise = scriptSize*size, 0.36*size
		case script.Normal:
		}
		for _, r := range run.Text {
			g := placedGlyph{t.glyph(r), vg.Point{X: width, Y: rise}, runSize}
			if unicode.Is(unicode.Mn, r) && len(glyphs) > 0 && g.advance == 0 {
				g.at = accentPlace(glyphs[len(glyphs)-1], g)
			}
			glyphs, width = append(glyphs, g), width+g.advance*runSize
		}
	}
	return glyphs, width
}

// accentPlace centres an accent on its letter and, if it belongs above, lifts it clear.
func accentPlace(letter, accent placedGlyph) vg.Point {
	below, above := bounds(letter.outline), bounds(accent.outline)
	shift := vg.Point{X: (below.Min.X + below.Max.X - above.Min.X - above.Max.X) / 2}
	if above.Min.Y > 0.4 {
		shift.Y = below.Max.Y + 0.05 - above.Min.Y
	}
	return letter.at.Add(shift.Scale(letter.size))
}

func bounds(path vg.Path) vg.Rectangle {
	var box vg.Rectangle
	for i, step := range path {
		p := step.Pos
		if i == 0 {
			box = vg.Rectangle{Min: p, Max: p}
		}
		box.Min = vg.Point{X: min(box.Min.X, p.X), Y: min(box.Min.Y, p.Y)}
		box.Max = vg.Point{X: max(box.Max.X, p.X), Y: max(box.Max.Y, p.Y)}
	}
	return box
}

// outline returns the shape of a line that starts at a point.
func outline(glyphs []placedGlyph, start vg.Point) vg.Path {
	var path vg.Path
	for _, g := range glyphs {
		move := func(p vg.Point) vg.Point { return start.Add(g.at).Add(p.Scale(g.size)) }
		for _, step := range g.outline {
			step.Pos, step.Control = move(step.Pos), slices.Clone(step.Control)
			for i, p := range step.Control {
				step.Control[i] = move(p)
			}
			path = append(path, step)
		}
	}
	return path
}
