package report

import (
	"math"
	"slices"

	"phaselab/figures"
	"phaselab/pipeline/artifact/summary"
	"phaselab/pipeline/verdict"
)

// Overview draws each paper's printed numbers against the rerun's, and beside that their gaps. There is none without such numbers.
func Overview(papers []summary.Paper) (figure figures.Figure, ok bool) {
	const margin = 1.3 // of the diagonal beyond the numbers
	figure.Columns = 2
	style := 0
	for _, paper := range papers {
		var values, gaps []figures.Series
		var all []float64
		for _, o := range paper.Outputs {
			value := figures.Series{Name: o.Name, Kind: figures.Dots, Style: style}
			gap := value
			for _, c := range printedNumbers(o) {
				value.Points = append(value.Points, figures.Exact(float64(c.Theirs), float64(c.Ours)))
				gap.Points = append(gap.Points, figures.Exact(float64(c.Theirs), 100*c.Gap()))
				all = append(all, float64(c.Theirs), float64(c.Ours))
			}
			if value.Points != nil {
				values, gaps, style = append(values, value), append(gaps, gap), style+1
			}
		}
		if all == nil {
			continue
		}
		low, high := slices.Min(all), slices.Max(all)
		room := (margin - 1) * max(high-low, math.Abs(high)/100) / 3
		x := figures.Axis{Label: "published", Min: low - room, Max: high + room}
		if low > 0 && high > 10*low {
			x.Log, x.Min, x.Max = true, low/margin, high*margin
		}
		y := x
		y.Label = "rerun"
		equal := func(from, to float64) []figures.Series {
			return []figures.Series{{Name: "rerun = published", Style: figures.Neutral, Points: []figures.Point{figures.Exact(x.Min, from), figures.Exact(x.Max, to)}}}
		}
		figure.Panels = append(figure.Panels,
			figures.Panel{Title: paper.Short, X: x, Y: y, Series: append(values, equal(x.Min, x.Max)...)},
			figures.Panel{Title: paper.Short, X: x, Y: figures.Axis{Label: "rerun above published, %"}, Series: append(gaps, equal(0, 0)...)})
	}
	return figure, figure.Panels != nil
}

// printedNumbers lists the comparisons of an output's single numbers with the paper's.
func printedNumbers(o summary.Output) (numbers []verdict.Comparison) {
	for _, f := range o.Numbers() {
		if c := f.Outcomes[0].Comparison; f.Whose == verdict.Printed && !math.IsNaN(c.Gap()) && !math.IsInf(c.Gap(), 0) {
			numbers = append(numbers, c)
		}
	}
	return numbers
}
