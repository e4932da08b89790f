package linkage

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/vector"
)

// A Verdict says whether a matching can be trusted, or why not.
type Verdict int

// The verdicts.
const (
	Trusted      Verdict = iota
	NothingToFit         // X or Y does not vary, there are too few rows, or no block has rows in both
	Unrelated            // no relation holds up on rows left out of the fit
	OrderOnly            // the files share an order, a cycle or a grouping, and nothing more
	MostlyWrong          // most pairs may be wrong, and cannot be put right
)

// isRelated reports that the pairs of a baseline outrank decoys under a fit to all of them.
func (s *solver) isRelated(b *baseline) bool {
	_, pValues := s.newEvidence(s.fitAll(b.partner)).rank(b.partner)
	// The p-values of wrong pairs are uniform, with variance 1/12. Any two rows are in each other's fits, which can double that.
	n := float64(len(pValues))
	z := (n/2 - sum(pValues)) / math.Sqrt(n/6+tiny)
	return z > math.Sqrt(suggestiveZ*suggestiveZ+2*b.cost)
}

// beatsAnyFit reports that a matching fits better than a search over matchings and coefficients
// could make unrelated rows fit. It stands in for isRelated when nearly all rows have moved.
func (s *solver) beatsAnyFit(b *baseline) bool {
	gain, cost := s.mix(b.partner, b.model).logLikelihood, b.cost
	if freedom := float64(s.x.Rows * s.y.Rows); s.Estimator != Oracle && gain > 0 {
		cost += freedom / 2 * max(0, math.Log(2+2*gain/freedom)-1) // Chernoff's bound for a chi-squared
	}
	return gain > cost+significant
}

// sharesOnlyOrder reports that the relation vanishes between rows that are adjacent, or a season apart, where the
// model expects it to show. Two unrelated files do that when both are grouped, drift, or follow one cycle.
func (s *solver) sharesOnlyOrder(b *baseline) bool {
	reach := OutlierMisfit * math.Sqrt(b.noise.typical/float64(b.y.Rows)) // no outlier may decide
	const longestSeason = 366                                             // a year of days
	separation := []float64{math.Inf(1), math.MaxFloat64}                 // by lag; the season is where the predictions are most alike
	for lag := 2; lag <= min(len(b.partner)/4, longestSeason); lag++ {
		separation = append(separation, b.meanSeparation(lag))
	}
	for _, lag := range []int{1, floats.MinIdx(separation)} {
		var seen, missing zScore
		for i := lag; i < len(b.partner); i++ {
			j, l := b.partner[i-lag], b.partner[i]
			if j < 0 || l < 0 || slices.Equal(s.x.Col(j), s.x.Col(l)) { // a design that repeats predicts no step
				continue
			}
			_, along, squared := b.step(i-lag, i, j, l)
			expected := math.Sqrt(squared) + tiny
			seen.add(clamp(along/expected, -reach, reach))
			missing.add(clamp(expected-along/expected, -reach, reach))
		}
		if seen.value() < suggestiveZ && missing.value() > significantZ && seen.sum < missing.sum {
			return true
		}
	}
	return false
}

// meanSeparation is the mean squared distance between the predictions for the first rows and for those lag below them.
func (b *baseline) meanSeparation(lag int) (mean float64) {
	const enoughRows = 2000
	_, partners := paired(b.partner[:min(len(b.partner), enoughRows)])
	for k := lag; k < len(partners); k++ {
		j, l := partners[k-lag], partners[k]
		squared := b.fittedSize[j] + b.fittedSize[l] - 2*vector.Dot(b.fitted.Col(j), b.fitted.Col(l))
		mean += squared / float64(len(partners)-lag)
	}
	return mean
}

// isSharp reports that rows from to to-1 of Y rise and fall with their new partners more than with the two rows on either
// side of those, or with their given ones. A group, a trend or a change of calibration favours all these alike.
func (s *solver) isSharp(m *model, partner []int, slots slots, from, to int) bool {
	place, distance := holders(slots, s.X.Rows), 1.0
	var leads [5]zScore
	rivals := func(i int) [5]int {
		beside := func(offset int) int { return slots.at(line{offset: offset}, place[partner[i]]) }
		return [5]int{beside(-2), beside(-1), beside(1), beside(2), s.Start[i]}
	}
	fit := func(i, j, l int) float64 { // of Y's step down to row i; an error that neighbours share cancels
		seen, along, expected := m.step(i-1, i, j, l)
		return m.noise.logDensity(math.Abs(seen-2*along+expected) / 2)
	}
	for i := from + 1; i < to; i++ {
		for k := 0; k < len(leads) && partner[i-1] >= 0 && partner[i] >= 0; k++ {
			lead := fit(i, partner[i-1], partner[i]) - fit(i, rivals(i - 1)[k], rivals(i)[k])
			leads[k].add(math.Tanh(lead / 2)) // from nats to a difference of probabilities, so that no one step decides
			distance = max(distance, math.Abs(float64(place[partner[i]]-i)))
		}
	}
	// The further the rows go, the more lines there were to choose from.
	return !slices.ContainsFunc(leads[:], func(z zScore) bool { return z.value() < math.Sqrt(suggestiveZ*suggestiveZ+2*math.Log(distance)) })
}

// step returns the products of the step from row i of Y to row k and the one predicted from row j of X to row l, which is 0 without both.
func (m *model) step(i, k, j, l int) (seen, along, expected float64) {
	for c := range m.y.Rows {
		y, f := m.y.At(c, k)-m.y.At(c, i), 0.0
		if j >= 0 && l >= 0 {
			f = m.fitted.At(c, l) - m.fitted.At(c, j)
		}
		seen, along, expected = seen+y*y, along+y*f, expected+f*f
	}
	return seen, along, expected
}
