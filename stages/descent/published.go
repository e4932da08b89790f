package descent

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"phaselab/figures"
	"phaselab/internal/fault"
	"phaselab/internal/sheet"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
)

// A publishedPoint is a point of one of the paper's figures, with its error as drawn.
type publishedPoint struct {
	curve string
	x     int
	estimate.Estimate
	source sheet.Record // for errors that name its line
}

// A figureFile is the layout of a figure's file of points.
type figureFile struct {
	words, numbers []string // the columns
	x              string   // the one of the numbers that is a count, and runs along a curve
	// parse names a record's curve and reads its point, given the values of numbers.
	parse func(record sheet.Record, numbers []float64) (curve string, e estimate.Estimate, err error)
}

func (f figureFile) read(file *verdict.Sheet) ([]publishedPoint, error) {
	records, err := file.Records(slices.Concat(f.words, f.numbers)...)
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, fault.Input("%s has no numbers under its header", file.Name)
	}
	points, seen := make([]publishedPoint, len(records)), map[string]bool{}
	for i, record := range records {
		if points[i], err = f.readPoint(record); err != nil {
			return nil, err
		}
		place := fmt.Sprintf("%s, %s %d", points[i].curve, f.x, points[i].x)
		if seen[place] {
			return nil, record.Errorf("%s is listed twice", place)
		}
		seen[place] = true
	}
	return points, nil
}

func (f figureFile) readPoint(record sheet.Record) (p publishedPoint, err error) {
	numbers, err := record.Numbers(f.numbers...)
	if err != nil {
		return p, err
	}
	if j := slices.IndexFunc(numbers, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }); j >= 0 {
		return p, record.Errorf("%s needs a finite number", f.numbers[j])
	}
	x := numbers[slices.Index(f.numbers, f.x)]
	if x < 1 || x > math.MaxInt32 || x != math.Trunc(x) {
		return p, record.Errorf("%s is %g; it must be a positive whole number", f.x, x)
	}
	p.x, p.source = int(x), record
	p.curve, p.Estimate, err = f.parse(record, numbers)
	return p, err
}

func word(record sheet.Record, column string) string { return strings.ToLower(record.Text(column)) }

// shipped reads the file that the program carries, by curve. It is for overlays and checks, never for a stage.
func (f figureFile) shipped(b *experiment.Builder, path string) map[string][]figures.Point {
	curves := map[string][]figures.Point{}
	if file := b.Published(path); file != nil {
		points, err := f.read(file)
		b.Fail(err)
		for _, p := range points {
			curves[p.curve] = append(curves[p.curve], experiment.FigurePoint(float64(p.x), p.Estimate))
		}
	}
	return curves
}

// pointOf records an estimate as what a published point is judged against.
func pointOf(curve string, x int, e estimate.Estimate) verdict.Number {
	return verdict.Number{Row: curve, Column: strconv.Itoa(x), Point: true, Cell: experiment.TableCell(e)}
}

// A pointRule compares a published point with ours at the same place, or reports that there is nothing to compare.
type pointRule func(ours estimate.Estimate, theirs publishedPoint) (c verdict.Comparison, compared bool)

// checks makes one check of each published curve. Each point has a matrix of its own size, and so draws of its own.
func (f figureFile) checks(file *verdict.Sheet, name string, ours experiment.Result, rule pointRule) ([]verdict.Check, error) {
	points, err := f.read(file)
	var curves []string
	comparisons := map[string][]verdict.Comparison{}
	for _, theirs := range points {
		i := slices.IndexFunc(ours.Points, func(p verdict.Number) bool { return p.Row == theirs.curve && p.Column == strconv.Itoa(theirs.x) })
		if i < 0 {
			return nil, theirs.source.Errorf("%s has no point at %d for %s", name, theirs.x, theirs.curve)
		}
		c, compared := rule(verdict.EstimateOf(ours.Points[i].Cell), theirs)
		if !compared {
			continue
		}
		if comparisons[theirs.curve] == nil {
			curves = append(curves, theirs.curve)
		}
		comparisons[theirs.curve] = append(comparisons[theirs.curve], c.Labelled(fmt.Sprintf("%s = %d", f.x, theirs.x)))
	}
	checks := make([]verdict.Check, len(curves))
	for i, curve := range curves {
		checks[i] = verdict.Curve(curve, comparisons[curve], verdict.Sharing{})
	}
	return checks, err
}
