package checks

import (
	"fmt"
	"math"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/tables"
)

// How far off the count of rivals may be, besides sampling error: in τₕ where errors are rare and where they are common, and in snr.
const rareInMoved, commonInMoved, rivalsInSNR = 0.005, 0.01, 0.04

// thinned keeps the first item alone in a rough profile, as predictions cost the same in any.
func thinned[T any](b *experiment.Builder, items []T) []T {
	if b.Profile.Rough() {
		return items[:1]
	}
	return items
}

// A forecast is a prediction by the count of rivals, beside what another output simulates.
type forecast struct {
	tables.Heading
	x                    float64
	predicted, simulated experiment.Cell
}

func (f forecast) compared() verdict.Comparison {
	return verdict.Compare(f.predicted.Value(), f.simulated.Value()).Labelled(f.Label)
}

func comparedAll(forecasts []forecast, allow func(verdict.Comparison, float64) verdict.Comparison, tolerance float64) []verdict.Comparison {
	comparisons := make([]verdict.Comparison, len(forecasts))
	for i, f := range forecasts {
		comparisons[i] = allow(f.compared(), tolerance)
	}
	return comparisons
}

func widestGap(comparisons []verdict.Comparison) (widest float64) {
	for _, c := range comparisons {
		widest = max(widest, math.Abs(gap(c)))
	}
	return widest
}

// forecastTable has a row for each forecast, and a rule between groups.
func forecastTable(groups ...[]forecast) *tables.Table {
	table := &tables.Table{Corner: "threshold", Columns: []tables.Heading{{Name: "predicted", Label: "predicted"}, {Name: "simulated", Label: "simulated"}}}
	for g, group := range groups {
		for i, f := range group {
			cells := []estimate.Estimate{f.predicted.Value(), f.simulated.Value().WithoutStd()}
			row := experiment.AddRow(table, f.Name, f.Label, func(c int) estimate.Estimate { return cells[c] })
			row.Decimals, row.Rule = 3, g > 0 && i == 0
		}
	}
	return table
}

// table3Forecasts predicts one row of Table 3 at an error level.
func table3Forecasts(b *experiment.Builder, row, label string, level float64) (forecasts []forecast) {
	g, err := b.Load(File("table3")).LayOut()
	b.Fail(err)
	for _, line := range g.LinesOf(row) {
		for _, c := range thinned(b, line.Cells) {
			p := measures.P.Of(c.Setting)
			f := forecast{Heading: tables.Heading{Name: fmt.Sprint(row, "/p=", p), Label: fmt.Sprint("τₕ at ", label, ", p = ", p)}, x: float64(p)}
			f.simulated = b.At(f.Name).Measure(line.Row.Measure, c.Setting)
			f.predicted = b.At(f.Name).Measure(measures.RivalsMoved, c.Setting.With(measures.ErrorLevel.Is(level)))
			forecasts = append(forecasts, f)
		}
	}
	return forecasts
}

// noisyForecasts predicts the finite thresholds of Noisy.
func noisyForecasts(b *experiment.Builder) (forecasts []forecast) {
	for _, share := range thinned(b, noisyShares) {
		if share > lastFinite {
			break
		}
		s := sized(noisyN, noisyP).With(measures.MovedShare.Is(share))
		f := forecast{Heading: tables.Heading{Name: fmt.Sprint("snr/moved_share=", share), Label: fmt.Sprint("snr at 5% error, τₕ = ", share)}, x: share}
		f.simulated, f.predicted = b.At(f.Name).Measure(measures.NoisySearch, s), b.At(f.Name).Measure(measures.RivalsSNR, s)
		forecasts = append(forecasts, f)
	}
	return forecasts
}

// Rivals sets the count of rivals beside Table 3 and the thresholds of Noisy, whose trials it shares.
func Rivals(b *experiment.Builder) func() experiment.Result {
	rare, common := table3Forecasts(b, "S-error5", "5% error", 0.05), table3Forecasts(b, "S", "5% recovery", 0.95)
	noisy := noisyForecasts(b)
	return func() experiment.Result {
		atRare, atCommon := comparedAll(rare, verdict.Comparison.Within, rareInMoved), comparedAll(common, verdict.Comparison.Within, commonInMoved)
		withNoise := comparedAll(noisy, verdict.Comparison.WithinShare, rivalsInSNR)
		inTable3 := func(name, level string, tolerance float64, comparisons []verdict.Comparison) verdict.Check {
			return verdict.Claim(verdict.Ours, name, fmt.Sprintf("At Table 3's settings, our count of rivals predicts the τₕ of %s to within %g, besides sampling error.", level, tolerance), comparisons...).
				Saying(fmt.Sprintf("The widest gap is %.3f.", widestGap(comparisons)))
		}
		return experiment.Result{
			Title: "The non-oracle threshold, predicted by the count of rivals and simulated",
			Caption: b.Caption(fmt.Sprintf("n = %d, m = p and B = I, with no noise for τₕ and p = %d for the snr", noisyN, noisyP), measures.RivalsMethod,
				"Simulated values are those of Table 3 and of check-noisy, ± their standard errors."),
			Table: forecastTable(rare, common, noisy),
			Figure: &figures.Figure{Columns: 2, Panels: []figures.Panel{
				forecastPanel("noiseless", "without noise", figures.Axis{Label: "p"}, figures.Axis{Label: "threshold in τₕ"}, rare, common),
				forecastPanel("noisy", fmt.Sprint("p = ", noisyP), figures.Axis{Label: "share of rows moved, τₕ"}, figures.Axis{Label: "snr", Log: true}, noisy),
			}},
			Checks: []verdict.Check{
				inTable3("rare-errors", "5% error", rareInMoved, atRare), inTable3("common-errors", "5% recovery", commonInMoved, atCommon),
				verdict.Claim(verdict.Ours, "with-noise", fmt.Sprintf("With 10%% to 60%% of rows moved, our count of rivals predicts the snr to within %g%%, besides sampling error.", 100*rivalsInSNR), withNoise...).
					Saying(fmt.Sprintf("It gives %s of the simulated threshold.", ratios(withNoise))),
			},
		}
	}
}

// forecastPanel draws the forecasts at 5% error, and any at 5% recovery.
func forecastPanel(name, title string, x, y figures.Axis, groups ...[]forecast) figures.Panel {
	panel := figures.Panel{Name: name, Title: title, X: x, Y: y}
	for style, group := range groups {
		level := []string{"5% error", "5% recovery"}[style]
		predicted := figures.Series{Name: "predicted, " + level, Style: style}
		simulated := figures.Series{Name: "simulated, " + level, Kind: figures.Dots, Style: style}
		for _, f := range group {
			predicted.Points = append(predicted.Points, figures.Exact(f.x, f.predicted.Value().Value))
			simulated.Points = append(simulated.Points, experiment.FigurePoint(f.x, f.simulated.Value()))
		}
		panel.Series = append(panel.Series, predicted, simulated)
	}
	return panel
}

// predict adds a prediction outside the measures, which refuse a Π that is not uniform and an n that is very large.
func predict[S pipeline.Source[Out], Out any](at experiment.Place, stage S) pipeline.Node[Out] {
	return experiment.Add(at, "predictions", stage)
}
