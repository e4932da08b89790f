package figures

import (
	"slices"
	"strings"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/vg"

	"phaselab/internal/script"
)

// Type sizes, in points, and proportions of them.
const (
	labelSize vg.Length = 9
	tickSize  vg.Length = 8
	leastSize vg.Length = 7.5

	capHeight  = 0.66
	ascent     = 0.88
	leading    = 1.17
	scriptSize = 0.74
)

// placeholder stands for a character that the font lacks.
const placeholder = '□'

// A glyph is an outline and its width, in ems.
type glyph struct {
	outline vg.Path
	advance vg.Length
}

// A typesetter turns text into outlines, because gonum's PDF canvas garbles Greek.
type typesetter struct {
	font   *sfnt.Font
	buffer sfnt.Buffer
	glyphs map[rune]glyph
}

func newTypesetter() (*typesetter, error) {
	f, err := sfnt.Parse(liberationserifregular.TTF)
	return &typesetter{font: f, glyphs: map[rune]glyph{}}, err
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
	advance, err := t.font.GlyphAdvance(&t.buffer, index, em, font.HintingNone)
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

// A sort is a glyph at its place in a line.
type sort struct {
	glyph
	at   vg.Point
	size vg.Length
}

// A line is typeset text that starts at the origin.
type line struct {
	sorts []sort
	width vg.Length
}

func (t *typesetter) line(text string, size vg.Length) line {
	var l line
	// The bars of the font's own ‖ run together in print.
	for _, run := range script.Runs(strings.ReplaceAll(text, "‖", "||")) {
		runSize, rise := size, vg.Length(0)
		switch run.Level {
		case script.Sub:
			runSize, rise = scriptSize*size, -0.18*size
		case script.Super:
			runSize, rise = scriptSize*size, 0.36*size
		case script.Normal:
		}
		for _, r := range run.Text {
			s := sort{t.glyph(r), vg.Point{X: l.width, Y: rise}, runSize}
			if unicode.Is(unicode.Mn, r) && len(l.sorts) > 0 && s.advance == 0 {
				s.at = accentPlace(l.sorts[len(l.sorts)-1], s)
			}
			l.sorts = append(l.sorts, s)
			l.width += vg.Length(s.advance * runSize)
		}
	}
	return l
}

// accentPlace centres an accent on its letter and, if it belongs above, lifts it clear.
func accentPlace(letter, accent sort) vg.Point {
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

// outline returns the line's shape, with every point passed through place.
func (l line) outline(place func(vg.Point) vg.Point) vg.Path {
	var path vg.Path
	for _, s := range l.sorts {
		move := func(p vg.Point) vg.Point {
			return place(vg.Point{X: s.at.X + vg.Length(p.X*s.size), Y: s.at.Y + vg.Length(p.Y*s.size)})
		}
		for _, step := range s.outline {
			step.Pos, step.Control = move(step.Pos), slices.Clone(step.Control)
			for i, p := range step.Control {
				step.Control[i] = move(p)
			}
			path = append(path, step)
		}
	}
	return path
}

// A block is lines of text, centred on one another.
type block struct {
	lines         []line
	size          vg.Length
	width, height vg.Length
}

// block fits text to a width: it shrinks if that saves a line, wraps, and as a last resort ends in an ellipsis.
func (t *typesetter) block(text string, size, width vg.Length) block {
	const mostLines = 4
	lines := t.wrap(text, size, width)
	if smaller := t.wrap(text, leastSize, width); len(smaller) < len(lines) {
		lines, size = smaller, leastSize
	}
	if len(lines) > mostLines {
		lines = lines[:mostLines]
		last := []rune(lines[mostLines-1])
		lines[mostLines-1] = string(last[:max(0, len(last)-3)]) + "…"
	}
	b := block{size: size, height: vg.Length(len(lines)) * size * leading}
	for _, text := range lines {
		l := t.line(text, size)
		b.lines, b.width = append(b.lines, l), max(b.width, l.width)
	}
	return b
}

// wrap breaks between words, and inside a word only if it is wider than a line.
func (t *typesetter) wrap(text string, size, width vg.Length) []string {
	var lines []string
	rest := []rune(strings.Join(strings.Fields(text), " "))
	for len(rest) > 0 {
		end, space := 0, 0
		for used := vg.Length(0); end < len(rest); end++ {
			if rest[end] == ' ' {
				space = end
			}
			if used += t.line(string(rest[end]), size).width; used > width && end > 0 {
				break
			}
		}
		if end < len(rest) && space > 0 {
			end = space
		}
		lines, rest = append(lines, string(rest[:end])), rest[end:]
		if len(rest) > 0 && rest[0] == ' ' {
			rest = rest[1:]
		}
	}
	return lines
}

// draw hangs the block from the middle of its top edge.
func (b block) draw(c vg.Canvas, top vg.Point) { b.fill(c, top.Add) }

// drawTurned is draw after a quarter turn, so that the text reads upwards.
func (b block) drawTurned(c vg.Canvas, top vg.Point) {
	b.fill(c, func(p vg.Point) vg.Point { return top.Add(vg.Point{X: -p.Y, Y: p.X}) })
}

// drawBeside puts the block's left edge at p, with its capitals centred on that height.
func (b block) drawBeside(c vg.Canvas, p vg.Point) {
	b.draw(c, p.Add(vg.Point{X: b.width / 2, Y: b.height/2 + vg.Length((ascent-capHeight/2-leading/2)*b.size)}))
}

func (b block) fill(c vg.Canvas, place func(vg.Point) vg.Point) {
	c.SetColor(black)
	for i, l := range b.lines {
		start := vg.Point{X: -l.width / 2, Y: -vg.Length(b.size * (ascent + vg.Length(leading*vg.Length(i))))}
		if path := l.outline(func(p vg.Point) vg.Point { return place(start.Add(p)) }); len(path) > 0 {
			c.Fill(path)
		}
	}
}
