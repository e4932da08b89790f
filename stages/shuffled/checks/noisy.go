package checks

import (
	"fmt"
	"math"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/theory"
	"phaselab/tables"
)

const (
	noisyN, noisyP = 500, 100
	// lastFinite is the largest τₕ at which the simulated threshold is surely finite.
	lastFinite = 0.6
)

var noisyShares = []float64{0.1, 0.2, 0.3, 0.4, 0.5, lastFinite, 0.7}

// A blindPredictor is a non-oracle threshold in snr.
type blindPredictor struct {
	name, label string
	predict     func(theory.Blind) float64
	recorded    ratioRange // what this check has measured
}

// A ratioRange is that of simulated over predicted thresholds, where the prediction is positive and finite.
type ratioRange struct {
	least, most float64
	undefined   int // predictions that are 0 or ∞
}

var (
	byEquation20    = blindPredictor{"equation20", "(20)", func(b theory.Blind) float64 { return theory.Equation20(b.N, b.P, b.TauH) }, ratioRange{1.9, 5.5, 1}}
	byProp3         = blindPredictor{"prop3", "Proposition 3", theory.Blind.Prop3, ratioRange{0.8, 5, 2}}
	blindPredictors = []blindPredictor{byEquation20, byProp3, {name: "prop3-completed", label: "Prop. 3, completed variance", predict: theory.Blind.CompletedProp3}}
)

// BlindAccuracy says how good the paper's non-oracle predictions are. Noisy tests its numbers.
var BlindAccuracy = fmt.Sprintf("At n = %d, m = p = %d, B = I and 10%% to 60%% of rows moved, the simulated threshold was about "+
	"%g to %g times (20) and %g to %g times Proposition 3, where those are positive and finite. Both also gave 0, and Proposition 3 gave ∞, where it was neither.",
	noisyN, noisyP, byEquation20.recorded.least, byEquation20.recorded.most, byProp3.recorded.least, byProp3.recorded.most)

func (p blindPredictor) at(tauH float64) float64 {
	return p.predict(theory.Blind{N: noisyN, P: noisyP, M: noisyP, Spectrum: equalSpectrum, TauH: tauH})
}

func positiveAndFinite(snr float64) bool { return snr > 0 && !math.IsInf(snr, 1) }

// Noisy simulates the snr that estimator (18) needs, which the paper predicts but does not tabulate.
func Noisy(b *experiment.Builder) func() experiment.Result {
	setting := sized(noisyN, noisyP).With(measures.P.Is(noisyP))
	oracle := b.At("oracle").Measure(measures.Threshold, setting)
	var cells []experiment.Cell
	for _, share := range noisyShares {
		cells = append(cells, b.At(fmt.Sprint("τₕ = ", share)).Measure(measures.NoisySearch, setting.With(measures.MovedShare.Is(share))))
	}
	return func() experiment.Result {
		table := &tables.Table{Corner: "τₕ", Fold: 4}
		for _, share := range noisyShares {
			table.Columns = append(table.Columns, experiment.NumberHeading(share))
		}
		experiment.AddRow(table, "S", "simulated", func(c int) estimate.Estimate { return cells[c].Value() })
		for _, p := range blindPredictors {
			experiment.AddRow(table, p.name, p.label, func(c int) estimate.Estimate { return estimate.Exact(p.at(noisyShares[c])) })
		}
		experiment.AddRow(table, "oracle", "oracle, simulated", func(int) estimate.Estimate { return oracle.Value() }).Rule = true
		return experiment.Result{
			Title:   "Non-oracle threshold in snr against the share of rows moved",
			Caption: b.Caption(b.Describe(setting)+", B = I", "Thresholds are at 5% error.", cells[0].Method, "The figure's bars are ±1.96 standard errors."),
			Notes: []string{
				"Where a formula gives no positive snr, we write 0 if any snr would do by it, and ∞ if none would; the figure shows neither. The oracle threshold does not depend on τₕ.",
				"The paper itself notes a gap between these predictions and simulation, in Section C.1.1. This table measures it.",
			},
			Table: table, Figure: noisyFigure(cells, oracle.Value()), Checks: noisyChecks(cells, oracle.Value()),
		}
	}
}

func noisyFigure(cells []experiment.Cell, oracle estimate.Estimate) *figures.Figure {
	const right, steps = 0.8, 160
	simulated := figures.Series{Name: "simulated", Kind: figures.Dots, Style: figures.Neutral}
	for i, c := range cells {
		if positiveAndFinite(c.Value().Value) {
			simulated.Points = append(simulated.Points, experiment.FigurePoint(noisyShares[i], c.Value()))
		}
	}
	panel := figures.Panel{
		Name: "threshold", X: figures.Axis{Label: "share of rows moved, τₕ", Max: right}, Y: figures.Axis{Label: "snr", Log: true, Min: 0.05, Max: 20},
		Series: []figures.Series{simulated}, Marks: []figures.Mark{{Name: "pole of (20)", X: theory.Pole(noisyN, noisyP), Style: figures.Neutral}},
	}
	for i, p := range blindPredictors {
		series := figures.Series{Name: p.label, Style: i}
		for step := 1; step <= steps; step++ {
			if tauH := right * float64(step) / steps; positiveAndFinite(p.at(tauH)) {
				series.Points = append(series.Points, figures.Exact(tauH, p.at(tauH)))
			}
		}
		panel.Series = append(panel.Series, series)
	}
	panel.Series = append(panel.Series, figures.Series{
		Name: "oracle, simulated", Style: len(blindPredictors), Points: []figures.Point{experiment.FigurePoint(0, oracle), experiment.FigurePoint(right, oracle)},
	})
	return &figures.Figure{Columns: 1, Panels: []figures.Panel{panel}}
}

func (p blindPredictor) measured(cells []experiment.Cell) ratioRange {
	r := ratioRange{least: math.Inf(1)}
	for i, share := range noisyShares {
		switch ratio := cells[i].Value().Value / p.at(share); {
		case share > lastFinite:
		case positiveAndFinite(p.at(share)):
			r.least, r.most = min(r.least, ratio), max(r.most, ratio)
		default:
			r.undefined++
		}
	}
	return r
}

func noisyChecks(cells []experiment.Cell, oracle estimate.Estimate) []verdict.Check {
	const stable = 0.15 // about four standard errors of a mean of five searches, and the rounding of a recorded ratio
	var recorded []verdict.Comparison
	for _, p := range []blindPredictor{byEquation20, byProp3} {
		r := p.measured(cells)
		recorded = append(recorded,
			verdict.Exactly(r.least, p.recorded.least).WithinShare(stable), verdict.Exactly(r.most, p.recorded.most).WithinShare(stable), verdict.Exactly(r.undefined, p.recorded.undefined))
	}
	simple, full, first := byEquation20.measured(cells), byProp3.measured(cells), cells[0].Value()
	return []verdict.Check{
		verdict.Claim(verdict.Ours, "size-of-the-gap", "With noise and B unknown, the paper's formulas give only the order of the snr at the one size that we ran. "+BlindAccuracy, recorded...).
			Saying(fmt.Sprintf("In this run the ratios are %.2f to %.2f, and %.2f to %.2f. Each must be within %g%% of the one stated.", simple.least, simple.most, full.least, full.most, 100*stable)),
		verdict.Claim(verdict.Ours, "above-oracle", "With only a tenth of the rows moved, not knowing B already calls for a higher snr.", verdict.Compare(first, oracle).Exceeds()).
			Saying(fmt.Sprintf("The snr needed is %.3f, and with B known it is %.3f.", first.Value, oracle.Value)),
	}
}
