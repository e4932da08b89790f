package stages

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"phaselab/figures"
	"phaselab/internal/fault"
	"phaselab/internal/sheet"
	"phaselab/pipeline/estimate"
	"phaselab/stages/descent/forecast"
	"phaselab/tables"
)

// WeightAssumption is what a risk assumes about w*, which a spectrum alone does not fix.
const WeightAssumption = "The true weights w* have norm 1 and are spread evenly over the eigenvectors of Σ, which also gives the mean MSE over a random direction. For another norm, multiply the bias by ‖w*‖²."

// A RiskQuery asks for Theorems 1 and 2 against n.
type RiskQuery struct {
	Setting Setting // its covariance, d, kappa and noise
	File    string  // of eigenvalues, in place of a named covariance
	N       []int   // nil picks values up to 2d
}

// A RiskCurve answers a RiskQuery.
type RiskCurve struct {
	Covariance string // in words
	D          int
	Noise      float64
	Points     []RiskPoint // at the n asked for, in rising order
	plotted    []RiskPoint // those, and more between them
}

// A RiskPoint is the prediction at one n.
type RiskPoint struct {
	N int
	forecast.Prediction
}

// PredictRisk checks the query and evaluates the theory.
func PredictRisk(ctx context.Context, q RiskQuery) (RiskCurve, error) {
	if err := within("noise", q.Setting.Noise, 0, maxNoise); err != nil {
		return RiskCurve{}, err
	}
	for _, n := range q.N {
		if err := within("n", &n, 1, maxSamples); err != nil {
			return RiskCurve{}, err
		}
	}
	tau, words, err := q.eigenvalues()
	if err != nil {
		return RiskCurve{}, err
	}
	curve, model := RiskCurve{Covariance: words, D: len(tau), Noise: valueOr(q.Setting.Noise, 1)}, forecast.NewModel(tau)
	asked := slices.Sorted(slices.Values(q.N))
	if q.N == nil {
		asked = []int{1}
		for tenths := 1; tenths <= 20; tenths++ {
			asked = append(asked, max(1, curve.D*tenths/10))
		}
	}
	for _, n := range fillIn(asked, curve.D) {
		if err := ctx.Err(); err != nil {
			return RiskCurve{}, err
		}
		point := RiskPoint{n, model.At(n, curve.Noise)}
		curve.plotted = append(curve.plotted, point)
		if _, ok := slices.BinarySearch(asked, n); ok {
			curve.Points = append(curve.Points, point)
		}
	}
	return curve, nil
}

// fillIn adds enough values to the sorted ns to draw a curve through them, and its peak at d.
func fillIn(ns []int, d int) []int {
	low, high := ns[0], ns[len(ns)-1]
	all := slices.Concat(ns, sweepOf("n", spread(float64(low), float64(high), spansDecades(low, high, d))).N)
	for step := 1; step <= d; step *= 2 {
		all = append(all, d-step+1, d+step)
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(n int) bool { return n < low || n > high })
}

// spansDecades reports whether a linear axis would squeeze the peak into its left edge.
func spansDecades(low, high, d int) bool { return high/wideRange >= max(low, d/5) }

func (q RiskQuery) eigenvalues() (tau []float64, words string, err error) {
	if q.File != "" {
		return readEigenvalues(q.File)
	}
	spectrum, err := q.Setting.resolveCovariance()
	if err != nil {
		return nil, "", err
	}
	if words = fmt.Sprintf("the %s spectrum", spectrum.Name); spectrum.Kappa > 0 {
		words += fmt.Sprintf(" with κ = %g, scaled to tr Σ⁻¹ = d", spectrum.Kappa)
	}
	return spectrum.Eigenvalues(), words, nil
}

func readEigenvalues(path string) (tau []float64, words string, err error) {
	const least, most = 1e-100, 1e100 // so that no sum or product overflows
	file, err := sheet.Read(path)
	if err != nil {
		return nil, "", err
	}
	items, err := file.List("eigenvalue")
	if err != nil {
		return nil, "", err
	}
	if len(items) > maxDimension {
		return nil, "", fault.Input("%s lists %d eigenvalues; the limit is %d", path, len(items), maxDimension)
	}
	tau = make([]float64, len(items))
	for i, item := range items {
		switch tau[i] = item.Value; {
		case item.Value <= 0:
			return nil, "", fault.Input("%s:%d: eigenvalue %d is %g, but all must be positive: leave out directions without variance, and any header that is a number", path, item.Line, i+1, item.Value)
		case !(least <= item.Value && item.Value <= most):
			return nil, "", fault.Input("%s:%d: eigenvalue %d is %g; it must be from %g to %g", path, item.Line, i+1, item.Value, least, most)
		}
	}
	words = fmt.Sprintf("the eigenvalues in %s, from %.4g down to %.4g", filepath.Base(path), slices.Max(tau), slices.Min(tau))
	return tau, words + emptyLines(file, items[0].Line, items[len(items)-1].Line), nil
}

// emptyLines names the gaps within a list, since each may be a lost value.
func emptyLines(file *sheet.Sheet, from, to int) string {
	var first, count int
	for i, row := range file.Rows[1:] {
		if next := file.Rows[i].Line + 1; from < next && next < row.Line && row.Line <= to {
			first, count = cmp.Or(first, next), count+row.Line-next
		}
	}
	switch count {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(" (line %d is empty and is left out)", first)
	}
	return fmt.Sprintf(" (line %d and %d more are empty and are left out)", first, count-1)
}

var riskColumns = []struct {
	tables.Heading
	of    func(forecast.Prediction) float64
	panel int
}{
	{tables.Heading{Name: "mse", Label: "MSE"}, forecast.Prediction.MSE, 0},
	{tables.Heading{Name: "bias", Label: "bias"}, biasOf, 0},
	{tables.Heading{Name: "variance", Label: "variance"}, varianceOf, 0},
	{tables.Heading{Name: "ridge", Label: "ridge λ"}, ridgeOf, 1},
}

// Output lays the curve out as a table and a figure.
func (c RiskCurve) Output() Output {
	o := Output{
		Name: "risk", Title: "The predicted risk of the least-norm estimator",
		Caption: fmt.Sprintf("Here d = %d, σ² = %g, and Σ has %s.", c.D, c.Noise, c.Covariance),
		Notes: []string{
			WeightAssumption,
			"MSE = E‖X⁺y − w*‖² = bias + variance, exact for the surrogate design; i.i.d. rows do worse near n = d. On average X⁺y is the ridge solution (Σ+λI)⁻¹Σw*.",
		},
		Table: &tables.Table{Corner: "n"}, Figure: c.figure(),
	}
	for _, column := range riskColumns {
		o.Table.Columns = append(o.Table.Columns, column.Heading)
	}
	for _, p := range c.Points {
		row := tables.Row{Heading: tables.Heading{Name: strconv.Itoa(p.N), Label: strconv.Itoa(p.N)}}
		for _, column := range riskColumns {
			row.Cells = append(row.Cells, tableCell(estimate.Exact(column.of(p.Prediction))))
		}
		o.Table.Rows = append(o.Table.Rows, row)
	}
	return o
}

func (c RiskCurve) figure() *figures.Figure {
	low, high := c.Points[0].N, c.Points[len(c.Points)-1].N
	x := figures.Axis{Label: "n", Log: spansDecades(low, high, c.D), Min: float64(low), Max: float64(high)}
	panels := []figures.Panel{{Name: "risk", X: x, Y: figures.Axis{Label: riskQuantity}}, {Name: "ridge", X: x, Y: figures.Axis{Label: ridgeQuantity}}}
	for style, column := range riskColumns {
		series, panel := figures.Series{Name: column.Label, Style: style}, &panels[column.panel]
		if low == high {
			series.Kind = figures.Dots
		}
		var positive []float64
		for _, p := range c.plotted {
			y := column.of(p.Prediction)
			series.Points = append(series.Points, figures.Exact(float64(p.N), y))
			if y > 0 {
				positive = append(positive, y)
			}
		}
		if panel.Series = append(panel.Series, series); len(panel.Series) == 1 {
			panel.Y.Log = isWide(positive)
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
