package checks

import (
	"fmt"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
	"phaselab/stages/shuffled/xi"
	"phaselab/tables"
)

// In every setting 4θ still meets (13), so that exp(−θΞ) has a fourth moment and its standard error can be trusted.
var (
	momentThetas   = []float64{0.05, 0.15}
	momentSettings = []xi.Oracle{
		{M: 1, Spectrum: equalSpectrum, Sigma: 0.5},
		{M: 1, Spectrum: equalSpectrum, Sigma: 1.5},
		{M: 10, Spectrum: equalSpectrum, Sigma: 0.5},
		{M: 10, Spectrum: model.Spectrum{1, 0.5}, Sigma: 1.5},
	}
	momentDraws = experiment.ByProfile[int]{Quick: 10_000, Default: 200_000, Paper: 960_000}
)

// Moments sets Lemma 1 and Theorem 2 beside draws of the oracle Ξ.
func Moments(b *experiment.Builder) func() experiment.Result {
	var nodes []pipeline.Node[xi.OracleMoments]
	var columns []tables.Heading
	for _, s := range momentSettings {
		s.Seed, s.Thetas, s.Draws = b.Seed, momentThetas, momentDraws.In(b.Profile)
		column := tables.Heading{Name: fmt.Sprintf("m=%d/sigma=%g", s.M, s.Sigma), Label: fmt.Sprintf("%d, %g", s.M, s.Sigma)}
		nodes, columns = append(nodes, experiment.Add(b.At(column.Name), "trials", s)), append(columns, column)
	}
	return func() experiment.Result {
		table := &tables.Table{Corner: "m, σ", Columns: columns}
		compare := func(name, label, source string, pair func(xi.Oracle, xi.OracleMoments) (estimate.Estimate, float64)) (row []verdict.Comparison) {
			rule := len(table.Rows) > 0
			experiment.AddRow(table, name, label+", simulated", func(c int) estimate.Estimate {
				simulated, formula := pair(momentSettings[c], nodes[c].Value())
				row = append(row, verdict.Against(simulated, formula))
				return simulated
			}).Rule = rule
			experiment.AddRow(table, name+"-formula", source, func(c int) estimate.Estimate { return estimate.Exact(float64(row[c].Theirs)) })
			return row
		}
		var lemma []verdict.Comparison
		for i, theta := range momentThetas {
			lemma = append(lemma, compare(fmt.Sprintf("theta=%g", theta), fmt.Sprintf("E exp(−%gΞ)", theta), "Lemma 1", func(s xi.Oracle, m xi.OracleMoments) (estimate.Estimate, float64) {
				return m.Generating[i], theory.Generating(s.M, s.Spectrum, s.Sigma, theta)
			})...)
		}
		means := compare("mean", "E Ξ", "Theorem 2", func(s xi.Oracle, m xi.OracleMoments) (estimate.Estimate, float64) {
			mean, _ := theory.Theorem2(s.M, s.Spectrum, s.Sigma)
			return m.Mean, mean
		})
		variances := compare("variance", "Var Ξ", "Theorem 2", func(s xi.Oracle, m xi.OracleMoments) (estimate.Estimate, float64) {
			_, variance := theory.Theorem2(s.M, s.Spectrum, s.Sigma)
			return m.Variance, variance
		})
		return experiment.Result{
			Title: "Moments of the oracle Ξ: Lemma 1 and Theorem 2", Table: table,
			Caption: b.Caption("B = I, but for the last column, where half its singular values are 0.5",
				fmt.Sprintf("Simulated values are means of %d draws of (10), ± their standard error.", momentDraws.In(b.Profile))),
			Notes: []string{"θ is small because a sample mean of exp(−θΞ) has finite variance only while 2θ meets (13)."},
			Checks: []verdict.Check{
				verdict.Claim(verdict.Claimed, "lemma1", "Lemma 1 gives the mean of exp(−θΞ), where Ξ is the extra cost of one wrong match.", lemma...).
					In("Section 3.1, Lemma 1", "exactly, with B known and θ as in (13)"),
				verdict.Claim(verdict.Claimed, "theorem2", "Theorem 2 gives the mean and variance of the extra cost Ξ of one wrong match.", append(means, variances...)...).
					In("Section 3.2, Theorem 2", "exactly, with B known"),
			},
		}
	}
}
