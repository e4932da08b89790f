package shuffled

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
)

// A printedRow says how to judge one row of the paper's tables.
type printedRow struct {
	table, name string
	ours        string // our row that holds the same quantity, if it has another name
	rule        rule
	corrections []verdict.Correction
	// captioned is our row that holds what the paper's caption describes, up to a factor.
	captioned string
	factor    float64
}

// A rule fills in the comparisons of one kind of printed number.
type rule struct {
	decimals int
	needsStd bool
	apply    func(c *verdict.Check, ours, theirs estimate.Estimate)
}

var (
	rounded        = rule{decimals: 3, apply: judgeRounded}
	meanOfSearches = rule{decimals: 3, apply: judgeMeanOfSearches, needsStd: true}
	cutPole        = rule{decimals: 2, apply: judgeCutPole}
	singleSearch   = rule{decimals: 2, apply: judgeSingleSearch}
)

var printedRows = []printedRow{
	{table: "table1", name: "P", rule: rounded},
	{table: "table1", name: "S", rule: meanOfSearches},
	{table: "table2", name: "case1-P", ours: "case2-P", rule: rounded, corrections: []verdict.Correction{proposition1, swappedCases}},
	{table: "table2", name: "case2-P", ours: "case1-P", rule: rounded, corrections: []verdict.Correction{proposition1, swappedCases}},
	{table: "table2", name: "case1-gauss-S", rule: meanOfSearches},
	{table: "table2", name: "case2-gauss-S", rule: meanOfSearches},
	{table: "table2", name: "case1-unif-S", rule: meanOfSearches, corrections: []verdict.Correction{unitVariance}, captioned: "case1-unif-S", factor: 3},
	{table: "table2", name: "case2-unif-S", rule: meanOfSearches, corrections: []verdict.Correction{unitVariance}, captioned: "case2-unif-S", factor: 3},
	{table: "table3", name: "P", rule: cutPole},
	{table: "table3", name: "S", rule: singleSearch, corrections: []verdict.Correction{recoveryLevel}, captioned: "S-error5", factor: 1},
}

func printedRowOf(c verdict.Listed) (printedRow, error) {
	i := slices.IndexFunc(printedRows, func(r printedRow) bool { return r.table == c.Table && strings.EqualFold(r.name, c.Row) })
	switch {
	case i < 0:
		return printedRow{}, c.Source.Errorf("the paper has no row %q in a table %q", c.Row, c.Table)
	case !c.Value.Given():
		return printedRow{}, c.Source.Errorf("the value is empty")
	case printedRows[i].rule.needsStd && !c.Std.Given():
		return printedRow{}, c.Source.Errorf("the std is empty")
	case math.IsInf(float64(c.Std), 0):
		return printedRow{}, c.Source.Errorf("a spread cannot be infinite")
	}
	return printedRows[i], nil
}

// printedChecks holds one of our tables to the paper's. It refuses a file with a fault in any table.
func printedChecks(published *verdict.Sheet, name string, r experiment.Result) ([]verdict.Check, error) {
	listed, err := verdict.ReadCells(published, "table", "std")
	if err != nil {
		return nil, err
	}
	var checks []verdict.Check
	for _, theirs := range listed {
		row, err := printedRowOf(theirs)
		if err != nil {
			return nil, err
		}
		if row.table != name {
			continue
		}
		ours, ok := verdict.Locate(r.Table, cmp.Or(row.ours, row.name), theirs.Column)
		if !ok {
			return nil, theirs.Source.Errorf("%s has no column %q", name, theirs.Column)
		}
		check := ours.Check(verdict.Printed, theirs.Text(row.rule.decimals))
		check.Corrections = row.corrections
		if row.ours != "" {
			check.TheirRow, check.Detail = row.name, "printed as "+row.name
		}
		if captioned, ok := r.Table.Find(row.captioned, ours.Column); ok {
			check.Detail = fmt.Sprintf("as captioned %.3f", row.factor*float64(captioned.Value))
		}
		row.rule.apply(&check, verdict.EstimateOf(ours.Cell), verdict.EstimateOf(theirs.Cell))
		checks = append(checks, check)
	}
	// Our cells of one row share their draws. The paper's come from separate searches.
	return verdict.WithRows(checks, verdict.Sharing{Ours: true}), nil
}

const thousandth, hundredth = 0.001, 0.01

// roundingError is the standard deviation of what rounding to a unit changes.
func roundingError(unit float64) float64 { return unit / math.Sqrt(12) }

func judgeRounded(c *verdict.Check, ours, theirs estimate.Estimate) {
	c.Comparisons = []verdict.Comparison{verdict.Exactly(ours.Value, theirs.Value).RoundsTo(thousandth)}
}

func judgeCutPole(c *verdict.Check, ours, theirs estimate.Estimate) {
	c.Comparisons = []verdict.Comparison{verdict.Exactly(ours.Value, theirs.Value).Between(0, hundredth)}
	if c.Column == "100" {
		*c = c.Pinned(poleAt100, verdict.Exactly(theirs.Value, 0.73).RoundsTo(1e-6), verdict.Exactly(ours.Value, 0.752).RoundsTo(thousandth))
		c.Pin.Certain = true
	} else if math.Mod(ours.Value, hundredth) >= hundredth/2 {
		c.Corrections = []verdict.Correction{cutDigits}
	}
}

// judgeMeanOfSearches is for Tables 1 and 2, whose ± is the standard deviation of 20 searches.
func judgeMeanOfSearches(c *verdict.Check, ours, theirs estimate.Estimate) {
	const searches = 20
	theirs.SE = math.Hypot(theirs.Std/math.Sqrt(searches), roundingError(thousandth))
	c.Comparisons = []verdict.Comparison{verdict.Compare(ours, theirs)}
}

// judgeSingleSearch is for Table 3, which prints no spread and may have cut its digits. It is given the spread of ours.
func judgeSingleSearch(c *verdict.Check, ours, theirs estimate.Estimate) {
	theirs.SE = math.Hypot(ours.Std, roundingError(hundredth))
	c.Comparisons = []verdict.Comparison{verdict.Compare(ours, theirs).Within(hundredth)}
}
