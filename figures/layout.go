package figures

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	pageWidth           = 5.5 * vg.Inch
	margin    vg.Length = 2
	columnGap vg.Length = 7
	rowGap    vg.Length = 3
	// leastWidth leaves a panel room for one tick label.
	leastWidth = 3*inset + tickSize
)

// A page is a figure as gonum's plots, which plot.Align gives data areas of one size.
type page struct {
	height vg.Length
	legend legend
	plots  []*plot.Plot
	tiles  draw.Tiles
}

// layOut settles the y axes first, since the x axes must make do with the width that those leave.
func (f Figure) layOut() (*page, error) {
	if len(f.Panels) == 0 {
		f.Panels = []Panel{{}}
	}
	columns := max(1, min(f.Columns, len(f.Panels)))
	rows := (len(f.Panels) + columns - 1) / columns
	height := areaHeight(rows, columns)
	setter, pens, plots := newTypesetter(), new(pens), make([]*plot.Plot, len(f.Panels))
	p := &page{legend: newLegend(setter, legendEntries(f.Panels, pens)), plots: plots}
	p.tiles = draw.Tiles{
		Rows: rows, Cols: columns, PadY: rowGap,
		PadLeft: margin, PadBottom: margin, PadTop: margin + p.legend.height + margin,
	}
	p.height = p.tiles.PadTop + vg.Length(4*rows)*height // ample, until the labels are known

	for i, panel := range f.Panels {
		plots[i] = newPlot(setter)
		_, y, padding := panel.spans()
		panel.Y.setUp(&plots[i].Y, y, height, padding, false)
		if f.hasColourBar(i, columns) {
			plots[i].Add(newColourBar(setter, panel.HeatMap.Z, f.colourSpan(panel), height))
		}
		if i%columns == 0 || f.Panels[i-1].Y.Label != panel.Y.Label {
			plots[i].Y.Label.Text = fit(&plots[i].Y.Label.TextStyle, panel.Y.Label, height+2*rowGap)
		}
	}
	width := p.dataArea(0).Size().X
	if width < leastWidth || math.IsNaN(float64(width)) { // gonum gives NaN where there is no room at all
		return nil, fmt.Errorf("%d columns of panels and their labels do not fit in a figure 5.5 inches wide", columns)
	}
	for i, panel := range f.Panels {
		x, _, padding := panel.spans()
		panel.X.setUp(&plots[i].X, x, width, padding, true)
		if below := i + columns; below >= len(f.Panels) || f.Panels[below].X.Label != panel.X.Label {
			plots[i].X.Label.Text = fit(&plots[i].X.Label.TextStyle, panel.X.Label, width+columnGap)
		}
		plots[i].Add(panel.plotters(plots[i], pens, f.colourSpan(panel)), newTitle(plots[i], panel.Title, width+columnGap))
	}
	p.height = vg.Length(math.Ceil(float64(p.height + vg.Length(rows)*(height-p.dataArea(0).Size().Y))))
	return p, nil
}

// areaHeight is less for narrow panels, and for many rows so that they fit on one page.
func areaHeight(rows, columns int) vg.Length {
	const least, allRows = 68, 300
	byColumns := [...]vg.Length{176, 125, 98, 80}
	return max(least, min(byColumns[min(columns, len(byColumns))-1], allRows/vg.Length(rows)))
}

// align returns the canvas of each plot. plot.Align first tries the plots in equal tiles, where a label that
// fits in the end may overhang and spoil its sums, so it is shown blank labels of the same height.
func (p *page) align(c draw.Canvas) []draw.Canvas {
	blank := func(label string) string { return strings.Repeat(" \n", len(slices.Collect(strings.Lines(label)))) }
	standIns := make([]*plot.Plot, p.tiles.Rows*p.tiles.Cols)
	for i, original := range p.plots {
		standIns[i] = new(*original)
		standIns[i].X.Label.Text, standIns[i].Y.Label.Text = blank(original.X.Label.Text), blank(original.Y.Label.Text)
	}
	return slices.Concat(plot.Align(slices.Collect(slices.Chunk(standIns, p.tiles.Cols)), p.tiles, c)...)
}

// dataArea returns the place that a panel's data would get as the page stands.
func (p *page) dataArea(panel int) vg.Rectangle {
	return p.plots[panel].DataCanvas(p.align(draw.NewCanvas(nil, pageWidth, p.height))[panel]).Rectangle
}

func (p *page) draw(canvas vg.CanvasSizer) {
	c := draw.New(canvas)
	p.legend.draw(draw.Crop(c, 0, 0, 0, -margin))
	tiles := p.align(c)
	for i, panel := range p.plots {
		panel.Draw(tiles[i])
	}
}
