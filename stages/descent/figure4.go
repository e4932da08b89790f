package descent

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"phaselab/figures"
	"phaselab/pipeline/experiment"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/projection"
	"phaselab/tables"
)

// quantities also names the rows of Figure 4's experiment file.
var quantities = []projection.Quantity{projection.Variance, projection.Bias}

// A curve is one curve of Figure 4.
type curve struct {
	quantity   projection.Quantity
	covariance covariance.Name
	ratio      float64
	cells      []experiment.GridCell // by rising d
}

func (c curve) label() string {
	return fmt.Sprintf("%s, %s, n/d %.6g", c.quantity, c.covariance, c.ratio)
}

func (c curve) heading() tables.Heading {
	return tables.Heading{Name: fmt.Sprintf("%s/%s/%g", c.quantity, c.covariance, c.ratio), Label: c.label()}
}

// curvesOf lists the curves in the order of the published file.
func curvesOf(g *experiment.Grid) []curve {
	var curves []curve
	for _, quantity := range quantities {
		for _, name := range covariance.Decays {
			for _, line := range g.LinesOf(string(quantity)) {
				if s := line.Cells[0].Setting; Covariance.Of(s) == name {
					curves = append(curves, curve{quantity, name, ratio.Of(s), line.Cells})
				}
			}
		}
	}
	return curves
}

func figure4(b *experiment.Builder) func() experiment.Result {
	g, published := b.Grid(b.Load(figure4File)), figure4Points.shipped(b, figure4Published)
	return func() experiment.Result {
		r, curves := g.Result(), curvesOf(g)
		r.Table, r.Figure, r.FigureCSV = nil, drawFigure4(curves, published), figure4CSV(curves)
		var capped []string
		for _, c := range curves {
			for _, cell := range c.cells {
				r.Points = append(r.Points, pointOf(c.label(), D.Of(cell.Setting), cell.Value()))
				if cell.Value().Note != "" {
					capped = append(capped, c.label()+", d "+cell.X.Text)
				}
			}
		}
		r.Notes = append(r.Notes, "Hollow markers are the published points, whose bands are not drawn.")
		if len(capped) > 0 {
			const most = 4
			r.Notes = append(r.Notes, fmt.Sprintf("Black dots mark the %d points that hit the cap on trials, among them %s.", len(capped), strings.Join(capped[:min(most, len(capped))], "; ")))
		}
		return r
	}
}

// drawFigure4 has a row of panels for each quantity, on shared axes, and a column for each ratio.
func drawFigure4(curves []curve, published map[string][]figures.Point) *figures.Figure {
	ranges := map[projection.Quantity][2]float64{projection.Variance: {1e-3, 5}, projection.Bias: {3e-3, 1}}
	figure := &figures.Figure{}
	for _, c := range curves {
		title := ratio.Label + " = " + tables.Number(c.ratio).String()
		name := title + ": " + string(c.quantity)
		i := slices.IndexFunc(figure.Panels, func(p figures.Panel) bool { return p.Name == name })
		if i < 0 {
			i = len(figure.Panels)
			y := figures.Axis{Label: string(c.quantity) + " discrepancy", Log: true, Min: ranges[c.quantity][0], Max: ranges[c.quantity][1]}
			figure.Panels = append(figure.Panels, figures.Panel{Name: name, Title: title, X: figures.Axis{Label: "d", Log: true}, Y: y})
		}
		style := slices.Index(covariance.Decays, c.covariance)
		ours := figures.Series{Name: string(c.covariance), Kind: figures.Line, Style: style}
		capped := figures.Series{Name: "hit the cap", Kind: figures.Dots, Style: figures.Neutral}
		for _, cell := range c.cells {
			ours.Points = append(ours.Points, experiment.FigurePoint(cell.X.Number, cell.Value()))
			if cell.Value().Note != "" {
				capped.Points = append(capped.Points, figures.Exact(cell.X.Number, cell.Value().Value))
			}
		}
		rings := figures.Series{Name: ours.Name + ", published", Legend: "published", Kind: figures.Rings, Style: style}
		for _, p := range published[c.label()] {
			rings.Points = append(rings.Points, figures.Exact(p.X, p.Y))
		}
		figure.Panels[i].Series = append(figure.Panels[i].Series, ours, rings)
		if len(capped.Points) > 0 {
			figure.Panels[i].Series = append(figure.Panels[i].Series, capped)
		}
	}
	figure.Columns = len(figure.Panels) / len(ranges)
	return figure
}

// figure4CSV has the columns of the published file, and the trials.
func figure4CSV(curves []curve) []byte {
	lines := [][]string{slices.Concat(figure4Points.words, figure4Points.numbers, []string{"trials"})}
	for _, c := range curves {
		for _, cell := range c.cells {
			e, line := cell.Value(), []string{string(c.quantity), string(c.covariance)}
			for _, v := range []float64{c.ratio, cell.X.Number, e.Value, e.Band.Low, e.Band.High} {
				line = append(line, tables.Number(v).String())
			}
			lines = append(lines, append(line, strconv.Itoa(e.Trials)))
		}
	}
	return tables.EncodeCSV(lines)
}
