package recovery

import (
	"math"
	"slices"

	"phaselab/figures"
)

// figure shows how well the rows fit before and after, where they went, and how sure that is.
func (j *Join) figure() figures.Figure {
	const leastMisfit = 0.1 // A log axis would give most of its room to rows that fit by luck.
	rows := figures.Axis{Label: "row of Y"}
	misfit := figures.Axis{Label: "misfit (noise = 1)", Log: true, Min: leastMisfit * 0.8, Max: 10}
	for _, p := range j.pairs {
		for _, v := range []float64{p.before, p.after} {
			if v*1.3 > misfit.Max && !math.IsInf(v, 0) {
				misfit.Max = v * 1.3
			}
		}
	}
	after := "After matching"
	if !j.result.Trusted {
		after += " (not trusted)"
	}
	return figures.Figure{Columns: 2, Panels: []figures.Panel{
		{Name: "before", Title: "As given", X: rows, Y: misfit, Series: j.scatter(func(p pair) float64 { return max(p.before, leastMisfit) })},
		{Name: "after", Title: after, X: rows, Y: misfit, Series: j.scatter(func(p pair) float64 { return max(p.after, leastMisfit) })},
		{Name: "matching", Title: "Partner", X: rows, Y: figures.Axis{Label: "row of X"}, Series: j.scatter(func(p pair) float64 {
			if p.x < 0 {
				return math.NaN()
			}
			return float64(p.x + 1)
		})},
		{Name: "confidence", Title: "Confidence", X: rows, Y: figures.Axis{Label: "confidence", Min: -0.05, Max: 1.05}, Series: j.scatter(func(p pair) float64 { return p.confidence })},
	}}
}

// scatter plots a value by row, with a series for each status. Each is thinned alone, so rare ones all show.
func (j *Join) scatter(value func(pair) float64) []figures.Series {
	const mostPoints = 250
	var all []figures.Series
	for style, s := range []status{kept, moved, unsure, unmatched} {
		pairs := slices.DeleteFunc(slices.Clone(j.pairs), func(p pair) bool { return p.status != s || math.IsNaN(value(p)) })
		series := figures.Series{Name: string(s), Kind: figures.Dots, Style: style}
		shown := min(len(pairs), mostPoints)
		for i := range shown {
			p := pairs[i*len(pairs)/shown]
			series.Points = append(series.Points, figures.Exact(float64(p.y+1), value(p)))
		}
		if shown > 0 {
			all = append(all, series)
		}
	}
	return all
}
