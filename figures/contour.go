package figures

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

// contourStyles make a white line, which no series is, with dark edges for where the cells are light.
var contourStyles = [...]draw.LineStyle{{Color: darkest, Width: 1.9}, {Color: color.White, Width: 1.1}}

// contourThumbnails show the line on a patch of colour.
func contourThumbnails() []plot.Thumbnailer {
	patch := draw.LineStyle{Color: midTone, Width: 7}
	return []plot.Thumbnailer{&plotter.Line{LineStyle: patch}, &plotter.Line{LineStyle: contourStyles[0]}, &plotter.Line{LineStyle: contourStyles[1]}}
}

func contourPlotters(axes *plot.Plot, pieces []plotter.XYs) framed {
	var layers framed
	for _, style := range contourStyles {
		joints := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: style.Color, Radius: style.Width / 2, Shape: marker{}}}
		for _, piece := range pieces {
			for i, at := range piece {
				piece[i] = plotter.XY{X: within(axes.X, at.X), Y: within(axes.Y, at.Y)}
			}
			layers = append(layers, &plotter.Line{XYs: piece, LineStyle: style})
			joints.XYs = append(joints.XYs, piece[0], piece[len(piece)-1])
		}
		layers = append(layers, joints)
	}
	return layers
}

// contour returns the pieces of the line along which z crosses a level. plotter.Contour cannot
// leave out missing cells, so it is given each square of four neighbours in turn.
func (g grid) contour(level float64) []plotter.XYs {
	unit := plot.New()
	unit.X.Min, unit.X.Max, unit.Y.Min, unit.Y.Max = 0, 1, 0, 1
	var pieces []plotter.XYs
	for row := range len(g.ys) - 1 {
		for column := range len(g.xs) - 1 {
			square, crossed := g.square(column, row, level)
			if !crossed {
				continue
			}
			corner := func(step int) vg.Point {
				return vg.Point{X: vg.Length(g.X(column + step)), Y: vg.Length(g.Y(row + step))}
			}
			var record recorder.Canvas
			canvas := draw.Canvas{Canvas: &record, Rectangle: vg.Rectangle{Min: corner(0), Max: corner(1)}}
			plotter.NewContour(square, []float64{0}, nil).Plot(canvas, unit)
			pieces = append(pieces, strokes(record.Actions)...)
		}
	}
	// gonum draws them in the order of a map.
	slices.SortFunc(pieces, func(a, b plotter.XYs) int {
		return slices.CompareFunc(a, b, func(p, q plotter.XY) int { return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y)) })
	})
	return pieces
}

// square returns four neighbours' heights above the level, as a grid on the unit square, and whether the contour crosses it.
// A cell right at the level, as a rate of 0.5 often is, counts as just above: ties make plotter.Contour panic.
func (g grid) square(column, row int, level float64) (square grid, crossed bool) {
	heights := slices.Concat(g.zs[row][column:column+2], g.zs[row+1][column:column+2])
	low, high := slices.Min(heights), slices.Max(heights) // NaN if one is missing
	for i, z := range heights {
		const clearance = 1e-6 // too little to see
		heights[i] = math.Copysign(max(math.Abs(z-level)/(high-low), clearance), z-level)
	}
	return grid{[]float64{0, 1}, []float64{0, 1}, [][]float64{heights[:2], heights[2:]}}, low < level && level <= high
}

func strokes(actions []recorder.Action) []plotter.XYs {
	var lines []plotter.XYs
	for _, action := range actions {
		if stroke, ok := action.(*recorder.Stroke); ok {
			var line plotter.XYs
			for _, step := range stroke.Path {
				if step.Type != vg.CloseComp {
					line = append(line, plotter.XY{X: float64(step.Pos.X), Y: float64(step.Pos.Y)})
				}
			}
			lines = append(lines, line)
		}
	}
	return lines
}
