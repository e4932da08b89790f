package figures

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A grid is a heat map's cells as a plotter.GridXYZ: positions on the three axes, x and y ascending, z NaN where missing.
type grid struct {
	xs, ys []float64
	zs     [][]float64 // by row
}

func (g grid) Dims() (columns, rows int) { return len(g.xs), len(g.ys) }
func (g grid) X(column int) float64      { return g.xs[column] }
func (g grid) Y(row int) float64         { return g.ys[row] }
func (g grid) Z(column, row int) float64 { return g.zs[row][column] }
func (g grid) empty() bool               { return len(g.xs) == 0 }

// grid has every x and y at which the axes can show a cell.
func (p Panel) grid() grid {
	var g grid
	cells := map[plotter.XY]float64{}
	for _, row := range p.HeatMap.Rows {
		for _, cell := range row.Cells {
			if !p.X.shows(cell.X) || !p.Y.shows(row.Y) {
				continue
			}
			at := plotter.XY{X: p.X.position(cell.X), Y: p.Y.position(row.Y)}
			g.xs, g.ys = append(g.xs, at.X), append(g.ys, at.Y)
			if p.HeatMap.Z.shows(cell.Y) {
				cells[at] = p.HeatMap.Z.position(cell.Y)
			}
		}
	}
	slices.Sort(g.xs)
	slices.Sort(g.ys)
	g.xs, g.ys = slices.Compact(g.xs), slices.Compact(g.ys)
	for _, y := range g.ys {
		row := slices.Repeat([]float64{math.NaN()}, len(g.xs))
		for i, x := range g.xs {
			if z, ok := cells[plotter.XY{X: x, Y: y}]; ok {
				row[i] = z
			}
		}
		g.zs = append(g.zs, row)
	}
	return g
}

// heatMapPlotters returns the cells, a cross in each that is missing, and the contour.
func (p Panel) heatMapPlotters(g grid, axes *plot.Plot, z interval) framed {
	palette := colourMap().Palette(shades)
	heatMap := &plotter.HeatMap{
		GridXYZ: g, Palette: palette, Min: z.low, Max: z.high,
		Underflow: palette.Colors()[0], Overflow: palette.Colors()[shades-1], NaN: color.White,
	}
	crosses := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: color.Gray{0x80}, Radius: 2, Shape: draw.CrossGlyph{}}}
	for row, y := range g.ys {
		for column, x := range g.xs {
			if math.IsNaN(g.Z(column, row)) {
				crosses.XYs = append(crosses.XYs, plotter.XY{X: x, Y: y})
			}
		}
	}
	layers := framed{seamless{heatMap}, crosses}
	if m := p.HeatMap; m.Contour.Name != "" && m.Z.shows(m.Contour.Level) {
		layers = append(layers, contourPlotters(axes, g.contour(m.Z.position(m.Contour.Level)))...)
	}
	return layers
}

// seamless draws a heat map without gaps. Left to itself, gonum drops cells that cross the
// frame, and the page shows through wherever two cells share a pixel.
type seamless struct{ *plotter.HeatMap }

func (s seamless) Plot(c draw.Canvas, p *plot.Plot) {
	whole := plot.New()
	whole.Add(s.HeatMap)
	x, y := p.Transforms(&c)
	extent := vg.Rectangle{
		Min: vg.Point{X: x(within(p.X, whole.X.Min)), Y: y(within(p.Y, whole.Y.Min))},
		Max: vg.Point{X: x(within(p.X, whole.X.Max)), Y: y(within(p.Y, whole.Y.Max))},
	}
	c.Max = vg.Point{X: min(c.Max.X, extent.Max.X), Y: min(c.Max.Y, extent.Max.Y)}
	s.HeatMap.Plot(draw.Canvas{Canvas: overlapping{c}, Rectangle: extent}, whole)
}

// overlapping clips each cell, after stretching it under its neighbours above and to the right, which are drawn later.
type overlapping struct{ draw.Canvas }

func (c overlapping) Fill(cell vg.Path) {
	const overlap = 1 // point: a pixel on any screen
	// Edges lie between the PNG's pixels, where no colour can leak.
	snap := func(v vg.Length) vg.Length { return vg.Length(math.Round(float64(v/pixel))) * pixel }
	low, high := cell[0].Pos, cell[2].Pos
	box := vg.Rectangle{
		Min: vg.Point{X: snap(max(low.X, c.Min.X)), Y: snap(max(low.Y, c.Min.Y))},
		Max: vg.Point{X: snap(min(high.X+overlap, c.Max.X)), Y: snap(min(high.Y+overlap, c.Max.Y))},
	}
	if box.Min.X < box.Max.X && box.Min.Y < box.Max.Y {
		c.Canvas.Fill(box.Path())
	}
}

// haloed draws plotters with a white edge, so that they show on any colour.
type haloed []plot.Plotter

func (h haloed) Plot(c draw.Canvas, p *plot.Plot) {
	for _, canvas := range []vg.Canvas{haloCanvas{c}, c} {
		for _, layer := range h {
			layer.Plot(draw.Canvas{Canvas: canvas, Rectangle: c.Rectangle}, p)
		}
	}
}

// A haloCanvas traces whatever it is given with a broad white line.
type haloCanvas struct{ draw.Canvas }

func (c haloCanvas) Stroke(path vg.Path) { c.trace(path, 2.1) }
func (c haloCanvas) Fill(path vg.Path)   { c.trace(path, 1.2) }

func (c haloCanvas) trace(path vg.Path, width vg.Length) {
	c.SetLineStyle(draw.LineStyle{Color: color.White, Width: width})
	c.Canvas.Stroke(path)
}
