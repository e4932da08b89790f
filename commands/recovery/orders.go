package recovery

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/internal/linkage"
	"phaselab/internal/numeric/matrix"
)

const mostParts = 24 // that may have been interleaved

// commonOrders lists what sorts, merges and plate readers do to n rows. Either file may be the one affected.
func commonOrders(n int) []linkage.Order {
	var orders []linkage.Order
	add := func(name string, compare func(a, b int) int) {
		places, inverse := make([]int, n), make([]int, n)
		for row := range places {
			places[row] = row
		}
		slices.SortStableFunc(places, compare)
		for row, place := range places {
			inverse[place] = row
		}
		orders = append(orders, linkage.Order{Name: "Y " + name, Places: places}, linkage.Order{Name: "X " + name, Places: inverse})
	}
	for first := range 2 {
		add("is in the order of numbers sorted as text (1, 10, 100, …)", func(a, b int) int {
			return cmp.Compare(strconv.Itoa(a+first), strconv.Itoa(b+first))
		})
	}
	for _, plate := range [][2]int{{8, 12}, {16, 24}} {
		wells, columns := plate[0]*plate[1], plate[1]
		add(fmt.Sprintf("goes down the columns of %d-well plates, and the other file along their rows", wells), func(a, b int) int {
			return cmp.Or(a/wells-b/wells, a%columns-b%columns)
		})
	}
	for parts := 2; parts <= min(mostParts, n/2); parts++ {
		add(fmt.Sprintf("has %d parts one after another, which the other file interleaves", parts), func(a, b int) int { return a%parts - b%parts })
	}
	return orders
}

// sortedTerms lists the columns that only rise or only fall, and have more values than a grouping would.
func (s *side) sortedTerms() (sorted []int) {
	const leastValues = 12
	for k := range s.terms {
		v := slices.Compact(slices.DeleteFunc(slices.Clone(s.values.Col(k)), math.IsNaN))
		rising := slices.IsSorted(v)
		if slices.Reverse(v); len(v) >= leastValues && (rising || slices.IsSorted(v)) {
			sorted = append(sorted, k)
		}
	}
	return sorted
}

// allowingForSorts corrects a verdict for columns that are exactly in order.
func allowingForSorts(x, y *side, r linkage.Result) linkage.Verdict {
	if r.Verdict != linkage.Trusted && r.Verdict != linkage.OrderOnly || y.sortedTerms() == nil {
		return r.Verdict
	}
	beaten := 0
	for i, row := range r.Rows {
		beaten += count(row.Partner >= 0 && r.Misfit(i, row.Best) < r.Misfit(i, row.Partner))
	}
	switch xSorted := x.sortedTerms() != nil; {
	case xSorted && x.id < 0 && 2*beaten > len(r.Rows):
		// Sorting each file on its own leaves rows near their partners, where they pass for right.
		return linkage.OrderOnly
	case !xSorted && len(y.terms) == 1:
		// X follows the order of Y's one column, so they were sorted together. That leaves Y no steps to test.
		return linkage.Trusted
	}
	return r.Verdict
}

// sortedColumns names the columns that are sorted although no other column of their file follows them, nor any of the other file.
func (j *Join) sortedColumns() (found []Finding) {
	for _, file := range [][2]*side{{j.x, j.y}, {j.y, j.x}} {
		own, other := file[0], file[1]
		for _, k := range own.sortedTerms() {
			if !isEvenlySpaced(own.values.Col(k)) && !trends(own.values, k) && (!trends(other.values, -1) || j.result.Verdict == linkage.OrderOnly) {
				found = append(found, Finding{Kind: "column", Text: fmt.Sprintf(
					"%s in %s seems to have been sorted on its own: it is in order, and no other column follows it", own.terms[k].name, own.Name)})
			}
		}
	}
	return found
}

// isEvenlySpaced recognises a count or a clock, which is in order by nature.
func isEvenlySpaced(values []float64) bool {
	const straight = 0.999
	return math.Abs(trend(values)) > straight
}

// trends reports that some column but one rises or falls down the file, at one chance in a thousand.
func trends(a matrix.Dense, except int) bool {
	limit := distuv.UnitNormal.Quantile(1-0.001/2/float64(a.Cols)) / math.Sqrt(float64(a.Rows))
	for k := range a.Cols {
		if k != except && math.Abs(trend(a.Col(k))) > limit {
			return true
		}
	}
	return false
}

// trend is the correlation of values with their places.
func trend(values []float64) float64 {
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	places := make([]float64, len(values))
	for i := range places {
		places[i] = float64(i)
	}
	return stat.Correlation(values, places, nil)
}
