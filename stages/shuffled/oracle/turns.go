package oracle

// The turns of one draw share the lengths of its rows, and how close they lie. That correlates their failures, the more so with
// few rows or a low rank. Within these limits the variance of a 5% error rate is about 10% above that of independent trials.
const (
	leastRank, highRank = 20, 64
	// Rows for each turn, from each of those ranks up.
	rowsPerTurn, rowsPerTurnAtHighRank = 10, 4
	// mostRotatedRows keeps the sieve's tables in the last-level cache.
	mostRotatedRows = 1000
)

// MostTurns returns the first of some falling numbers of turns that one draw of the setting can bear, or else 0.
// Rows that are equal or nearly so would fail in every turn.
func (s Setting) MostTurns(choices ...int) int {
	rank, rows := s.effectiveRank(), rowsPerTurn
	if !s.evenRows() || s.N > mostRotatedRows || !(rank >= leastRank) {
		return 0
	}
	if rank >= highRank {
		rows = rowsPerTurnAtHighRank
	}
	for _, turns := range choices {
		if turns*rows <= s.N {
			return turns
		}
	}
	return 0
}

// effectiveRank is the number of equal singular values that would spread the rows' distances as widely.
func (s Setting) effectiveRank() float64 {
	weights, energy := s.Spectrum.Weights(s.M)
	fourth := 0.0
	for _, weight := range weights {
		fourth += float64(weight * weight * weight * weight)
	}
	return energy * energy / fourth
}
