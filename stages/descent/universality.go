package descent

import (
	"fmt"
	"math"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/random"
	"phaselab/pipeline/verdict"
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

var rowLaws = []struct {
	design random.Design
	label  string
	sizes  []int
}{
	{random.Rademacher, "Rademacher", []int{50, 100, 200}},
	{random.Uniform, "uniform", []int{50, 100, 200}},
	{iid.Rescaled, "rescaled Gaussian", []int{200}},
}

// A riskRun is the trials of one law of the rows at one size.
type riskRun struct {
	iid.Trials
	node pipeline.Node[iid.Result]
}

// universality holds the MSE of i.i.d. rows that are not Gaussian to the surrogate design's.
func universality(b *experiment.Builder) func() experiment.Result {
	trials, runs := universalityTrials.In(b.Profile), map[random.Design][]riskRun{}
	for _, law := range rowLaws {
		for _, ratio := range []float64{0.5, 2} {
			for _, d := range law.sizes {
				spectrum := covariance.Spectrum{Name: covariance.Geometric, D: d, Kappa: universalKappa}
				stage := iid.Trials{Seed: b.Seed, Spectrum: spectrum, Rows: law.design, N: rowsAt(ratio, d), Count: trials}
				node := experiment.Add(b.At(fmt.Sprintf("%s at d = %d, n = %d", law.design, d, stage.N)), "trials", stage)
				runs[law.design] = append(runs[law.design], riskRun{stage, node})
			}
		}
	}
	return func() experiment.Result {
		r := universalityResult(runs)
		r.Title = "Theorem 3: the MSE of i.i.d. rows beside the surrogate design's"
		r.Caption = b.Caption(
			fmt.Sprintf("Σ falls geometrically with condition number %d and tr Σ⁻¹ = d, σ² = 1 and w* has equal entries and length 1", universalKappa),
			fmt.Sprintf("A simulation is the mean of %d trials ± its standard error, and z is its distance from Theorem 1's formula in those.", trials),
			fmt.Sprintf("The theorem is a limit, so z need not be small: the gap is held to %g/|n − d|.", universalSlack),
			"Rescaled rows have covariance Σ but dependent entries, and should fail.")
		return r
	}
}

func universalityResult(runs map[random.Design][]riskRun) experiment.Result {
	table := newFormulaTable("MSE of", tables.Heading{Name: "gap", Label: "gap, %"}, tables.Heading{Name: "limit", Label: "limit, %"})
	r := experiment.Result{Table: &table.Table}
	for _, law := range rowLaws {
		table.startGroup()
		check := verdict.Claim(verdict.Claimed, "theorem3-"+string(law.design), fmt.Sprintf("With independent %s entries, the mean squared error approaches that of Theorem 1.", law.label))
		if law.design == iid.Rescaled {
			check = verdict.Claim(verdict.Ours, "dependent-entries-fail", "The covariance alone does not fix the MSE: rows with dependent entries miss the formula.")
		}
		for _, run := range runs[law.design] {
			d, n := run.Spectrum.D, run.N
			formula, mse := theory.New(run.Spectrum.Eigenvalues(), n).Risk(theory.EvenWeights(d), 1).MSE(), run.MSE(run.node.Value(), 1)
			gap, limit := estimate.WithError(100*(mse.Value/formula-1), 100*mse.SE/formula), universalSlack/math.Abs(float64(n-d))
			c := table.add(fmt.Sprintf("%s-d%d-n%d", law.design, d, n), fmt.Sprintf("%s, d = %d, n = %d", law.label, d, n), formula, mse, experiment.TableCell(gap), exactCell(100*limit)).WithinShare(limit)
			if law.design == iid.Rescaled {
				c = c.Refutes()
			}
			check.Comparisons = append(check.Comparisons, c)
		}
		r.Checks = append(r.Checks, check)
	}
	return r
}
