package verdict

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/internal/fault"
	"phaselab/internal/provenance"
	"phaselab/internal/sheet"
	"phaselab/stages"
	"phaselab/tables"
)

// A printedRow says how to judge one row of the first paper's tables.
type printedRow struct {
	table, name string
	ours        string // our row that holds the same quantity
	judge       func(f *Finding, ours tables.Cell, theirs listedCell, limit float64)
	simulated   bool
	decimals    int
	corrections []stages.Correction
	// captioned is our row that holds what the paper's caption describes, up to a factor.
	captioned string
	factor    float64
}

var printedRows = []printedRow{
	{table: "table1", name: "P", ours: "P", judge: rounded, decimals: 3},
	{table: "table1", name: "S", ours: "S", judge: meanOfSearches, simulated: true, decimals: 3},
	{table: "table2", name: "case1-P", ours: "case2-P", judge: rounded, decimals: 3, corrections: []stages.Correction{proposition1, swappedCases}},
	{table: "table2", name: "case2-P", ours: "case1-P", judge: rounded, decimals: 3, corrections: []stages.Correction{proposition1, swappedCases}},
	{table: "table2", name: "case1-gauss-S", ours: "case1-gauss-S", judge: meanOfSearches, simulated: true, decimals: 3},
	{table: "table2", name: "case2-gauss-S", ours: "case2-gauss-S", judge: meanOfSearches, simulated: true, decimals: 3},
	{table: "table2", name: "case1-unif-S", ours: "case1-unif-S", judge: meanOfSearches, simulated: true, decimals: 3, corrections: []stages.Correction{unitVariance}, captioned: "case1-unif-S", factor: 3},
	{table: "table2", name: "case2-unif-S", ours: "case2-unif-S", judge: meanOfSearches, simulated: true, decimals: 3, corrections: []stages.Correction{unitVariance}, captioned: "case2-unif-S", factor: 3},
	{table: "table3", name: "P", ours: "P", judge: cut, decimals: 2},
	{table: "table3", name: "S", ours: "S", judge: singleSearch, simulated: true, decimals: 2, corrections: []stages.Correction{recoveryRate}, captioned: "S-error5", factor: 1},
}

// publishedSearches is the number of searches behind each ± in Tables 1 and 2.
const publishedSearches = 20

func printedRowOf(c listedCell) (printedRow, bool) {
	i := slices.IndexFunc(printedRows, func(r printedRow) bool { return r.table == c.table && strings.EqualFold(r.name, c.row) })
	if i < 0 {
		return printedRow{}, false
	}
	return printedRows[i], true
}

func readShuffled(s *sheet.Sheet) ([]listedCell, error) {
	cells, err := readCells(s, "table", "std")
	if err != nil {
		return nil, err
	}
	if len(cells) == 0 {
		return nil, fault.Input("%s has no numbers under its header", s.Name)
	}
	for _, c := range cells {
		switch row, ok := printedRowOf(c); {
		case !ok:
			return nil, c.source.Errorf("the paper has no row %q in a table %q", c.row, c.table)
		case !c.Value.Given():
			return nil, c.source.Errorf("the value is empty")
		case row.simulated && row.table != "table3" && !c.Std.Given():
			return nil, c.source.Errorf("the std is empty")
		}
	}
	return cells, nil
}

func (p *Published) judgeShuffled(r provenance.Record) ([]Finding, error) {
	family := 0
	for _, theirs := range p.shuffled {
		if row, _ := printedRowOf(theirs); row.simulated {
			family++
		}
	}
	limit := zLimit(distuv.UnitNormal, max(family, 1), r.Rough)
	var findings []Finding
	for _, theirs := range p.shuffled {
		if theirs.table != r.Name {
			continue
		}
		printed, _ := printedRowOf(theirs)
		row, j, ok := locate(r.Table, printed.ours, theirs.column)
		if !ok {
			return nil, theirs.source.Errorf("%s has no column %q", r.Name, theirs.column)
		}
		f := Finding{
			Output: r.Name, Row: row.Name, Column: r.Table.Columns[j].Name, Z: tables.Absent(),
			Ours: row.Cells[j].Text(row.Decimals), Theirs: theirs.Text(printed.decimals), Corrections: printed.corrections,
		}
		if printed.name != printed.ours {
			f.TheirRow, f.Detail = printed.name, "printed as "+printed.name
		}
		if captioned, ok := r.Table.Find(printed.captioned, f.Column); ok {
			f.Detail = fmt.Sprintf("as captioned %.3f", printed.factor*float64(captioned.Value))
		}
		printed.judge(&f, row.Cells[j], theirs, limit)
		f.settle(r.Rough)
		findings = append(findings, f)
	}
	return findings, nil
}

// rounded judges a prediction printed to three decimals.
func rounded(f *Finding, ours tables.Cell, theirs listedCell, _ float64) {
	f.Verdict = agreeIf(sameUnits(math.Round(float64(ours.Value)*1e3), float64(theirs.Value)*1e3))
}

// cut judges a pole of Table 3.
func cut(f *Finding, ours tables.Cell, theirs listedCell, _ float64) {
	hundredths, printed := float64(ours.Value)*100, float64(theirs.Value)*100
	if f.Column == "100" {
		f.Verdict, f.Corrections = Different, []stages.Correction{poleAt100}
		if sameUnits(printed, 73) && sameUnits(math.Round(hundredths*10), 752) {
			f.Verdict = KnownToDiffer
		}
		return
	}
	f.Verdict = agreeIf(sameUnits(math.Floor(hundredths), printed))
	if math.Round(hundredths) != math.Floor(hundredths) {
		f.Corrections = []stages.Correction{cutDigits}
	}
}

func sameUnits(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

// meanOfSearches judges a mean of 20 searches, printed to three decimals.
func meanOfSearches(f *Finding, ours tables.Cell, theirs listedCell, limit float64) {
	variance := square(ours.SE) + square(theirs.Std)/publishedSearches + roundingVariance(0.001)
	f.judgeZ(float64(ours.Value-theirs.Value)/math.Sqrt(variance), limit)
}

// singleSearch judges a value of Table 3, which has no spread and may have lost up to 0.01 in cut digits.
func singleSearch(f *Finding, ours tables.Cell, theirs listedCell, limit float64) {
	const unit = 0.01
	gap := float64(ours.Value - theirs.Value)
	beyondCut := math.Copysign(max(0, math.Abs(gap)-unit), gap)
	f.judgeZ(beyondCut/math.Sqrt(square(ours.SE)+square(ours.Std)+roundingVariance(unit)), limit)
	if beyondCut == 0 {
		f.Z = tables.Absent() // A z of 0 would claim a perfect match.
	}
}

func square(n tables.Number) float64 { return float64(n * n) }

func roundingVariance(unit float64) float64 { return unit * unit / 12 }
