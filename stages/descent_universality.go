package stages

import (
	"fmt"
	"math"
	"slices"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/iid"
	"phaselab/stages/descent/theory"
	"phaselab/tables"
)

const (
	universalKappa = 10
	// universalSlack, over |n − d|, bounds the relative gap: twice that of Gaussian rows with Σ = I.
	universalSlack = 2.0
)

// universalLaws ends with the counterexample.
var universalLaws = []struct {
	rows  random.Design
	label string
	sizes []int
}{
	{random.Rademacher, "Rademacher", []int{50, 100, 200}},
	{random.Uniform, "uniform", []int{50, 100, 200}},
	{iid.Rescaled, "rescaled Gaussian", []int{200}},
}

// A universalRun is one law of the rows at one size.
type universalRun struct {
	iid.Trials
	node pipeline.Node[iid.Result]
}

// descentUniversality holds the MSE of i.i.d. rows that are not Gaussian to the surrogate design's.
func (b *Builder) descentUniversality() (Pending, error) {
	pending, trials := Pending{Name: "descent-universality"}, b.Profile.identityTrials/200
	runs := make([][]universalRun, len(universalLaws))
	for i, law := range universalLaws {
		for _, ratio := range []float64{0.5, 2} {
			for _, d := range law.sizes {
				spectrum := covariance.Spectrum{Name: covariance.Geometric, D: d, Kappa: universalKappa}
				stage := iid.Trials{Seed: b.Seed, Spectrum: spectrum, Rows: law.rows, N: int(ratio * float64(d)), Count: trials}
				label := pipeline.Label{Group: pending.Name + " trials", Item: fmt.Sprintf("%s at d = %d, n = %d", law.rows, d, stage.N)}
				node := pipeline.Add(b.Graph, label, stage)
				runs[i], pending.Nodes = append(runs[i], universalRun{stage, node}), append(pending.Nodes, node)
			}
		}
	}
	pending.Finish = func() Output {
		out := universalOutput(runs)
		out.Name, out.Title = pending.Name, "Theorem 3: the MSE of i.i.d. rows beside the surrogate design's"
		out.Caption = b.caption(
			fmt.Sprintf("Σ falls geometrically with condition number %d and tr Σ⁻¹ = d, σ² = 1 and w* has equal entries and length 1", universalKappa),
			fmt.Sprintf("A simulation is the mean of %d trials ± its standard error, and z is its distance from Theorem 1's formula in those.", trials),
			fmt.Sprintf("The theorem is a limit, so z need not be small: the gap is held to %g/|n − d|.", universalSlack),
			"Rescaled rows have covariance Σ but dependent entries, and should fail.")
		return out
	}
	return pending, nil
}

func universalOutput(runs [][]universalRun) Output {
	gapColumns := []tables.Heading{{Name: "gap", Label: "gap, %"}, {Name: "limit", Label: "limit, %"}}
	out := Output{Table: &tables.Table{Corner: "MSE of", Columns: slices.Concat(identityColumns, gapColumns)}}
	for i, law := range universalLaws {
		var shares, beyond []float64 // each gap as a share of its limit, and its excess in standard errors
		for k, run := range runs[i] {
			d, n := run.Spectrum.D, run.N
			formula := theory.New(run.Spectrum.Eigenvalues(), n).Risk(theory.EvenWeights(d), 1).MSE()
			c := identity{fmt.Sprintf("%s-d%d-n%d", law.rows, d, n), fmt.Sprintf("%s, d = %d, n = %d", law.label, d, n), formula, run.MSE(run.node.Value(), 1)}
			gap, se, limit := c.simulated.Value/formula-1, c.simulated.SE/formula, universalSlack/math.Abs(float64(n-d))
			shares, beyond = append(shares, math.Abs(gap)/limit), append(beyond, (math.Abs(gap)-limit)/se)
			row := c.row(i > 0 && k == 0)
			row.Cells = append(row.Cells, tableCell(estimate.Estimate{Value: 100 * gap, Std: math.NaN(), SE: 100 * se}), tableCell(estimate.Exact(100*limit)))
			out.Table.Rows = append(out.Table.Rows, row)
		}
		claim := Claim{
			Name: "theorem3-" + string(law.rows), Holds: slices.Max(beyond) <= manyErrors,
			Statement: fmt.Sprintf("With %s entries and d up to %d, the MSE is within a share %g/|n − d| of the surrogate design's, its limit by Theorem 3.", law.label, slices.Max(law.sizes), universalSlack),
			Evidence: fmt.Sprintf("In %d settings the gap is at most %.2f times its limit of %g/|n − d|, to which %d standard errors are added.",
				len(shares), slices.Max(shares), universalSlack, manyErrors),
		}
		if law.rows == iid.Rescaled {
			claim = Claim{
				Name: "dependent-entries-fail", Holds: slices.Min(beyond) >= refuted,
				Statement: "The covariance alone does not fix the MSE: rows with dependent entries miss the formula.",
				Evidence:  fmt.Sprintf("The gap exceeds its limit by at least %.0f standard errors; %d are needed.", slices.Min(beyond), refuted),
			}
		}
		out.Claims = append(out.Claims, claim)
	}
	return out
}
