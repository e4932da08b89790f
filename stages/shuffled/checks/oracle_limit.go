package checks

import (
	"fmt"
	"math"
	"slices"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/population"
	"phaselab/stages/shuffled/theory"
	"phaselab/stages/shuffled/threshold"
	"phaselab/tables"
)

const (
	// rowsPerColumn fixes m/n and p/n along growing n, at a cell of Table 1 and of Table 3.
	rowsPerColumn = 5
	proportional  = "as n, m and p grow in proportion"
)

var (
	oracleLimitRows = []int{500, 1000, 2000, 10_000, 100_000}
	// smallRows come before them, for the width of the transition alone. It narrows slowly, so needs a wide range of n.
	smallRows = []int{125, 250}
	// oracleLimitTrials are for the first of oracleLimitRows. Beyond them the cycle count stands in for simulation.
	oracleLimitTrials = experiment.ByProfile[[]int]{Quick: []int{250, 100}, Default: []int{5000, 1000, 400}, Paper: []int{24_000, 4000, 1600}}
)

// An oracleSize is the oracle threshold at one n, with m = n/rowsPerColumn.
type oracleSize struct {
	n, m             int
	count, simulated experiment.Cell
}

// A limitFormula is a threshold that the paper derives for large systems.
type limitFormula struct {
	name, label string
	at          func(n, m int) float64
}

var (
	limitProp1     = limitFormula{"prop1", "Proposition 1", func(n, m int) float64 { return theory.Prop1(n, m, equalSpectrum) }}
	limitProp2     = limitFormula{"prop2", "Proposition 2", func(n, m int) float64 { return theory.Prop2(n, m, equalSpectrum) }}
	limitRecursion = limitFormula{"recursion", "transition of (7)", population.RecursionThreshold}
	limitFormulas  = []limitFormula{limitProp1, limitProp2, limitRecursion}
)

// percentAbove is the formula's error against the cycle count.
func (f limitFormula) percentAbove(s oracleSize) float64 {
	return 100 * (f.at(s.n, s.m)/s.count.Value().Value - 1)
}

// OracleLimit follows the paper's thresholds for a known B into the limit for which it derives them.
func OracleLimit(b *experiment.Builder) func() experiment.Result {
	trials := oracleLimitTrials.In(b.Profile)
	var sizes []oracleSize
	var shapes []pipeline.Node[threshold.Shape]
	addShape := func(n, trials int) {
		at := b.At(fmt.Sprintf("n = %d: width", n))
		shapes = append(shapes, experiment.Then(at, threshold.Transition{Pool: threshold.Pool{Seed: b.Seed, Trials: trials}}, measures.CriticalSNRs(at, sized(n, n/rowsPerColumn), trials)...))
	}
	for _, n := range smallRows {
		addShape(n, trials[0])
	}
	for i, n := range oracleLimitRows {
		at, s := b.At(fmt.Sprint("n = ", n)), sized(n, n/rowsPerColumn)
		size := oracleSize{n, n / rowsPerColumn, at.Measure(measures.Cycles, s), experiment.Known(estimate.Exact(math.NaN()))}
		if i < len(trials) {
			size.simulated = at.Measure(measures.Threshold, s.With(experiment.Trials.Is(trials[i])))
			addShape(n, trials[i])
		}
		sizes = append(sizes, size)
	}
	return func() experiment.Result {
		method := fmt.Sprintf("A simulated threshold is the snr at which 5%% of the trials fail, ± its bootstrap standard error; there are %s trials.", list("%.0f", trials, toFloat))
		return experiment.Result{
			Title:   "The thresholds for a known B, as n and m grow in proportion",
			Caption: b.Caption(fmt.Sprintf("B = I and m = n/%d", rowsPerColumn), method, sizes[0].count.Method, "The transition of (7) is that of an infinite population."),
			Notes:   []string{"Where simulation would cost too much, our cycle count stands in for it. The figure gives each threshold's excess over that count."},
			Table:   oracleLimitTable(sizes), Figure: oracleLimitFigure(sizes, len(trials)),
			Checks: append(oracleLimitChecks(sizes, len(trials)), sharpCheck(values(shapes))),
		}
	}
}

func oracleLimitTable(sizes []oracleSize) *tables.Table {
	table := &tables.Table{Corner: "n"}
	for _, s := range sizes {
		table.Columns = append(table.Columns, experiment.NumberHeading(float64(s.n)))
	}
	experiment.AddRow(table, "S", "simulated", func(c int) estimate.Estimate { return sizes[c].simulated.Value() })
	experiment.AddRow(table, "cycles", "cycle count", func(c int) estimate.Estimate { return sizes[c].count.Value() })
	for i, f := range limitFormulas {
		experiment.AddRow(table, f.name, f.label, func(c int) estimate.Estimate { return estimate.Exact(f.at(sizes[c].n, sizes[c].m)) }).Rule = i == 0
	}
	return table
}

func oracleLimitFigure(sizes []oracleSize, simulated int) *figures.Figure {
	panel := figures.Panel{Name: "excess", X: figures.Axis{Label: "n", Log: true}, Y: figures.Axis{Label: "excess over the cycle count, %"}}
	for style, f := range limitFormulas {
		series := figures.Series{Name: f.label, Kind: figures.MarkedLine, Style: style}
		for _, s := range sizes {
			series.Points = append(series.Points, figures.Exact(float64(s.n), f.percentAbove(s)))
		}
		panel.Series = append(panel.Series, series)
	}
	dots := figures.Series{Name: "simulated", Kind: figures.Dots, Style: figures.Neutral}
	for _, s := range sizes[:simulated] {
		e, percent := s.simulated.Value(), 100/s.count.Value().Value
		dots.Points = append(dots.Points, experiment.FigurePoint(float64(s.n), estimate.WithError(e.Value*percent-100, e.SE*percent)))
	}
	panel.Series = append(panel.Series, dots)
	return &figures.Figure{Columns: 1, Panels: []figures.Panel{panel}}
}

func oracleLimitChecks(sizes []oracleSize, simulated int) []verdict.Check {
	last := sizes[len(sizes)-1]
	// approaches holds the count to simulation wherever there is one, and a formula to the count at the largest n.
	approaches := func(f limitFormula, name, statement, section string) verdict.Check {
		comparisons := []verdict.Comparison{verdict.Exactly(f.at(last.n, last.m), last.count.Value().Value).WithinShare(countTolerance)}
		for _, s := range sizes[:simulated] {
			comparisons = append(comparisons, verdict.Compare(s.count.Value(), s.simulated.Value()).WithinShare(countTolerance))
		}
		return verdict.Claim(verdict.Claimed, name, statement, comparisons...).In(section, proportional).
			Saying(fmt.Sprintf("At n = %s it is off by %s from our cycle count. The last must be within %g%%, and so must the count be of each simulation.",
				list("%.0f", oracleLimitRows, toFloat), list("%.1f%%", sizes, f.percentAbove), 100*countTolerance))
	}
	var example []verdict.Comparison
	for _, s := range sizes {
		logN, m := math.Log(float64(s.n)), float64(s.m)
		example = append(example, solves17(limitProp2.at(s.n, s.m), s.n, s.m, equalSpectrum),
			verdict.Exactly(limitProp1.at(s.n, s.m), 4*logN/(m-2*logN)).WithinShare(roundoff),
			verdict.Exactly(limitProp2.at(s.n, s.m), 4*logN/(m-6*logN)).WithinShare(roundoff))
	}
	return []verdict.Check{
		approaches(limitProp1, "prop1-limit", "Proposition 1 gives the threshold in a large system.", "Section 3.1"),
		approaches(limitProp2, "prop2-limit", "Proposition 2 gives the threshold in a large system.", "Section 3.2"),
		approaches(limitRecursion, "remark2", "The transition of the recursion (7) is the threshold at which every row is matched.", "Section 2.3, Remark 2"),
		verdict.Claim(verdict.Claimed, "example1", "For B = I, Proposition 1 gives 4 log n/(m − 2 log n), and Proposition 2 gives 4 log n/(m − 6 log n).", example...).
			In("Section 3.2, Example 1", "at any n and m").
			Saying("Our formulas for a general B must give these to nine digits, and the second must solve its equation with the moments of Theorem 2."),
	}
}

func sharpCheck(shapes []threshold.Shape) verdict.Check {
	var ns []float64
	var widths []estimate.Estimate
	for i, n := range slices.Concat(smallRows, oracleLimitRows)[:len(shapes)] {
		ns, widths = append(ns, float64(n)), append(widths, shapes[i].Width)
	}
	exponent := estimate.FitPowerLaw(ns, widths).Exponent
	return verdict.Claim(verdict.Claimed, "sharp", "The error rate drops sharply at the threshold.", verdict.Compare(estimate.Exact(0), exponent).Exceeds()).
		In("Section 3", proportional).
		Saying(fmt.Sprintf("As n doubles from %d, the range of snr from 95%% to 5%% error is %s of the median snr. It goes as n to the power %.2f, which must be clearly negative.",
			smallRows[0], list("%.2f", widths, valueOf), exponent.Value))
}
