package verdict

import (
	"errors"
	"io/fs"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/internal/provenance"
	"phaselab/internal/sheet"
	"phaselab/tables"
)

// A pair is one cell in two runs.
type pair struct {
	Finding
	ours, theirs tables.Cell
	rough        bool
	rounding     float64 // how far their value may be from what they printed
}

// Against compares reruns with the CSV files of another results folder, allowing for the sampling
// errors of both.
func Against(records []provenance.Record, dir, other provenance.Dir) ([]Finding, error) {
	var pairs []pair
	for _, r := range records {
		r.Rough = r.Rough || other.IsRough(r.Name)
		cells, cellsErr := tablePairs(r, other)
		points, pointsErr := figurePairs(r, dir, other)
		for _, err := range []error{cellsErr, pointsErr} {
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		pairs = append(append(pairs, cells...), points...)
	}
	return judgePairs(pairs), nil
}

func tablePairs(r provenance.Record, other provenance.Dir) ([]pair, error) {
	if r.Table == nil {
		return nil, nil
	}
	s, err := sheet.Read(other.Path("tables/" + r.Name + ".csv"))
	if err != nil {
		return nil, err
	}
	cells, err := readCells(s, "std", "se")
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for _, theirs := range cells {
		if row, j, ok := locate(r.Table, theirs.row, theirs.column); ok && !row.Cells[j].Derived {
			theirs.Bare, theirs.Places = row.Cells[j].Bare, row.Cells[j].Places
			f := Finding{Output: r.Name, Row: row.Name, Column: r.Table.Columns[j].Name, Ours: row.Cells[j].Text(row.Decimals), Theirs: theirs.Text(row.Decimals)}
			pairs = append(pairs, pair{Finding: f, ours: row.Cells[j], theirs: theirs.Cell, rough: r.Rough})
		}
	}
	return pairs, nil
}

// figurePairs matches the points that two figures have at the same x. Points placed adaptively may have no partner.
func figurePairs(r provenance.Record, dir, other provenance.Dir) ([]pair, error) {
	path := "figures/" + r.Name + ".csv"
	if _, ok := r.Files.Find(path); !ok {
		return nil, nil
	}
	read := readPoints
	if r.Builtin && r.Name == discrepancyFigure {
		read = readDiscrepancies
	}
	ours, err := read(dir.Path(path))
	if err != nil {
		return nil, err
	}
	theirs, err := read(other.Path(path))
	if err != nil {
		return nil, err
	}
	partners := map[CellName]tables.Cell{}
	for _, point := range theirs {
		partners[CellName{point.row, point.column}] = point.Cell
	}
	var pairs []pair
	for _, point := range ours {
		if partner, ok := partners[CellName{point.row, point.column}]; ok {
			f := Finding{Output: r.Name, Point: true, Row: point.row, Column: point.column, Ours: point.Text(0), Theirs: partner.Text(0)}
			pairs = append(pairs, pair{Finding: f, ours: point.Cell, theirs: partner, rough: r.Rough})
		}
	}
	return pairs, nil
}

func judgePairs(pairs []pair) []Finding {
	family := 0
	for _, p := range pairs {
		if p.variance() > 0 {
			family++
		}
	}
	findings := make([]Finding, len(pairs))
	for i, p := range pairs {
		p.Z = tables.Absent()
		gap, printed := float64(p.ours.Value-p.theirs.Value), 1e-5*math.Abs(float64(p.ours.Value))
		gap = math.Copysign(max(0, math.Abs(gap)-p.rounding), gap)
		switch variance := p.variance(); {
		case p.straddlesEdge():
			p.Verdict = Reproduced
		case variance > 0 && !math.IsInf(gap, 0):
			limit := zLimit(distuv.StudentsT{Sigma: 1, Nu: p.freedom()}, family, p.rough)
			p.judgeZ(gap/math.Sqrt(variance+printed*printed), limit)
		default:
			p.Verdict = agreeIf(p.ours.Value.String() == p.theirs.Value.String() || math.Abs(gap) <= printed && !math.IsInf(gap, 0))
		}
		p.settle(p.rough)
		findings[i] = p.Finding
	}
	return findings
}

// straddlesEdge reports whether two runs differ only as they may where a simulated threshold ceases to
// exist. Searches that disagree there give no value, and a rough run's few searches may all end either way.
func (p pair) straddlesEdge() bool {
	if p.Expected {
		return false
	}
	unbounded := func(c tables.Cell) bool { return !c.Value.Given() || math.IsInf(float64(c.Value), 1) }
	ours, theirs := unbounded(p.ours), unbounded(p.theirs)
	return ours && theirs && p.ours.Note != "" || (ours || theirs) && p.rough && p.variance() > 0
}

func errorVariance(c tables.Cell) float64 {
	if !c.SE.Given() {
		return 0
	}
	return square(c.SE)
}

func (p pair) variance() float64 { return errorVariance(p.ours) + errorVariance(p.theirs) }

// freedom is Welch's degrees of freedom. A standard error from five searches is itself so
// uncertain that a normal limit would raise far more false alarms than promised.
func (p pair) freedom() float64 {
	const bootstrap = 30 // about what a bootstrap error of a 95% quantile is worth
	var spread float64
	for _, c := range []tables.Cell{p.ours, p.theirs} {
		freedom := float64(bootstrap)
		// A plain mean shows its count as a whole (std/se)²; any other error is a bootstrap's.
		if count := square(c.Std) / square(c.SE); count > 1.5 && math.Abs(count/math.Round(count)-1) < 1e-4 {
			freedom = math.Round(count) - 1
		}
		spread += errorVariance(c) * errorVariance(c) / freedom
	}
	return p.variance() * p.variance() / spread
}
