package measures

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/curve"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
)

var (
	predictedSNR = experiment.Quantity{Label: "predicted snr"}
	curveAxes    = map[experiment.Quantity]figures.Axis{
		recoveryRate: {Label: recoveryRate.Label, Min: 0, Max: 1},
		predictedSNR: {Label: predictedSNR.Label, Log: true, Min: 0.1, Max: 1000},
	}
	againstMoved = &experiment.Curves{
		Figure: curveFigure,
		Note:   "The table gives the τₕ at which half the trials recover, ± its standard error, and for (20) its pole.",
	}
)

func asCurve(m experiment.Measure) experiment.Measure {
	m.Curves = againstMoved
	return m
}

func addCurve(r request) (experiment.Cell, error) {
	trials := r.trials(rateTrials)
	node, err := r.estimator.curve(r, trials)
	return experiment.Cell{
		Node:   node,
		Series: func() []experiment.Series { return r.estimator.curveSeries(r, node, trials) },
		Value:  func() estimate.Estimate { return Curve{r.law, node.Value()}.Crossing(0.5) },
		Method: fmt.Sprintf("Each point is the share of %d trials that match every row, with its 95%% Wilson band. Where a curve is flat, a point has %d trials and no band.", trials, min(trials, curve.TailTrials)),
	}, cmp.Or(r.refuseOracle(), err)
}

// A Curve is one cell of an experiment of curves. That of (20) has no Rates.
type Curve struct {
	model.Regression
	Rates curve.Curve
}

// CurveOf reads a cell once the graph has run.
func CurveOf(c experiment.GridCell) Curve {
	law, _ := Law(c.Setting) // It passed when the cell was added.
	if node, simulated := c.Node.(pipeline.Node[curve.Curve]); simulated {
		return Curve{law, node.Value()}
	}
	return Curve{Regression: law}
}

// Pole returns the τₕ at which (20) becomes infinite.
func (c Curve) Pole() float64 { return theory.Pole(c.N, c.P) }

// Crossing returns the τₕ at which the recovery rate falls through level.
func (c Curve) Crossing(level float64) estimate.Estimate {
	e := c.Rates.Crossing(level)
	e.Value, e.SE = e.Value/float64(c.N), e.SE/float64(c.N)
	return e
}

func (c Curve) share(p curve.Point) float64 { return float64(p.Moved) / float64(c.N) }

// curveFigure has a panel for each measure at each value of the sweep, all on one range of τₕ.
func curveFigure(g *experiment.Grid) *figures.Figure {
	var quantities []experiment.Quantity
	for _, row := range g.Rows {
		if !slices.Contains(quantities, row.Measure.Quantity) {
			quantities = append(quantities, row.Measure.Quantity)
		}
	}
	x := movedAxis(g)
	return g.Arrange(len(quantities), len(g.Across()), func(quantity, column int) figures.Panel {
		title, y := g.ColumnTitle(g.Across()[column]), curveAxes[quantities[quantity]]
		p := figures.Panel{Name: title + ": " + y.Label, Title: title, X: x, Y: y}
		for _, line := range g.Lines {
			for _, c := range line.Cells {
				if c.X.Text == g.Across()[column].Text && line.Row.Measure.Quantity == quantities[quantity] {
					CurveOf(c).draw(&p, line.Label())
				}
			}
		}
		if len(slices.CompactFunc(slices.Clone(p.Marks), func(a, b figures.Mark) bool { return a.X == b.X })) == 1 {
			p.Marks = []figures.Mark{{Name: p.Marks[0].Name, X: p.Marks[0].X, Style: figures.Neutral}}
		}
		return p
	})
}

// movedAxis spans every transition and pole, to the next twentieth.
func movedAxis(g *experiment.Grid) figures.Axis {
	low, high := 1.0, 0.0
	for _, line := range g.Lines {
		for _, cell := range line.Cells {
			c := CurveOf(cell)
			first, last := c.Pole()-0.1, c.Pole()
			if points := c.Rates.Transition(); len(points) > 0 {
				first, last = c.share(points[0]), c.share(points[len(points)-1])
			}
			low, high = min(low, first, c.Pole()), max(high, last, c.Pole())
		}
	}
	return figures.Axis{Label: "share of rows moved, τₕ", Min: max(0, math.Ceil(low*20-1.2)/20), Max: min(1, math.Floor(high*20+1.2)/20)}
}

func (c Curve) draw(panel *figures.Panel, label string) {
	series := figures.Series{Name: label, Kind: figures.MarkedLine, Style: len(panel.Series)}
	for _, point := range c.Rates {
		p := experiment.FigurePoint(c.share(point), point.Estimate())
		if point.Tail {
			p.Low, p.High = math.NaN(), math.NaN() // Its width would only show the few trials.
		}
		series.Points = append(series.Points, p)
	}
	if c.Rates == nil {
		series.Kind, series.Points = figures.Line, c.equation20(panel.X.Min, panel.Y.Max)
		series.Style = cmp.Or(series.Style, figures.Neutral)
	}
	panel.Series = append(panel.Series, series)
	panel.Marks = append(panel.Marks, figures.Mark{Name: "pole of (20)", X: c.Pole(), Style: series.Style})
}

// equation20 closes in on the pole until the curve has left the axis. Where (20) is negative it has no points.
func (c Curve) equation20(from, top float64) []figures.Point {
	const approach = 0.88 // of the distance that is left, at each point
	var points []figures.Point
	pole := c.Pole()
	for gap := pole - max(from, 2/float64(c.N)); gap > 1e-9; gap = max(gap*approach, gap-0.01) {
		snr := theory.Equation20(c.N, c.P, pole-gap)
		if snr > 0 {
			points = append(points, figures.Exact(pole-gap, snr))
		}
		if snr > top {
			break
		}
	}
	return points
}
