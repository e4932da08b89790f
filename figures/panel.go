package figures

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// newPlot returns an empty plot in the house style.
func newPlot(setter *typesetter) *plot.Plot {
	p := plot.New()
	p.BackgroundColor, p.Y.Label.Padding = nil, 2
	p.Add(overhang{X: columnGap, Y: rowGap})
	setter.adopt(&p.Title.TextStyle, labelSize)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		setter.adopt(&axis.Label.TextStyle, labelSize)
		setter.adopt(&axis.Tick.Label, tickSize)
		axis.Width, axis.Padding = 0, 0 // the frame stands in for the axis line
		axis.Tick.LineStyle, axis.Tick.Length, axis.Tick.Marker = frameStyle, 2.5, plot.ConstantTicks{}
	}
	return p
}

// overhang is room for tick labels past the top right corner. Without it gonum makes just the room that
// they need, which varies with a panel's size, and plot.Align then misses by a point or so.
type overhang vg.Point

func (overhang) Plot(draw.Canvas, *plot.Plot) {}

func (o overhang) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	return []plot.GlyphBox{{X: 1, Y: 1, Rectangle: vg.Rectangle{Max: vg.Point(o)}}}
}

// A title is centred on the data. gonum's own is centred on the data and the y axis together.
type title struct {
	overhang
	text string
}

func newTitle(p *plot.Plot, label string, width vg.Length) title {
	label = fit(&p.Title.TextStyle, label, width)
	if label == "" {
		return title{}
	}
	return title{overhang{Y: rowGap + p.Title.TextStyle.Height(label)}, label}
}

func (t title) Plot(c draw.Canvas, p *plot.Plot) {
	c.FillText(p.Title.TextStyle, vg.Point{X: c.Center().X, Y: c.Max.Y + t.Y - 1}, t.text)
}

// framed draws plotters in order, and a frame round them. It hides their ranges and glyph boxes,
// for which gonum would stretch the axes and pull the data area away from them.
type framed []plot.Plotter

func (f framed) Plot(c draw.Canvas, p *plot.Plot) {
	for _, layer := range f {
		layer.Plot(c, p)
	}
	c.SetLineStyle(frameStyle)
	c.Stroke(c.Path())
}

// plotters returns the panel's data for a plot whose axes are set up. No band covers a line, and no line a marker.
func (p Panel) plotters(axes *plot.Plot, pens *pens, colours interval) framed {
	cells := p.grid()
	var bands, marks, lines, markers framed
	for _, s := range p.Series {
		pen := pens.series(s)
		for _, run := range runs(s.Points, p.hasInterval) {
			if s.Kind.joined() && len(run) > 1 && cells.empty() { // a band would change a heat map's colours
				bands = append(bands, band(p.positions(axes, run), pen))
			} else {
				lines = append(lines, errorBars(axes, p.positions(axes, run), pen))
			}
		}
		for _, run := range runs(s.Points, p.shows) {
			xys, kind := p.positions(axes, run), s.Kind
			if kind.joined() && len(run) == 1 {
				kind = MarkedLine // a line of one point would be invisible
			} else if kind.joined() {
				lines = append(lines, &plotter.Line{XYs: xys.centres, LineStyle: pen.curve()})
			}
			markers = append(markers, &plotter.Scatter{XYs: xys.centres, GlyphStyle: pen.glyph(kind)})
		}
	}
	for _, m := range p.Marks {
		if !p.X.shows(m.X) {
			continue
		}
		x, pen := within(axes.X, p.X.position(m.X)), pens.mark(m)
		ends := plotter.XYs{{X: x, Y: axes.Y.Min}, {X: x, Y: axes.Y.Max}}
		marks = append(marks, &plotter.Line{XYs: ends, LineStyle: pen.thin()})
		if m.Style >= 0 { // a marker on top ties it to its series in grey too
			marks = append(marks, &plotter.Scatter{XYs: ends[1:], GlyphStyle: pen.glyph(MarkedLine)})
		}
	}
	if !cells.empty() {
		return append(p.heatMapPlotters(cells, axes, colours), haloed(slices.Concat(marks, lines, markers)))
	}
	return slices.Concat(framed{&plotter.Grid{Vertical: gridStyle, Horizontal: gridStyle}}, bands, marks, lines, markers)
}

func (p Panel) shows(point Point) bool { return p.X.shows(point.X) && p.Y.shows(point.Y) }

// hasInterval allows ends that the axis cannot show: such an interval runs off the frame.
func (p Panel) hasInterval(point Point) bool {
	return p.shows(point) && !math.IsNaN(point.Low) && !math.IsNaN(point.High)
}

// runs returns the unbroken runs of points that pass the test.
func runs(points []Point, keep func(Point) bool) [][]Point {
	var all [][]Point
	start := 0
	for i := 0; i <= len(points); i++ {
		if i == len(points) || !keep(points[i]) {
			if i > start {
				all = append(all, points[start:i])
			}
			start = i + 1
		}
	}
	return all
}

// positions are some points, and the ends of their intervals, in gonum's coordinates.
type positions struct{ centres, lows, highs plotter.XYs }

func (p Panel) positions(axes *plot.Plot, points []Point) positions {
	var all positions
	for _, point := range points {
		at := func(y float64) plotter.XY {
			return plotter.XY{X: within(axes.X, p.X.position(point.X)), Y: within(axes.Y, p.Y.position(y))}
		}
		all = positions{append(all.centres, at(point.Y)), append(all.lows, at(point.Low)), append(all.highs, at(point.High))}
	}
	return all
}

// within brings a position near enough to the axis that gonum can clip a line to it without overflow.
func within(axis plot.Axis, position float64) float64 {
	reach := 1e6 * (axis.Max - axis.Min)
	return min(max(position, axis.Min-reach), axis.Max+reach)
}

func band(run positions, pen pen) plot.Plotter {
	slices.Reverse(run.highs)
	return &plotter.Polygon{XYs: []plotter.XYs{slices.Concat(run.lows, run.highs)}, Color: pen.band()}
}

// errorBars rise from the low ends, since an interval need not hold its point.
func errorBars(axes *plot.Plot, run positions, pen pen) *plotter.YErrorBars {
	pen.dashes = nil
	bars := &plotter.YErrorBars{LineStyle: pen.thin()}
	for i, low := range run.lows {
		if axes.X.Min <= low.X && low.X <= axes.X.Max { // gonum clips bars only at the top and bottom
			bars.XYs = append(bars.XYs, low)
			bars.YErrors = append(bars.YErrors, struct{ Low, High float64 }{High: run.highs[i].Y - low.Y})
		}
	}
	return bars
}
