package verdict

import (
	"cmp"
	"math"
	"slices"

	"phaselab/tables"
)

const (
	// csvRounding is the share by which the six digits of a CSV may differ from the number behind them.
	csvRounding = 1e-5
	// bootstrapCount is about as many repetitions as a bootstrap error of a 95% quantile is worth.
	bootstrapCount = 31
)

// TableAgainst holds a table to the cells that another run wrote for it. A cell that only one of them has is a difference.
// If either run is rough the limits are wider, but that does not reach cells whose trials the experiment sets.
func TableAgainst(t *tables.Table, listed []Listed, rough bool) []Check {
	var checks []Check
	paired := map[CellName]bool{}
	for _, theirs := range listed {
		ours, found := Locate(t, theirs.Row, theirs.Column)
		switch {
		case !found || !ours.Filled():
			checks = append(checks, Check{
				Whose: OtherRun, Place: Place{Row: theirs.Row, Column: theirs.Column}, Statement: theirs.asWritten(), Evidence: noCell,
				Comparisons: []Comparison{Exactly(math.NaN(), float64(theirs.Value))},
			})
		case !ours.Derived:
			checks = append(checks, againstRun(ours, theirs.Cell, rough && !ours.OwnTrials))
		}
		paired[CellName{ours.Row, ours.Column}] = true
	}
	for _, row := range t.Rows {
		for j, cell := range row.Cells {
			ours := Number{Row: row.Name, Column: t.Columns[j].Name, Cell: cell, Decimals: row.Decimals}
			if cell.Filled() && !paired[CellName{ours.Row, ours.Column}] {
				checks = append(checks, ours.Check(OtherRun, noCell, Exactly(float64(cell.Value), math.NaN())))
			}
		}
	}
	return checks
}

const noCell = "has no such cell"

// PointsAgainst pairs the points that two figures have at the same x. Points placed adaptively may have no partner.
func PointsAgainst(ours, theirs []Number, rough bool) []Check {
	partners := map[CellName]tables.Cell{}
	for _, point := range theirs {
		partners[CellName{point.Row, point.Column}] = point.Cell
	}
	var checks []Check
	for _, point := range ours {
		if partner, ok := partners[CellName{point.Row, point.Column}]; ok {
			checks = append(checks, againstRun(point, partner, rough))
		}
	}
	return checks
}

// AsTheirCells judges each point that shows a cell of the table as that cell is judged.
// A figure's CSV does not say how few repetitions an error rests on, so alone its limits would be too narrow.
func AsTheirCells(points, cells []Check) []Check {
	printed := func(check Check) [2]string {
		return [2]string{check.Comparisons[0].Ours.String(), check.Comparisons[0].Theirs.String()}
	}
	shown := map[[2]string]Check{}
	for _, cell := range cells {
		if cell.Comparisons[0].sampled() {
			shown[printed(cell)] = cell
		}
	}
	points = slices.Clone(points)
	for i, point := range points {
		if cell, ok := shown[printed(point)]; ok {
			points[i].Comparisons, points[i].Rough = cell.Comparisons, cell.Rough
		}
	}
	return points
}

func againstRun(ours Number, theirs tables.Cell, rough bool) Check {
	theirs.Bare, theirs.Places = ours.Bare, ours.Places
	comparison := TwoRuns(ours.Cell, theirs, 0)
	if straddlesEdge(ours.Cell, theirs, rough) {
		comparison = Fact(true)
	}
	check := ours.Check(OtherRun, theirs.Text(ours.Decimals), comparison)
	check.Rough = rough
	return check
}

// straddlesEdge reports whether two runs differ only as they may where a simulated value ceases to exist.
// Repetitions that disagree there give no value, and a rough run's few may all end either way.
func straddlesEdge(ours, theirs tables.Cell, rough bool) bool {
	unbounded := func(c tables.Cell) bool { return !c.Value.Given() || math.IsInf(float64(c.Value), 1) }
	if unbounded(ours) && unbounded(theirs) {
		return ours.Note != ""
	}
	return rough && (unbounded(ours) && theirs.SE > 0 || unbounded(theirs) && ours.SE > 0)
}

// TwoRuns compares our cell with the same quantity from a file, whose value may be off by rounding.
func TwoRuns(ours, theirs tables.Cell, rounding float64) Comparison {
	a, b := EstimateOf(ours), EstimateOf(theirs)
	if gap := a.Value - b.Value; math.IsNaN(gap) || math.IsInf(gap, 0) {
		if ours.Value.String() == theirs.Value.String() {
			return Fact(true)
		}
		return Exactly(a.Value, b.Value)
	}
	// A file has no column for the count. Where ours is a plain mean so is theirs, and se = std/√count.
	b.Count = cmp.Or(b.Count, bootstrapCount)
	if a.Count == 0 {
		a.Count = bootstrapCount
	} else if b.Std > b.SE && b.SE > 0 {
		b.Count = max(2, int(math.Round((b.Std/b.SE)*(b.Std/b.SE))))
	}
	return Compare(a, b).Within(rounding + csvRounding*math.Abs(a.Value))
}
