package descent

import (
	"fmt"
	"math"
	"slices"

	"phaselab/figures"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/descent/forecast"
	"phaselab/stages/descent/theory"
)

// A riskPanel is one half of Figure 1, with the rows of the experiment file that it draws, and the one that stands for the published points.
type riskPanel struct {
	name, theory, simulated, judged string
	y                               figures.Axis
}

var riskPanels = []riskPanel{
	{"a", "mse-theory", "mse", "mse", figures.Axis{Label: mseQuantity.Label, Log: true, Min: 0.4, Max: 15}},
	{"b", "norm-theory", "norm", "norm-of-50", figures.Axis{Label: normQuantity.Label, Max: 1.05}},
}

func figure1(b *experiment.Builder) func() experiment.Result {
	g, published := b.Grid(b.Load(figure1File)), figure1Points.shipped(b, figure1Published)
	return func() experiment.Result {
		r := g.Result()
		r.Table = nil
		for _, p := range riskPanels {
			p.draw(r.Figure, g, published)
			for _, line := range g.LinesOf(p.judged) {
				for _, c := range line.Cells {
					r.Points = append(r.Points, pointOf(p.curveOf(line), N.Of(c.Setting), c.Value()))
				}
			}
		}
		for _, want := range minimaOverN {
			r.Checks = append(r.Checks, want.check("n", "fewer rows than features", leastBelowD(lineAt(g, "mse-theory", want.kappa))))
		}
		r.Checks = append(r.Checks, exactGaussianCheck(g), implicitRidgeCheck(g))
		return r
	}
}

func kappaOf(line experiment.Line) float64 { return Kappa.Of(line.Cells[0].Setting) }

func lineAt(g *experiment.Grid, row string, kappa float64) experiment.Line {
	lines := g.LinesOf(row)
	return lines[slices.IndexFunc(lines, func(l experiment.Line) bool { return kappaOf(l) == kappa })]
}

func (p riskPanel) curveOf(line experiment.Line) string {
	return figure1Curve(p.name, math.Log10(kappaOf(line)))
}

// draw keeps the theory and the trials of each κ, in one style, and adds the published points.
func (p riskPanel) draw(figure *figures.Figure, g *experiment.Grid, published map[string][]figures.Point) {
	panel := &figure.Panels[slices.IndexFunc(figure.Panels, func(q figures.Panel) bool { return q.Y.Label == p.y.Label })]
	seriesOf := func(line experiment.Line) figures.Series {
		return panel.Series[slices.IndexFunc(panel.Series, func(s figures.Series) bool { return s.Name == line.Label() })]
	}
	var lines, dots, rings []figures.Series
	for style, line := range g.LinesOf(p.theory) {
		formula, trials := seriesOf(line), seriesOf(lineAt(g, p.simulated, kappaOf(line)))
		formula.Style, trials.Style, trials.Legend = style, style, "Gaussian rows"
		lines, dots = append(lines, formula), append(dots, trials)
		rings = append(rings, figures.Series{Name: fmt.Sprintf("published, κ = %g", kappaOf(line)), Legend: "published", Kind: figures.Rings, Style: style, Points: published[p.curveOf(line)]})
	}
	panel.Name, panel.Title, panel.Y, panel.Series = p.name, "("+p.name+")", p.y, slices.Concat(lines, dots, rings)
}

func leastBelowD(line experiment.Line) forecast.Minimum {
	best := forecast.Minimum{MSE: math.Inf(1)}
	for _, c := range line.Cells {
		if n, mse := N.Of(c.Setting), c.Value().Value; n < D.Of(c.Setting) && mse < best.MSE {
			best = forecast.Minimum{At: n, MSE: mse}
		}
	}
	return best
}

func placeOf(c experiment.GridCell) string {
	return fmt.Sprintf("κ = %g, n = %d", Kappa.Of(c.Setting), N.Of(c.Setting))
}

func exactGaussianCheck(g *experiment.Grid) verdict.Check {
	check := verdict.Claim(verdict.Ours, "exact-gaussian", "Our simulation of the mean squared error on Gaussian rows gives the exact answer of the inverse Wishart formula, wherever that applies.")
	for _, line := range g.LinesOf("mse") {
		for _, c := range line.Cells {
			if n, d := N.Of(c.Setting), D.Of(c.Setting); n > d || kappaOf(line) == 1 {
				check.Comparisons = append(check.Comparisons, verdict.Against(c.Value(), theory.GaussianMSE(n, d)).Labelled(placeOf(c)))
			}
		}
	}
	return check
}

// implicitRidgeCheck allows Gaussian rows the gap of order 1/d that the paper conjectures.
func implicitRidgeCheck(g *experiment.Grid) verdict.Check {
	check, d := verdict.Claim(verdict.Ours, "implicit-ridge", "On Gaussian rows too, the average fit has the length of Theorem 2's ridge solution, to within 1/d."), D.Of(g.Setting)
	var widest float64
	for _, line := range g.LinesOf("norm") {
		dense := lineAt(g, "norm-theory", kappaOf(line)).Cells
		for _, c := range line.Cells {
			formula := dense[slices.IndexFunc(dense, func(t experiment.GridCell) bool { return t.X.Number == c.X.Number })].Value().Value
			widest = max(widest, math.Abs(c.Value().Value-formula))
			check.Comparisons = append(check.Comparisons, verdict.Against(c.Value(), formula).Within(1/float64(d)).Labelled(placeOf(c)))
		}
	}
	return check.Saying(fmt.Sprintf("At d = %d the two lengths differ by at most %.4f.", d, widest))
}
