package checks

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/theory"
	"phaselab/stages/shuffled/threshold"
	"phaselab/tables"
)

// The values of n over which the oracle transition is followed at a fixed m, and the trials at each.
var (
	growthRows   = experiment.ByProfile[[]int]{Quick: []int{100, 200, 500}, Default: []int{100, 200, 500, 1000, 2000}, Paper: []int{100, 200, 500, 1000, 2000}}
	growthTrials = experiment.ByProfile[int]{Quick: 250, Default: 1000, Paper: 4000}
)

// Sharpening follows the width of the oracle transition as n grows.
func Sharpening(b *experiment.Builder) func() experiment.Result {
	const m = 50
	rows := growthRows.In(b.Profile)
	stage := threshold.Transition{Pool: threshold.Pool{Seed: b.Seed, Trials: growthTrials.In(b.Profile)}, Multiples: floats.Span(make([]float64, 37), 0.7, 1.6)}
	var nodes []pipeline.Node[threshold.Shape]
	for _, n := range rows {
		at := b.At(fmt.Sprint("n = ", n))
		nodes = append(nodes, experiment.Then(at, stage, measures.CriticalSNRs(at, sized(n, m), stage.Trials)...))
	}
	return func() experiment.Result {
		curves := figures.Panel{Name: "error rate", X: figures.Axis{Label: "snr over its median", Min: 0.7, Max: 1.6}, Y: figures.Axis{Label: "error rate", Max: 1}}
		widths := figures.Panel{Name: "width", X: figures.Axis{Label: "n", Log: true}, Y: figures.Axis{Label: "width over median", Max: 0.7}}
		shapes := values(nodes)
		for i, shape := range shapes {
			series := figures.Series{Name: fmt.Sprint("n = ", rows[i]), Style: i}
			for j, rate := range shape.Errors {
				series.Points = append(series.Points, experiment.FigurePoint(stage.Multiples[j], rate.Estimate()))
			}
			curves.Series = append(curves.Series, series)
			series.Kind, series.Points = figures.Dots, []figures.Point{experiment.FigurePoint(float64(rows[i]), shape.Width)}
			widths.Series = append(widths.Series, series)
		}
		first, last := shapes[0].Width, shapes[len(shapes)-1].Width
		return experiment.Result{
			Title: "How the oracle transition sharpens with n",
			Caption: b.Caption(fmt.Sprintf("m = %d and B = I", m), fmt.Sprintf(
				"Left: the error rate of %d trials, against the snr over that at which half fail. Right: the range of snr from 95%% to 5%% error, on the same scale. Bands and bars are 95%% intervals.", stage.Trials)),
			Figure: &figures.Figure{Columns: 2, Panels: []figures.Panel{curves, widths}},
			Checks: []verdict.Check{
				verdict.Claim(verdict.Ours, "sharpens", "With B known, the error rate drops more sharply as n grows, even at a fixed m.", verdict.Compare(first, last).Exceeds()).
					Saying(fmt.Sprintf("From n = %d to %d the range of snr from 95%% to 5%% error narrows from %.2f to %.2f of the median snr.", rows[0], rows[len(rows)-1], first.Value, last.Value)),
			},
		}
	}
}

var remark4Columns = []int{1, 2, 5, 10}

// longerCycles allows for what the count of swaps leaves out, which is a few percent at the smallest n.
const longerCycles = 0.05

// Remark4 fits a power of n to the oracle threshold at small m.
func Remark4(b *experiment.Builder) func() experiment.Result {
	rows := growthRows.In(b.Profile)
	cells := make([][]experiment.Cell, len(remark4Columns))
	for i, m := range remark4Columns {
		for _, n := range rows {
			s := sized(n, m).With(experiment.Trials.Is(growthTrials.In(b.Profile)))
			cells[i] = append(cells[i], b.At(b.Describe(s)).Measure(measures.Threshold, s))
		}
	}
	return func() experiment.Result {
		table := &tables.Table{Corner: "m"}
		var exponents, factors []estimate.Estimate
		var exponent, factor []verdict.Comparison
		for i, m := range remark4Columns {
			var ns []float64
			var shifted []estimate.Estimate
			for j, n := range rows {
				e := cells[i][j].Value()
				e.Value++
				ns, shifted = append(ns, float64(n)), append(shifted, e)
			}
			fit := estimate.FitPowerLaw(ns, shifted)
			exponents, factors = append(exponents, fit.Exponent), append(factors, fit.FactorAt(4/float64(m)))
			exponent = append(exponent, verdict.Against(exponents[i], 4/float64(m)).WithinShare(longerCycles))
			factor = append(factor, verdict.Against(factors[i], theory.SwapFactor(m, measures.DefaultErrorLevel)).WithinShare(longerCycles))
			table.Columns = append(table.Columns, experiment.NumberHeading(float64(m)))
		}
		for j, n := range rows {
			experiment.AddRow(table, fmt.Sprint("n=", n), fmt.Sprint("snr at n = ", n), func(c int) estimate.Estimate { return cells[c][j].Value() })
		}
		experiment.AddRow(table, "exponent", "exponent of n in 1 + snr", func(c int) estimate.Estimate { return exponents[c] }).Rule = true
		experiment.AddRow(table, "exponent-remark4", "4/m", func(c int) estimate.Estimate { return estimate.Exact(float64(exponent[c].Theirs)) })
		experiment.AddRow(table, "factor", "(1 + snr)/n⁴ᐟᵐ", func(c int) estimate.Estimate { return factors[c] }).Rule = true
		experiment.AddRow(table, "factor-swaps", "from counting swaps", func(c int) estimate.Estimate { return estimate.Exact(float64(factor[c].Theirs)) })
		return experiment.Result{
			Title: "Remark 4: the oracle threshold against n⁴ᐟᵐ", Table: table,
			Caption: b.Caption("B = I", cells[0][0].Method, "The exponent is a least-squares slope on log scales, and the factor a geometric mean over n."),
			Notes:   []string{"Remark 4 gives the growth of the threshold, and names no error level. The factor before it comes from our choice of 5% error."},
			Checks: []verdict.Check{
				verdict.Claim(verdict.Claimed, "remark4", "The snr that is needed grows as n⁴ᐟᵐ.", exponent...).
					In("Section 3.2, Remark 4", "for a known B = I, as n grows at a fixed m").
					Saying(fmt.Sprintf("At m = %s, 1 + snr grows as n to the powers %s. Each may be %g%% from 4/m.", list("%.0f", remark4Columns, toFloat), list("%.3g", exponents, valueOf), 100*longerCycles)),
				verdict.Claim(verdict.Ours, "swap-factor", "At 5% error a factor stands before n⁴ᐟᵐ, and counting the pairs of rows that can be swapped gives it.", factor...).
					Saying(fmt.Sprintf("Simulation gives the factors %s, which is %s of the count's; %g%% is allowed.", list("%.2f", factors, valueOf), ratios(factor), 100*longerCycles)),
			},
		}
	}
}
