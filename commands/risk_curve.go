package commands

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/stages/descent/forecast"
	"phaselab/tables"
)

// A riskCurve is the answer of the risk command, as --json prints it.
type riskCurve struct {
	Covariance string      `json:"covariance"`
	D          int         `json:"d"`
	Noise      float64     `json:"noise"`
	Assumption string      `json:"assumption"`
	Points     []riskPoint `json:"points"` // at the n asked for, in rising order
	Out        string      `json:"out"`

	drawn []riskPoint // Points, and more between them
}

type riskPoint struct {
	N        int     `json:"n"`
	MSE      float64 `json:"mse"`
	Bias     float64 `json:"bias"`
	Variance float64 `json:"variance"`
	Ridge    float64 `json:"ridge"`
}

// evaluate predicts at each n or, if none is given, at values up to 2d.
func (c *riskCurve) evaluate(ctx context.Context, model forecast.Model, asked []int) error {
	if asked == nil {
		asked = []int{1}
		for tenths := 1; tenths <= 20; tenths++ {
			asked = append(asked, max(1, c.D*tenths/10))
		}
	}
	slices.Sort(asked)
	for _, n := range fillIn(asked, c.D) {
		if err := ctx.Err(); err != nil {
			return err
		}
		p := model.At(n, c.Noise)
		point := riskPoint{n, p.MSE(), p.Bias, p.Variance, p.Ridge}
		c.drawn = append(c.drawn, point)
		if _, ok := slices.BinarySearch(asked, n); ok {
			c.Points = append(c.Points, point)
		}
	}
	return nil
}

// fillIn adds enough values to the sorted ns to draw a curve through them, and its peak at d.
func fillIn(ns []int, d int) []int {
	low, high := ns[0], ns[len(ns)-1]
	all := slices.Clone(ns)
	for _, n := range experiment.Spread(experiment.Whole, float64(low), float64(high), spansDecades(low, high, d)) {
		all = append(all, int(n.Number))
	}
	for step := 1; step <= d; step *= 2 {
		all = append(all, d-step+1, d+step)
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(n int) bool { return n < low || n > high })
}

// spansDecades reports whether a linear axis would squeeze the peak into its left edge.
func spansDecades(low, high, d int) bool { return high/experiment.WideRange >= max(low, d/5) }

var riskColumns = []struct {
	tables.Heading
	of    func(riskPoint) float64
	panel int
}{
	{tables.Heading{Name: "mse", Label: "MSE"}, func(p riskPoint) float64 { return p.MSE }, 0},
	{tables.Heading{Name: "bias", Label: "bias"}, func(p riskPoint) float64 { return p.Bias }, 0},
	{tables.Heading{Name: "variance", Label: "variance"}, func(p riskPoint) float64 { return p.Variance }, 0},
	{tables.Heading{Name: "ridge", Label: "ridge λ"}, func(p riskPoint) float64 { return p.Ridge }, 1},
}

// result lays the curve out as a table and a figure.
func (c riskCurve) result() experiment.Result {
	o := experiment.Result{
		Title:   "The predicted risk of the least-norm estimator",
		Caption: fmt.Sprintf("Here d = %d, σ² = %g, and Σ has %s.", c.D, c.Noise, c.Covariance),
		Notes: []string{
			weightAssumption,
			"MSE = E‖X⁺y − w*‖² = bias + variance, exact for the surrogate design; i.i.d. rows do worse near n = d. On average X⁺y is the ridge solution (Σ+λI)⁻¹Σw*.",
		},
		Table: &tables.Table{Corner: "n"}, Figure: c.figure(),
	}
	for _, column := range riskColumns {
		o.Table.Columns = append(o.Table.Columns, column.Heading)
	}
	for _, p := range c.Points {
		n := strconv.Itoa(p.N)
		experiment.AddRow(o.Table, n, n, func(j int) estimate.Estimate { return estimate.Exact(riskColumns[j].of(p)) })
	}
	return o
}

func (c riskCurve) figure() *figures.Figure {
	low, high := c.Points[0].N, c.Points[len(c.Points)-1].N
	x := figures.Axis{Label: "n", Log: spansDecades(low, high, c.D), Min: float64(low), Max: float64(high)}
	panels := []figures.Panel{{Name: "risk", X: x, Y: figures.Axis{Label: "MSE"}}, {Name: "ridge", X: x, Y: figures.Axis{Label: "implicit ridge λ"}}}
	for style, column := range riskColumns {
		series, panel := figures.Series{Name: column.Label, Style: style}, &panels[column.panel]
		if low == high {
			series.Kind = figures.Dots
		}
		var positive []float64
		for _, p := range c.drawn {
			y := column.of(p)
			series.Points = append(series.Points, figures.Exact(float64(p.N), y))
			if y > 0 {
				positive = append(positive, y)
			}
		}
		panel.Series = append(panel.Series, series)
		if len(panel.Series) == 1 {
			panel.Y.Log = experiment.IsWide(positive)
			if panel.Y.Log && column.panel == 0 { // A part far below the MSE should not set the scale.
				panel.Y.Min, panel.Y.Max = slices.Min(positive)/10, slices.Max(positive)*math.Sqrt2
			}
		}
	}
	if low >= c.D { // λ is 0 throughout.
		panels = panels[:1]
	}
	return &figures.Figure{Panels: panels, Columns: len(panels)}
}
