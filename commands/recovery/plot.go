package recovery

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"phaselab/figures"
	"phaselab/tables"
)

// leastMisfit is the foot of a log axis, which would otherwise give most of its room to rows that fit by luck.
const leastMisfit = 0.1

// figure shows the verdict and how far each row moved, which rows those are, and how all rows fit before and after.
func (j *Join) figure() figures.Figure {
	const margin = 1.3
	s := j.Summary()
	misfit := figures.Axis{Label: "misfit (noise = 1)", Log: true, Min: 0.5, Max: 4}
	for _, p := range j.pairs {
		for _, v := range []float64{p.misfit.before, p.misfit.after} {
			if !math.IsNaN(v) && !math.IsInf(v, 0) {
				misfit.Min, misfit.Max = min(misfit.Min, max(v, leastMisfit)/margin), max(misfit.Max, v*margin)
			}
		}
	}
	moves := j.displacements()
	moves.Title = fmt.Sprintf("%s: %d kept, %d moved, %d unsure", s.verdict(), s.Kept, s.Moved, s.Unsure)
	return figures.Figure{Columns: 2, Panels: []figures.Panel{
		moves, j.namedRows(s, misfit),
		{Name: "before", Title: "As given", X: moves.X, Y: misfit, Series: j.scatter(func(p pair) float64 { return max(p.misfit.before, leastMisfit) })},
		{Name: "after", Title: fmt.Sprintf("After: at most %.0f%% still wrong", math.Ceil(100*s.StillWrong)), X: moves.X, Y: misfit,
			Series: j.scatter(func(p pair) float64 { return max(p.misfit.after, leastMisfit) })},
	}}
}

// displacements plots how far each row moved, by powers of ten, so that one row shows as clearly as a thousand.
func (j *Join) displacements() figures.Panel {
	place, names := j.places(), []string{"stayed"}
	for power := 1; power < 10*max(len(j.x.Rows), len(j.y.Rows)); power *= 10 {
		names = slices.Concat([]string{fmt.Sprint("−", power)}, names, []string{fmt.Sprint("+", power)})
	}
	middle := float64(len(names) / 2)
	return figures.Panel{Name: "moves", X: figures.Axis{Label: "row of Y"}, Y: figures.Axis{Label: "rows to its partner", Names: names},
		Series: j.scatter(func(p pair) float64 {
			switch distance := float64(place[p.y] - p.y); {
			case place[p.y] < 0:
				return math.NaN()
			case distance == 0:
				return middle
			default:
				return middle + math.Copysign(1+math.Log10(math.Abs(distance)), distance)
			}
		})}
}

// namedRows shows the misplaced rows that fit worst as given or, if there are none, the rows that fit worst.
func (j *Join) namedRows(s Summary, misfit figures.Axis) figures.Panel {
	const most, longestName = 8, 14
	rows := slices.DeleteFunc(slices.Clone(j.pairs), func(p pair) bool { return !p.isMisplaced() })
	title := "Misplaced rows"
	if len(rows) > most {
		title = fmt.Sprintf("Worst %d of %d misplaced", most, len(rows))
	} else if len(rows) == 0 {
		rows, title = slices.Clone(j.pairs), fmt.Sprintf("Worst fits; %s of swaps would show", percent(s.SwapsFound))
	}
	slices.SortStableFunc(rows, func(a, b pair) int { return cmp.Compare(a.misfit.before, b.misfit.before) })
	panel := figures.Panel{Name: "rows", Title: title, X: misfit, Series: []figures.Series{{Name: "as given", Kind: figures.Rings, Style: figures.Neutral}}}
	for k, p := range rows[max(0, len(rows)-most):] {
		name := fmt.Sprintf("%.*s", longestName, j.y.name(p.y))
		if p.repeat {
			name += fmt.Sprintf(" ≈ %.*s", longestName, j.x.name(p.Best))
		} else if p.Partner >= 0 && p.Partner != p.given {
			name += fmt.Sprintf(" → %.*s", longestName, j.x.name(p.Partner))
		}
		panel.Y.Names = append(panel.Y.Names, tables.Printable(name))
		panel.Series[0].Points = append(panel.Series[0].Points, figures.Exact(max(p.misfit.before, leastMisfit), float64(k)))
		if style := slices.Index(plotted, p.status); style >= 0 {
			panel.Series = append(panel.Series, figures.Series{Name: string(p.status), Kind: figures.Dots, Style: style,
				Points: []figures.Point{figures.Exact(max(p.misfit.after, leastMisfit), float64(k))}})
		}
	}
	return panel
}

var plotted = []status{kept, moved, unsure, unmatched}

// scatter plots a value by row, with a series for each status. Each is thinned alone, so rare ones all show.
func (j *Join) scatter(value func(pair) float64) []figures.Series {
	const mostPoints = 250
	var all []figures.Series
	for style, s := range plotted {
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
