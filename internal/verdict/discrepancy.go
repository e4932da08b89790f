package verdict

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/internal/provenance"
	"phaselab/internal/published"
	"phaselab/pipeline/estimate"
	"phaselab/stages"
	"phaselab/stages/descent/discrepancy"
	"phaselab/tables"
)

const discrepancyFigure = "descent-figure4"

var heavyTail = stages.Correction{
	Name: "heavy-tail",
	Text: "At d = 10 and n = 8 the trace has infinite variance, so a plain average usually falls short and its bootstrap band is too narrow. Figure 4's variance is a quarter too low there for diag_linear and diag_poly.",
}

// A pin is a published point.
type pin struct {
	series string
	d      int
	value  float64
}

// shortfalls gives, for those two points, our value from a million trials.
var shortfalls = map[pin]float64{
	{"variance, diag_linear, n/d 0.8", 10, 2.2986}: 3.08,
	{"variance, diag_poly, n/d 0.8", 10, 1.9031}:   2.50,
}

// judgeDiscrepancy judges the points of the double-descent paper's Figure 4.
func (p *Published) judgeDiscrepancy(r provenance.Record) ([]Finding, error) {
	limit := zLimit(distuv.UnitNormal, len(p.discrepancy), r.Rough)
	findings := make([]Finding, len(p.discrepancy))
	for i, theirs := range p.discrepancy {
		ours, f, err := counterpart(r, theirs.Series(), theirs.D, theirs.Source)
		if err != nil {
			return nil, err
		}
		// Some bands are drawn far too narrow, so none is taken to beat the paper's own stopping rule.
		half := max((theirs.High-theirs.Low)/2, discrepancy.Within*theirs.Value)
		printed := bandCell(theirs.Value, half)
		f.Theirs, f.Detail = printed.Text(0), ours.Note
		f.judgeZ(float64(ours.Value-printed.Value)/math.Sqrt(square(ours.SE)+square(printed.SE)), limit)
		if long, ok := shortfalls[pin{f.Row, theirs.D, theirs.Value}]; ok && !r.Rough {
			f.Verdict, f.Corrections = Different, []stages.Correction{heavyTail}
			if math.Abs(float64(ours.Value)-long) <= limit*float64(ours.SE) {
				f.Verdict = KnownToDiffer
			}
		}
		f.settle(r.Rough)
		findings[i] = f
	}
	return findings, nil
}

// bandCell turns the half-width of a 95% band into a standard error. For the norm of a matrix that is on the safe side.
func bandCell(value, half float64) tables.Cell {
	return tables.Cell{Value: tables.Number(value), Std: tables.Absent(), SE: tables.Number(half / estimate.Z95)}
}

// readDiscrepancies is readPoints for Figure 4, whose CSV has the form of the published file.
func readDiscrepancies(path string) ([]listedCell, error) {
	points, err := published.Embedded(os.DirFS(filepath.Dir(path))).Figure4()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Dir(path), err)
	}
	cells := make([]listedCell, len(points))
	for i, p := range points {
		cells[i] = listedCell{row: p.Series(), column: strconv.Itoa(p.D), Cell: bandCell(p.Value, (p.High-p.Low)/2)}
	}
	return cells, nil
}
