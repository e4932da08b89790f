package figures

import (
	"image/color"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	shades             = 256
	barWidth vg.Length = 7
	barGap   vg.Length = 2 // on either side of the tick labels
)

var darkest, midTone = color.NRGBA{0x1c, 0x2a, 0x78, 0xff}, color.NRGBA{0x41, 0xb6, 0xc4, 0xff}

// colourMap covers 0 to 1 with colours after ColorBrewer's YlGnBu. Their lightness rises evenly, so they read in grey.
func colourMap() palette.ColorMap {
	colours, err := moreland.NewLuminance([]color.Color{
		darkest, color.NRGBA{0x2c, 0x7f, 0xb8, 0xff}, midTone, color.NRGBA{0xa1, 0xda, 0xb4, 0xff}, color.NRGBA{0xf4, 0xf6, 0xbc, 0xff},
	})
	if err != nil {
		panic(err) // the colours above are out of order
	}
	colours.SetMax(1)
	return colours
}

func (p Panel) sharesColours(other Panel) bool {
	return len(other.HeatMap.Rows) > 0 && reflect.DeepEqual(p.HeatMap.Z, other.HeatMap.Z)
}

// colourSpan covers the cells of every panel that shares this one's colours.
func (f Figure) colourSpan(panel Panel) interval {
	var values []float64
	for _, other := range f.Panels {
		if panel.sharesColours(other) {
			for _, row := range other.HeatMap.Rows {
				for _, cell := range row.Cells {
					values = append(values, cell.Y)
				}
			}
		}
	}
	return panel.HeatMap.Z.span(values)
}

// hasColourBar puts a bar after the last of the heat maps in a row that share it. A short last row uses the bar above.
func (f Figure) hasColourBar(i, columns int) bool {
	panel := f.Panels[i]
	switch {
	case len(panel.HeatMap.Rows) == 0:
		return false
	case i%columns == columns-1:
		return true
	case i == len(f.Panels)-1:
		return !slices.ContainsFunc(f.Panels[:i-i%columns], panel.sharesColours)
	}
	return !panel.sharesColours(f.Panels[i+1])
}

// A colourBar stands to the right of a panel. It labels itself, since gonum has y axes only on the left.
type colourBar struct {
	overhang
	axis plot.Axis
}

func newColourBar(setter *typesetter, z Axis, span interval, height vg.Length) colourBar {
	axis := newPlot(setter).Y
	z.setUp(&axis, span, height, 0, false)
	axis.Tick.Label.XAlign = draw.XLeft
	axis.Label.Text = fit(&axis.Label.TextStyle, z.Label, height)
	axis.Label.TextStyle.Rotation = math.Pi / 2
	var widest vg.Length
	for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
		widest = max(widest, axis.Tick.Label.Width(tick.Label))
	}
	labels := barGap + widest + barGap + axis.Label.TextStyle.Height(axis.Label.Text)
	return colourBar{overhang{X: columnGap + barWidth + axis.Tick.Length + labels + columnGap}, axis}
}

func (b colourBar) Plot(c draw.Canvas, _ *plot.Plot) {
	c.FillText(b.axis.Label.TextStyle, vg.Point{X: c.Max.X + b.X - columnGap, Y: c.Center().Y}, b.axis.Label.Text)
	c.Min.X, c.Max.X = c.Max.X+columnGap, c.Max.X+columnGap+barWidth
	bar, unit := &plotter.ColorBar{ColorMap: colourMap(), Vertical: true, Colors: shades}, plot.New()
	unit.Add(bar)
	framed{bar}.Plot(c, unit)
	for _, tick := range b.axis.Tick.Marker.Ticks(b.axis.Min, b.axis.Max) {
		if !tick.IsMinor() {
			end := vg.Point{X: c.Max.X + b.axis.Tick.Length, Y: c.Y(b.axis.Norm(tick.Value))}
			c.StrokeLine2(frameStyle, c.Max.X, end.Y, end.X, end.Y)
			c.FillText(b.axis.Tick.Label, end.Add(vg.Point{X: barGap}), tick.Label)
		}
	}
}
