package stages

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"phaselab/figures"
	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/alternating"
	"phaselab/stages/shuffled/curve"
	"phaselab/stages/shuffled/theory"
)

// The measures that are whole curves against τₕ. An experiment of these is a figure.
const (
	recoveryMeasure   = "recovery-curve"
	equation20Measure = "equation20-curve"
)

var curveAxes = map[string]figures.Axis{
	recoveryMeasure:   {Label: recoveryRate, Min: 0, Max: 1},
	equation20Measure: {Label: "predicted snr", Log: true, Min: 0.1, Max: 1000},
}

// A plotted is one row of a curve experiment at one value of its sweep.
type plotted struct {
	point
	row      Row
	label    string
	column   int
	recovery pipeline.Node[curve.Curve] // unset for a formula
}

func (p plotted) simulated() bool { return p.row.Measure == recoveryMeasure }

func (p plotted) pole() float64 { return theory.Pole(p.n, p.p) }

// crossing returns the τₕ at which the recovery rate falls through level.
func (p plotted) crossing(level float64) estimate.Estimate {
	e := p.recovery.Value().Crossing(level)
	e.Value, e.SE = e.Value/float64(p.n), e.SE/float64(p.n)
	return e
}

func (at site) recoveryCurve(pt point) (pipeline.Node[curve.Curve], string, error) {
	setting, err := pt.unknownB()
	if err != nil {
		return pipeline.Node[curve.Curve]{}, "", err
	}
	trials := cmp.Or(pt.trials, at.Profile.curveTrials)
	plan := curve.Plan{Seed: at.Seed, Setting: setting, Trials: trials, ShardSize: at.blindShardSize(setting)}
	method := fmt.Sprintf("Each point is the share of %d trials that match every row, with its 95%% Wilson band; a curve stops where it is flat.", trials)
	if pt.estimator == Alternating {
		plan.ShardSize = alternatingShardSize(setting)
		return pipeline.Plan(at.Graph, at.estimates(), at.trials(0).Group, alternating.Plan(plan)), method, checkShards(trials, plan.ShardSize)
	}
	return pipeline.Plan(at.Graph, at.estimates(), at.trials(0).Group, plan), method, checkShards(trials, plan.ShardSize)
}

func isCurve(measure string) bool {
	_, ok := curveAxes[measure]
	return ok
}

// curves adds an experiment whose swept key makes panels, each with τₕ across.
func (b *Builder) curves(g grid) (Pending, error) {
	pending := Pending{Name: g.Name}
	var all []plotted
	var methods []string
	err := g.each(b, func(at site, line gridLine, c *gridCell) error {
		pt, err := c.setting.resolve()
		if err != nil {
			return err
		}
		p := plotted{point: pt, row: line.row, label: line.label(""), column: slices.IndexFunc(g.across.values, func(v axisValue) bool { return v.text == c.x.text })}
		switch {
		case p.column < 0:
			return fault.Input("%s makes the panels, so every curve must have the same values of it", g.across.key)
		case p.simulated():
			var method string
			p.recovery, method, err = at.recoveryCurve(pt)
			pending.Nodes, methods = append(pending.Nodes, p.recovery), append(methods, method)
			c.value = func() estimate.Estimate { return p.crossing(0.5) }
		default:
			c.cell = closedForm(estimate.Exact(p.pole()))
		}
		all = append(all, p)
		return err
	})
	pending.Finish = func() Output {
		o := Output{Name: g.Name, Title: g.Title, Caption: b.caption(g.shared(), methods...), Notes: g.Notes, Figure: curveFigure(g, all)}
		if g.claims != nil {
			o.Claims = g.claims(slices.DeleteFunc(slices.Clone(all), func(p plotted) bool { return !p.simulated() }))
		} else {
			o.Table = g.table()
			o.Notes = append(slices.Clone(o.Notes), "The table gives the τₕ at which half the trials recover, ± its standard error, and for (20) its pole.")
		}
		return o
	}
	return pending, err
}

// curveFigure has a panel for each measure at each value of the sweep, all on one range of τₕ.
func curveFigure(g grid, all []plotted) *figures.Figure {
	var kinds []string
	for _, row := range g.Rows {
		kinds = appendNew(kinds, row.Measure)
	}
	x := movedAxis(all)
	return g.arrange(len(kinds), len(g.across.values), func(kind, column int) figures.Panel {
		title, y := g.across.label(g.across.values[column]), curveAxes[kinds[kind]]
		p := figures.Panel{Name: title + ": " + y.Label, Title: title, X: x, Y: y}
		for _, curve := range all {
			if curve.column == column && curve.row.Measure == kinds[kind] {
				addCurve(&p, curve)
			}
		}
		if len(slices.CompactFunc(slices.Clone(p.Marks), func(a, b figures.Mark) bool { return a.X == b.X })) == 1 {
			p.Marks = []figures.Mark{{Name: p.Marks[0].Name, X: p.Marks[0].X, Style: figures.Neutral}}
		}
		return p
	})
}

// movedAxis spans every point and pole, to the next twentieth.
func movedAxis(all []plotted) figures.Axis {
	low, high := 1.0, 0.0
	for _, p := range all {
		first, last := p.pole()-0.1, p.pole()
		if p.simulated() {
			c := p.recovery.Value()
			first, last = min(p.pole(), float64(c[0].Moved)/float64(p.n)), max(p.pole(), float64(c[len(c)-1].Moved)/float64(p.n))
		}
		low, high = min(low, first), max(high, last)
	}
	return figures.Axis{Label: "share of rows moved, τₕ", Min: max(0, math.Ceil(low*20-1.2)/20), Max: min(1, math.Floor(high*20+1.2)/20)}
}

func addCurve(panel *figures.Panel, p plotted) {
	series := figures.Series{Name: p.label, Kind: figures.MarkedLine, Style: len(panel.Series)}
	if p.simulated() {
		for _, point := range p.recovery.Value() {
			series.Points = append(series.Points, ratePoint(float64(point.Moved)/float64(p.n), point.Rate))
		}
	} else {
		series.Kind, series.Points = figures.Line, equation20Points(p, panel.X.Min, panel.Y.Max)
		if series.Style == 0 {
			series.Style = figures.Neutral
		}
	}
	panel.Series = append(panel.Series, series)
	panel.Marks = append(panel.Marks, figures.Mark{Name: "pole of (20)", X: p.pole(), Style: series.Style})
}

func ratePoint(x float64, rate estimate.Rate) figures.Point {
	low, high := rate.Band()
	return figures.Point{X: x, Y: rate.Share(), Low: low, High: high, SE: rate.SE(), Trials: rate.Trials}
}

// equation20Points closes in on the pole until the curve has left the axis. Where (20) is negative it has no points.
func equation20Points(p plotted, from, top float64) []figures.Point {
	const approach = 0.88 // of the distance that is left, at each point
	var points []figures.Point
	pole := p.pole()
	for gap := pole - max(from, 2/float64(p.n)); gap > 1e-9; gap = max(gap*approach, gap-0.01) {
		snr := theory.Equation20(p.n, p.p, pole-gap)
		if snr > 0 {
			points = append(points, figures.Exact(pole-gap, snr))
		}
		if snr > top {
			break
		}
	}
	return points
}
