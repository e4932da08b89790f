package figures

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (f *frame) at(x, y float64) vg.Point {
	return f.area.Min.Add(vg.Point{X: f.x.at(x), Y: f.y.at(y)})
}

func (f *frame) drawGrid(c draw.Canvas) {
	style := draw.LineStyle{Color: gridInk, Width: 0.4}
	for _, tick := range f.x.ticks {
		x := c.Min.X + f.x.at(tick.value)
		c.StrokeLine2(style, x, c.Min.Y, x, c.Max.Y)
	}
	for _, tick := range f.y.ticks {
		y := c.Min.Y + f.y.at(tick.value)
		c.StrokeLine2(style, c.Min.X, y, c.Max.X, y)
	}
}

func (f *frame) drawAxes(c draw.Canvas) {
	style := draw.LineStyle{Color: frameInk, Width: 0.5}
	c.SetLineStyle(style)
	c.Stroke(f.area.Path())
	left, bottom := c.Min.X, c.Min.Y
	for i, tick := range f.x.ticks {
		x, label := left+f.x.at(tick.value), f.x.labels[i]
		c.StrokeLine2(style, x, bottom, x, bottom-tickLength)
		x = max(label.width/2, min(x, pageWidth-label.width/2-0.5))
		label.draw(c, vg.Point{X: x, Y: bottom - tickOffset + 1})
	}
	for i, tick := range f.y.ticks {
		y, label := bottom+f.y.at(tick.value), f.y.labels[i]
		c.StrokeLine2(style, left, y, left-tickLength, y)
		label.drawBeside(c, vg.Point{X: left - tickOffset - label.width, Y: y})
	}
	style.Width = 0.35
	for _, v := range f.x.minor {
		x := left + f.x.at(v)
		c.StrokeLine2(style, x, bottom, x, bottom-tickLength/2)
	}
	for _, v := range f.y.minor {
		y := bottom + f.y.at(v)
		c.StrokeLine2(style, left, y, left-tickLength/2, y)
	}
	centre := c.Center()
	f.title.draw(c, vg.Point{X: centre.X, Y: c.Max.Y + labelGap + f.title.height})
	f.xLabel.draw(c, vg.Point{X: centre.X, Y: bottom - f.xLabelOffset()})
	f.yLabel.drawTurned(c, vg.Point{X: left - f.yLabelOffset, Y: centre.Y})
}

// drawData works in layers, so that no band covers a line and no line a marker.
func (f *frame) drawData(c draw.Canvas, pens *pens) {
	for _, s := range f.Series {
		if s.Kind.joined() {
			f.drawBand(c, s, pens.series(s))
		}
	}
	for _, m := range f.Marks {
		f.drawMark(c, m, pens.mark(m))
	}
	for _, s := range f.Series {
		if s.Kind.joined() {
			f.drawLine(c, s, pens.series(s))
		} else {
			f.drawBars(c, s, pens.series(s))
		}
	}
	for _, s := range f.Series {
		pen := pens.series(s)
		for _, p := range s.Points {
			if f.holds(p) {
				pen.drawMarker(c, s.Kind, f.at(p.X, p.Y))
			}
		}
	}
}

func (f *frame) shows(p Point) bool { return f.x.shows(p.X) && f.y.shows(p.Y) }
func (f *frame) holds(p Point) bool { return f.x.holds(p.X) && f.y.holds(p.Y) }

// hasInterval allows ends that the axis cannot show: such an interval runs off the frame.
func (f *frame) hasInterval(p Point) bool {
	return f.shows(p) && !math.IsNaN(p.Low) && !math.IsNaN(p.High)
}

// stretches returns the unbroken runs of points that pass the test.
func stretches(points []Point, keep func(Point) bool) [][]Point {
	var runs [][]Point
	start := 0
	for i := 0; i <= len(points); i++ {
		if i == len(points) || !keep(points[i]) {
			if i > start {
				runs = append(runs, points[start:i])
			}
			start = i + 1
		}
	}
	return runs
}

func (f *frame) drawBand(c draw.Canvas, s Series, pen pen) {
	for _, run := range stretches(s.Points, f.hasInterval) {
		if len(run) == 1 {
			f.drawBars(c, Series{Points: run}, pen)
			continue
		}
		var outline []vg.Point
		for _, p := range run {
			outline = append(outline, f.at(p.X, p.Low))
		}
		for _, p := range slices.Backward(run) {
			outline = append(outline, f.at(p.X, p.High))
		}
		c.FillPolygon(pen.band(), c.ClipPolygonXY(outline))
	}
}

func (f *frame) drawLine(c draw.Canvas, s Series, pen pen) {
	for _, run := range stretches(s.Points, f.shows) {
		var path []vg.Point
		for _, p := range run {
			path = append(path, f.at(p.X, p.Y))
		}
		if len(run) > 1 {
			c.StrokeLines(pen.curve(), c.ClipLinesXY(path)...)
		} else if f.holds(run[0]) { // a line of one point would be invisible
			pen.drawMarker(c, MarkedLine, path[0])
		}
	}
}

func (f *frame) drawBars(c draw.Canvas, s Series, pen pen) {
	pen.dashes = nil
	for _, p := range s.Points {
		if f.hasInterval(p) && f.x.holds(p.X) {
			c.StrokeLines(pen.thin(), c.ClipLinesY([]vg.Point{f.at(p.X, p.Low), f.at(p.X, p.High)})...)
		}
	}
}

// drawMark tops a coloured mark with its style's marker, which ties it to its series in grey too.
func (f *frame) drawMark(c draw.Canvas, m Mark, pen pen) {
	if !f.x.holds(m.X) {
		return
	}
	x := c.Min.X + f.x.at(m.X)
	c.StrokeLine2(pen.thin(), x, c.Min.Y, x, c.Max.Y)
	if m.Style >= 0 {
		pen.drawMarker(c, MarkedLine, vg.Point{X: x, Y: c.Max.Y})
	}
}
