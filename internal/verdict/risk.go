package verdict

import (
	"math"

	"phaselab/internal/outdir"
	"phaselab/tables"
)

// judgeRisk judges the points of the double-descent paper's Figure 1.
func (p *Published) judgeRisk(r outdir.Record) ([]Finding, error) {
	const barErrors, unit = 3, 1e-4 // standard errors in a published bar, and the last digit read from the figure
	limit := criticalZ(len(p.risk))
	if r.Rough {
		limit = roughLimit(limit)
	}
	findings := make([]Finding, len(p.risk))
	for i, theirs := range p.risk {
		ours, f, err := counterpart(r, theirs.Series(), theirs.N, theirs.Source)
		if err != nil {
			return nil, err
		}
		// The bars of (b) are not errors of the plotted norm, so the spread of our own means of 50 stands in.
		printed, theirError := tables.Cell{Value: tables.Number(theirs.Value), Std: tables.Absent(), SE: tables.Absent()}, ours.Std
		if theirs.Panel == "a" {
			theirError = tables.Number(theirs.HalfWidth / barErrors)
			printed.SE = theirError
		}
		f.Ours, f.Theirs = ours.Text(4), printed.Text(4)
		f.judgeZ(float64(ours.Value-printed.Value)/math.Sqrt(square(ours.SE)+square(theirError)+roundingVariance(unit)), limit)
		f.settle(r.Rough)
		findings[i] = f
	}
	return findings, nil
}
