package linkage

import (
	"math"
	"slices"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// orderExplains reports that rows of Y fit the rows next to their anchors, or a
// season away, as well as the anchors. Two unrelated files do that when both are
// sorted, drift over time or follow one cycle.
func (s *solver) orderExplains(f finding) bool {
	return s.fitsAsWellAt(f, 1) || s.fitsAsWellAt(f, f.model.season(s.X.Rows))
}

// fitsAsWellAt compares each anchor with the rows of X lag above and below it.
func (s *solver) fitsAsWellAt(f finding, lag int) bool {
	var lead, squares float64
	for i, j := range f.anchor.partner {
		if j < 0 {
			continue
		}
		fit := func(j int) float64 { return f.model.noise.logDensity(f.model.distance(i, j)) }
		d := 0.0
		for _, other := range [2]int{j - lag, j + lag} {
			if other >= 0 && other < s.X.Rows {
				// Clamping each side on its own keeps the mean at 0 if neither row is special.
				d += clamp(fit(j)-fit(other), -5, 5) / 2
			}
		}
		lead, squares = lead+d, squares+d*d
	}
	// A path that was picked for fitting well gains its cost by chance, and passes over rows that fit worse.
	lead -= 2 * f.anchor.cost
	// A small file may fall short of three standard errors however real its relation.
	// That is held against it only if both files visibly have an order.
	return lead < 3*math.Sqrt(squares) && (lead < f.anchor.evidence/2 || ordered(s.X, lag) && ordered(s.Y, lag))
}

// ordered reports that some column is correlated with itself, lag rows on, beyond chance.
func ordered(a matrix.Dense, lag int) bool {
	if lag >= a.Rows {
		return false
	}
	n, ranks := float64(a.Rows), make([]float64, a.Rows)
	for k := range a.Cols {
		sorted := slices.Sorted(slices.Values(a.Col(k)))
		for i, v := range a.Col(k) {
			below, _ := slices.BinarySearch(sorted, v)
			upTo, _ := slices.BinarySearch(sorted, math.Nextafter(v, math.Inf(1)))
			ranks[i] = float64(below+upTo) - n
		}
		if vector.Dot(ranks[lag:], ranks) > 3.5/math.Sqrt(n)*vector.SquaredNorm(ranks) {
			return true
		}
	}
	return false
}

// season returns the lag beyond 1, of up to a year of days, at which the
// predictions for the first rows of X are most alike.
func (m *model) season(rows int) int {
	rows = min(rows, 2000)
	best, least := 2, math.Inf(1)
	for lag := 2; lag <= min(rows/2, 366); lag++ {
		gap := 0.0
		for j := lag; j < rows; j++ {
			gap += m.fittedSize[j] + m.fittedSize[j-lag] - 2*vector.Dot(m.fitted.Col(j), m.fitted.Col(j-lag))
		}
		if gap /= float64(rows - lag); gap < least {
			best, least = lag, gap
		}
	}
	return best
}

// sortedByAColumn reports that some column only rises or only falls.
func sortedByAColumn(a matrix.Dense) bool {
	for k := range a.Cols {
		v, rises, falls := a.Col(k), false, false
		for i := 1; i < len(v) && (!rises || !falls); i++ {
			rises, falls = rises || v[i] > v[i-1], falls || v[i] < v[i-1]
		}
		if rises != falls {
			return true
		}
	}
	return false
}
