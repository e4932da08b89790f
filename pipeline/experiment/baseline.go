package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"phaselab/internal/fault"
	"phaselab/pipeline/estimate"
	"phaselab/tables"
)

// addDifferences follows each row's lines with their differences from the baseline.
func (g *Grid) addDifferences() error {
	if g.Baseline == "" {
		return nil
	}
	k, found := g.baselineKey()
	switch {
	case g.Rows[0].Measure.Curves != nil:
		return fault.Input("baseline cannot be taken from whole curves; sweep a measure of one number instead")
	case !found:
		return fault.Input("baseline is %q, which is not a value of any key that a row uses", g.Baseline)
	}
	value, heading := g.baselineValue(k), tables.Heading{Name: g.Baseline, Label: g.Baseline}
	if value.Kind != Word {
		heading.Label = "(" + axis{key: k}.describe(value) + ")"
	}
	var lines []Line
	for _, row := range g.Rows {
		own := g.LinesOf(row.Name)
		lines = append(lines, own...)
		for _, line := range own {
			if d := g.differenceLine(line, k); d.Cells != nil {
				d.baseline, d.Row.Measure = heading, difference(row.Measure, Setting{k.Name: value}, heading.Label)
				lines = append(lines, d)
			}
		}
	}
	if len(lines) == len(g.Lines) {
		return fault.Input("baseline is %q, and there is no other %s to compare with it", g.Baseline, k.Name)
	}
	g.Lines = lines
	return nil
}

// baselineKey returns the first key that takes the baseline's value in some cell, or else one that could.
func (g *Grid) baselineKey() (key, bool) {
	for _, k := range g.catalog.keys {
		for _, line := range g.Lines {
			if slices.ContainsFunc(line.Cells, func(c GridCell) bool { return c.Setting[k.Name].Text == g.Baseline }) && line.uses(k.Name) {
				return k, true
			}
		}
	}
	i := slices.IndexFunc(g.catalog.keys, func(k key) bool {
		return slices.Contains(g.wordsOf(k), g.Baseline) && slices.ContainsFunc(g.Lines, func(l Line) bool { return l.uses(k.Name) })
	})
	return g.catalog.keys[max(i, 0)], i >= 0
}

func (g *Grid) baselineValue(k key) Value {
	for _, line := range g.Lines {
		for _, c := range line.Cells {
			if v := c.Setting[k.Name]; v.Text == g.Baseline {
				return v
			}
		}
	}
	return g.marked(k, wordValue(g.Baseline))
}

// differenceLine has the line's cells that are not the baseline: none if the line does not depend on the key.
func (g *Grid) differenceLine(line Line, k key) Line {
	d := Line{Row: line.Row, choices: line.choices, compared: k.Name}
	own, _ := line.Row.Measure.Keys.find(k.Name)
	for _, c := range line.Cells {
		if v, given := own.valueIn(c.Setting); given && v.Text != g.Baseline && line.Row.Dense == nil && line.uses(k.Name) {
			d.Cells = append(d.Cells, GridCell{X: c.X, Setting: c.Setting})
		}
	}
	return d
}

// difference is the measure of m at a setting, less m with the baseline's keys in their place.
func difference(m Measure, baseline Setting, name string) Measure {
	d := m
	d.derived = true
	d.Name, d.Help = "a difference from "+name, "the mean of the differences, paired trial by trial"
	d.Quantity = Quantity{Label: m.Quantity.Label + " − " + name, difference: true, ofShares: m.Quantity.Share}
	if m.uses(nil, Precision.Name) {
		both := Precision
		both.Applies = func(s Setting) bool { return m.uses(s, Precision.Name) && m.uses(s.With(baseline), Precision.Name) }
		d.Keys = append(Keys{both}, m.Keys...)
	}
	d.Add = func(at Place, s Setting) (Cell, error) {
		ours, err := at.add(m, s)
		theirs, errTheirs := at.At(at.Item+", "+name).add(m, s.With(baseline))
		if err := cmp.Or(err, m.Check(s.With(baseline)), errTheirs); err != nil {
			return Cell{}, err
		}
		method := fmt.Sprintf("A difference from %s is paired trial by trial, over the trials that both have.", name)
		if !ours.isMean() || !theirs.isMean() {
			method = fmt.Sprintf("Where the two values are not means of trials, a difference from %s has their errors combined as if independent.", name)
		}
		return Cell{Value: func() estimate.Estimate { return subtract(ours, theirs) }, Method: method}, nil
	}
	return d
}

func (c Cell) isMean() bool { return c.Series != nil && c.Series()[0].Averaged != "" }

func subtract(ours, theirs Cell) estimate.Estimate {
	a, b := ours.Value(), theirs.Value()
	if gap := a.Value - b.Value; math.IsNaN(gap) || math.IsInf(gap, 0) {
		return estimate.Without(math.NaN(), "none: one of the two values is not finite")
	}
	if !ours.isMean() || !theirs.isMean() {
		return estimate.WithError(a.Value-b.Value, math.Sqrt(float64(a.SE*a.SE)+float64(b.SE*b.SE)))
	}
	gaps, others := ours.averaged(), theirs.averaged()
	gaps = gaps[:min(len(gaps), len(others))]
	for i := range gaps {
		gaps[i] -= others[i]
	}
	e := estimate.Mean(gaps).WithoutStd()
	e.Trials = len(gaps)
	return e
}

// averaged returns the results that the cell's value is the mean of.
func (c Cell) averaged() (results []float64) {
	series := c.Series()[0]
	for t := range series.Trials {
		results = append(results, t.averaged(series))
	}
	return results
}
