package stages

import (
	"fmt"
	"math"
	"slices"

	"phaselab/pipeline/estimate"
	"phaselab/tables"
)

// manyErrors is the sampling error allowed to each of up to 40 comparisons, in standard errors.
// Together they then raise a false alarm less than 1% of the time.
const manyErrors = 4

// goodPrediction is the largest error that the first paper's Table 1 counts as a good prediction.
const goodPrediction = 0.3

// addRow appends a row with the given estimate in each of the table's columns.
func addRow(t *tables.Table, name, label string, rule bool, at func(column int) estimate.Estimate) {
	row := tables.Row{Heading: tables.Heading{Name: name, Label: label}, Rule: rule}
	for column := range t.Columns {
		row.Cells = append(row.Cells, tableCell(at(column)))
	}
	t.Rows = append(t.Rows, row)
}

// A misfit gathers how far simulated values lie from a formula's.
type misfit struct {
	allowance float64 // the share by which the formula may be off, besides sampling error
	ratios    []float64
	errors    float64 // the largest gap beyond the allowance, in standard errors
}

func (m *misfit) add(simulated estimate.Estimate, formula float64) {
	m.ratios = append(m.ratios, simulated.Value/formula)
	m.errors = max(m.errors, (math.Abs(simulated.Value-formula)-m.allowance*math.Abs(formula))/simulated.SE)
}

func (m *misfit) fits() bool { return m.errors <= manyErrors }

func (m *misfit) claim(name, statement string) Claim {
	beyond := ""
	if m.allowance > 0 {
		beyond = fmt.Sprintf(" beyond %g%%", 100*m.allowance)
	}
	return Claim{Name: name, Statement: statement, Holds: m.fits(), Evidence: fmt.Sprintf(
		"In %d comparisons, simulation gives %.3f to %.3f times the formula. The largest gap%s is %.1f standard errors; the limit is %d.",
		len(m.ratios), slices.Min(m.ratios), slices.Max(m.ratios), beyond, m.errors, manyErrors)}
}
