package verdict

import (
	"math"
	"slices"

	"phaselab/tables"
)

// Sharing says on which sides the numbers of a row or a curve come from the same draws, so that their errors may go together.
type Sharing struct{ Ours, Theirs bool }

// Shift tests positive numbers as a whole, for an error that they share and that is too small to show in any one.
// It compares the mean log of ours over theirs with 0, and allows the mean of what each comparison allows. Errors that
// may go together are taken to do so fully, which is on the safe side. There is no test unless two comparisons are sampled.
func Shift(comparisons []Comparison, sharing Sharing) (shift Comparison, ok bool) {
	sampled := slices.DeleteFunc(slices.Clone(comparisons), func(c Comparison) bool { return !c.sampled() || !(c.Ours > 0 && c.Theirs > 0) })
	count := tables.Number(len(sampled))
	logOf := func(ratio tables.Number) tables.Number {
		return tables.Number(math.Log(max(0, float64(ratio)))) / count
	}
	add := func(sum, se tables.Number, together bool) tables.Number {
		if together {
			return sum + se
		}
		return tables.Number(math.Hypot(float64(sum), float64(se)))
	}
	shift = Comparison{At: "as a whole", Shift: true}
	var freedoms []tables.Number
	for _, c := range sampled {
		shift.Ours += logOf(c.Ours / c.Theirs)
		shift.Low += logOf(1 + c.Low/c.Theirs)
		shift.High += logOf(1 + c.High/c.Theirs)
		shift.OurSE = add(shift.OurSE, c.OurSE/c.Ours/count, sharing.Ours)
		shift.TheirSE = add(shift.TheirSE, c.TheirSE/c.Theirs/count, sharing.Theirs)
		if c.Freedom > 0 {
			freedoms = append(freedoms, c.Freedom)
		}
	}
	if freedoms != nil {
		// Errors from the same draws are no better known together than alone.
		shift.Freedom = slices.Min(freedoms)
		if sharing == (Sharing{}) {
			shift.Freedom *= tables.Number(len(freedoms))
		}
	}
	return shift, count >= 2
}

// Curve is the one check of a published curve: each point must agree, and so must the curve as a whole.
// The points should be Labelled, as in "d = 20".
func Curve(series string, points []Comparison, sharing Sharing) Check {
	check := Check{Whose: Printed, Place: Place{Row: series, Point: true}, Comparisons: points}
	if shift, ok := Shift(points, sharing); ok {
		check.Comparisons = append(slices.Clip(points), shift)
	}
	return check
}

// WithRows adds to the checks of a table's cells one for each row as a whole.
func WithRows(cells []Check, sharing Sharing) []Check {
	var rows []Check
	for _, cell := range cells {
		i := slices.IndexFunc(rows, func(row Check) bool { return row.Row == cell.Row })
		if i < 0 {
			i, rows = len(rows), append(rows, Check{Whose: cell.Whose, Place: Place{Row: cell.Row, TheirRow: cell.TheirRow}, Corrections: cell.Corrections, Rough: cell.Rough})
		}
		rows[i].Comparisons = append(rows[i].Comparisons, cell.Comparisons...)
	}
	all := slices.Clip(cells)
	for _, row := range rows {
		if shift, ok := Shift(row.Comparisons, sharing); ok {
			row.Comparisons = []Comparison{shift}
			all = append(all, row)
		}
	}
	return all
}
