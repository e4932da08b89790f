package checks

import (
	"fmt"
	"slices"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/rivals"
	"phaselab/tables"
)

// A forecastCurve is a recovery curve of Figure 2 or 3, with its prediction.
type forecastCurve struct {
	forecast     // of where half the trials recover
	panel, label string
	cell         experiment.GridCell
	rates        pipeline.Node[[]rivals.Rate]
}

// forecastCurves predicts the curves of a figure that have a diagonal B.
func forecastCurves(b *experiment.Builder, figure string) (curves []forecastCurve) {
	g, err := b.Load(File(figure)).LayOut()
	b.Fail(err)
	for _, line := range g.Lines {
		for _, cell := range thinned(b, line.Cells) {
			law, _ := measures.Law(cell.Setting) // The figure itself reports a bad setting.
			setting, unchecked := rivals.SettingOf(law)
			if line.Row.Measure.Formula || unchecked != "" {
				continue
			}
			c := forecastCurve{panel: fmt.Sprintf("n = %d, p = %d", law.N, law.P), label: line.Label(), cell: cell}
			c.Heading = tables.Heading{Name: fmt.Sprintf("%s/n=%d/p=%d", line.Name(), law.N, law.P), Label: c.label + ", " + c.panel}
			at := b.At(c.Name)
			c.simulated, c.predicted = at.Measure(line.Row.Measure, cell.Setting), at.Measure(measures.RivalsMoved, cell.Setting.With(measures.ErrorLevel.Is(0.5)))
			c.cell.Cell = c.simulated
			c.rates = experiment.Then(at, rivals.Transition{Setting: setting}, c.predicted.Node.(pipeline.Node[rivals.Point]))
			curves = append(curves, c)
		}
	}
	return curves
}

// RivalCurves draws the count of rivals through the curves of Figures 2 and 3, whose trials it shares.
func RivalCurves(b *experiment.Builder) func() experiment.Result {
	var curves []forecastCurve
	for _, figure := range thinned(b, []string{"figure2", "figure3"}) {
		curves = append(curves, forecastCurves(b, figure)...)
	}
	return func() experiment.Result {
		figure, halves := &figures.Figure{Columns: 3}, make([]forecast, len(curves))
		for i, c := range curves {
			halves[i] = c.forecast
			c.drawIn(figure)
		}
		comparisons := comparedAll(halves, verdict.Comparison.Within, commonInMoved)
		return experiment.Result{
			Title:   "Recovery without noise, predicted by the count of rivals and simulated",
			Caption: b.Caption("the settings and trials are those of Figures 2 and 3", "Lines are predicted, and dots simulated, with their 95% Wilson intervals.", measures.RivalsMethod),
			Notes:   []string{"The table gives the τₕ at which half the trials recover. A Gaussian B is outside the count's range."},
			Table:   forecastTable(halves), Figure: figure,
			Checks: []verdict.Check{
				verdict.Claim(verdict.Ours, "half-recover", fmt.Sprintf("With equal and with unequal singular values, our count of rivals predicts the τₕ at which half the trials recover to within %g.", commonInMoved), comparisons...).
					Saying(fmt.Sprintf("The widest gap in %d curves is %.3f.", len(curves), widestGap(comparisons))),
			},
		}
	}
}

// drawIn adds the curve to the panel of its size, which it makes if there is none.
func (c forecastCurve) drawIn(figure *figures.Figure) {
	i := slices.IndexFunc(figure.Panels, func(p figures.Panel) bool { return p.Name == c.panel })
	if i < 0 {
		i = len(figure.Panels)
		figure.Panels = append(figure.Panels, figures.Panel{Name: c.panel, Title: c.panel, X: figures.Axis{Label: "τₕ"}, Y: figures.Axis{Label: "recovery rate", Max: 1}})
	}
	panel, curve := &figure.Panels[i], measures.CurveOf(c.cell)
	style, n := len(panel.Series)/2, float64(curve.N)
	predicted := figures.Series{Name: c.label + ", predicted", Style: style}
	for _, r := range c.rates.Value() {
		predicted.Points = append(predicted.Points, figures.Exact(float64(r.Moved)/n, r.Recovery))
	}
	simulated := figures.Series{Name: c.label + ", simulated", Kind: figures.Dots, Style: style}
	for _, p := range curve.Rates.Transition() {
		simulated.Points = append(simulated.Points, experiment.FigurePoint(float64(p.Moved)/n, p.Estimate()))
	}
	panel.Series = append(panel.Series, predicted, simulated)
}
