package verdict

import (
	"math"
	"strings"
	"testing"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
	"phaselab/tables"
)

// Two sound runs of five repetitions each, as in Table 3, with a table and a figure of the same means.
func TestAFigureOfFewRepetitionsKeepsTheFalseAlarmRate(t *testing.T) {
	const runs, cells, repetitions = 400, 12, 5
	draws := random.NewKey(1).Stream()
	run := func() (cell, point Number) {
		values := make([]float64, repetitions)
		for i := range values {
			values[i] = draws.Normal()
		}
		e := estimate.Mean(values)
		cell.Cell = tables.Cell{Value: tables.Number(e.Value), Std: tables.Number(e.Std), SE: tables.Number(e.SE), Count: e.Count}
		point.Cell = tables.Cell{Value: cell.Value, Std: tables.Absent(), SE: cell.SE}
		return cell, point
	}
	alarm := func(checks ...Check) int { return min(1, Count(Judge("t", checks, FalseAlarms), Different)) }
	alone, withCells := 0, 0
	for range runs {
		var table, figure []Check
		for range cells {
			ourCell, ourPoint := run()
			theirCell, theirPoint := run()
			table, figure = append(table, againstRun(ourCell, theirCell.Cell, false)), append(figure, againstRun(ourPoint, theirPoint.Cell, false))
		}
		alone += alarm(append(figure, table...)...)
		withCells += alarm(append(AsTheirCells(figure, table), table...)...)
	}
	t.Logf("false alarms in %d runs: %d with the points alone, %d as their cells", runs, alone, withCells)
	if promised := int(FalseAlarms * runs); withCells > promised || alone <= promised {
		t.Errorf("want more than %d alone, and at most so many as their cells", promised)
	}
}

func TestAnInfiniteValueIsNamedInTheDifference(t *testing.T) {
	cell := func(value float64) tables.Cell { return tables.Cell{Value: tables.Number(value), SE: 0.1} }
	check := Check{Whose: Reference, Comparisons: []Comparison{TwoRuns(cell(math.Inf(1)), cell(2.5), 0).Labelled("m = 4")}}
	if f := Judge("t", []Check{check}, FalseAlarms)[0]; f.Verdict != Different || !strings.Contains(f.Ours, "the rerun has inf, and the reference run has 2.5") {
		t.Errorf("%s: %s", f.Verdict, f.Ours)
	}
}
