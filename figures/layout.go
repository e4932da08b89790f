package figures

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	pageWidth            = 5.5 * vg.Inch
	margin     vg.Length = 2
	panelGap   vg.Length = 7
	tickLength vg.Length = 2.5
	tickOffset           = tickLength + 1.5 // from a frame to its tick labels
	labelGap   vg.Length = 2
)

// A frame is a panel with its place on the page and its text set.
type frame struct {
	Panel
	area                  vg.Rectangle
	x, y                  ruler
	title, xLabel, yLabel block
	yLabelOffset          vg.Length // to the label's outer edge; the same down a column
}

// A page is a figure laid out. Its data areas are all of one size.
type page struct {
	height vg.Length
	legend legend
	frames []frame
	pens   pens
}

func (f Figure) layOut() (*page, error) {
	t, err := newTypesetter()
	if err != nil {
		return nil, fmt.Errorf("reading the figures' font: %w", err)
	}
	p := &page{frames: make([]frame, len(f.Panels))}
	p.legend = newLegend(t, legendEntries(f.Panels, &p.pens), pageWidth-2*margin)
	for i, panel := range f.Panels {
		p.frames[i].Panel = panel
	}
	columns := max(1, min(f.Columns, len(f.Panels)))
	rows := (len(f.Panels) + columns - 1) / columns
	height := areaHeight(rows, columns)
	if width := p.placeColumns(t, columns, height); width < 3*inset+tickSize {
		return nil, fmt.Errorf("%d columns of panels and their labels do not fit in a figure 5.5 inches wide", columns)
	}
	p.placeRows(t, columns, height)
	return p, nil
}

// areaHeight is less for narrow panels, and for many rows so that they fit on one page.
func areaHeight(rows, columns int) vg.Length {
	byColumns := [...]vg.Length{176, 125, 98, 80}
	return max(68, min(byColumns[min(columns, len(byColumns))-1], 300/vg.Length(max(rows, 1))))
}

// placeColumns sets the y axes, shares out the width that they leave, and returns each panel's share.
func (p *page) placeColumns(t *typesetter, columns int, height vg.Length) vg.Length {
	gutters := make([]vg.Length, columns)
	for i := range p.frames {
		f := &p.frames[i]
		f.y = newRuler(t, f.Y, f.yValues(), height, false)
		gutter, _ := f.y.labelRoom()
		if i%columns == 0 || p.frames[i-1].Y.Label != f.Y.Label {
			f.yLabel = t.block(f.Y.Label, labelSize, height+2*inset)
		}
		if f.yLabel.height > 0 {
			gutter += f.yLabel.height + labelGap
		}
		gutters[i%columns] = max(gutters[i%columns], gutter+tickOffset)
	}
	width := pageWidth - margin
	for _, gutter := range gutters {
		width -= gutter + panelGap
	}
	width /= vg.Length(columns)
	var left vg.Length
	for i := range p.frames {
		if i%columns == 0 {
			left = margin
		}
		f := &p.frames[i]
		f.yLabelOffset = gutters[i%columns]
		f.area.Min.X = left + f.yLabelOffset
		f.area.Max.X = f.area.Min.X + width
		left = f.area.Max.X + panelGap
	}
	return width
}

// placeRows sets the x axes and titles, and stacks the rows under the legend.
func (p *page) placeRows(t *typesetter, columns int, height vg.Length) {
	depth := margin + p.legend.height()
	for first := 0; first < len(p.frames); first += columns {
		row := p.frames[first:min(first+columns, len(p.frames))]
		var above, below vg.Length
		for i := range row {
			f := &row[i]
			width := f.area.Size().X
			f.x = newRuler(t, f.X, f.xValues(), width, true)
			f.title = t.block(f.Title, labelSize, width+panelGap)
			if under := first + i + columns; under >= len(p.frames) || p.frames[under].X.Label != f.X.Label {
				f.xLabel = t.block(f.X.Label, labelSize, width+panelGap)
			}
			above, below = max(above, f.title.height), max(below, f.xLabelOffset()+f.xLabel.height)
		}
		depth += panelGap - labelGap + above
		for i := range row {
			row[i].area.Max.Y, row[i].area.Min.Y = -depth, -depth-height
		}
		depth += height + below
	}
	p.height = vg.Length(math.Ceil(float64(depth + margin)))
	for i := range p.frames {
		p.frames[i].area = p.frames[i].area.Add(vg.Point{Y: p.height})
	}
}

func (f *frame) xLabelOffset() vg.Length {
	_, height := f.x.labelRoom()
	return tickOffset + height
}

func (p *page) draw(canvas vg.CanvasSizer) {
	c := draw.New(canvas)
	p.legend.draw(c, vg.Point{X: pageWidth / 2, Y: p.height - margin})
	for i := range p.frames {
		f := &p.frames[i]
		c.Rectangle = f.area
		f.drawGrid(c)
		f.drawData(c, &p.pens)
		f.drawAxes(c)
	}
}
