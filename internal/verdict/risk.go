package verdict

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/internal/provenance"
	"phaselab/stages/descent/iid"
	"phaselab/tables"
)

// judgeRisk judges the points of the double-descent paper's Figure 1.
func (p *Published) judgeRisk(r provenance.Record) ([]Finding, error) {
	const decimals, unit = 4, 1e-4 // as read from the figure
	// A published error is itself estimated from the paper's few trials.
	limit := zLimit(distuv.StudentsT{Sigma: 1, Nu: iid.PaperTrials - 1}, len(p.risk), r.Rough)
	findings := make([]Finding, len(p.risk))
	for i, theirs := range p.risk {
		ours, f, err := counterpart(r, theirs.Series(), theirs.N, theirs.Source)
		if err != nil {
			return nil, err
		}
		printed := tables.Cell{Value: tables.Number(theirs.Value), Std: tables.Absent(), SE: tables.Number(theirs.SE())}
		theirError := printed.SE
		if !theirError.Given() {
			theirError = ours.Std // the spread of our own means of as many trials, which is 0 for n > d
		}
		f.Ours, f.Theirs = ours.Text(decimals), printed.Text(decimals)
		f.judgeZ(float64(ours.Value-printed.Value)/math.Sqrt(square(ours.SE)+square(theirError)+roundingVariance(unit)), limit)
		f.settle(r.Rough)
		findings[i] = f
	}
	return findings, nil
}
