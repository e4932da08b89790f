package stages

import (
	"fmt"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
	"phaselab/stages/shuffled/xi"
	"phaselab/tables"
)

// In every setting 4θ still meets (13), so that exp(−θΞ) has a fourth moment and its standard error can be trusted.
var (
	momentThetas   = []float64{0.05, 0.15}
	momentSettings = []xi.Oracle{
		{M: 1, Spectrum: model.Spectrum{1}, Sigma: 0.5},
		{M: 1, Spectrum: model.Spectrum{1}, Sigma: 1.5},
		{M: 10, Spectrum: model.Spectrum{1}, Sigma: 0.5},
		{M: 10, Spectrum: model.Spectrum{1, 0.5}, Sigma: 1.5},
	}
)

func (b *Builder) checkMoments() (Pending, error) {
	pending, draws := Pending{Name: "check-moments"}, 40*b.Profile.oracleTrials
	var nodes []pipeline.Node[xi.OracleMoments]
	var columns []tables.Heading
	for _, s := range momentSettings {
		s.Seed, s.Thetas, s.Draws = b.Seed, momentThetas, draws
		column := tables.Heading{Name: fmt.Sprintf("m=%d/sigma=%g", s.M, s.Sigma), Label: fmt.Sprintf("%d, %g", s.M, s.Sigma)}
		node := pipeline.Add(b.Graph, site{b, pending.Name, column.Name}.trials(0), s)
		nodes, columns, pending.Nodes = append(nodes, node), append(columns, column), append(pending.Nodes, node)
	}
	pending.Finish = func() Output {
		table := &tables.Table{Corner: "m, σ", Columns: columns}
		compare := func(fit *misfit, name, label, source string, pair func(xi.Oracle, xi.OracleMoments) (estimate.Estimate, float64)) {
			var formulas []float64
			addRow(table, name, label+", simulated", len(table.Rows) > 0, func(c int) estimate.Estimate {
				simulated, formula := pair(momentSettings[c], nodes[c].Value())
				fit.add(simulated, formula)
				formulas = append(formulas, formula)
				return simulated
			})
			addRow(table, name+"-formula", source, false, func(c int) estimate.Estimate { return estimate.Exact(formulas[c]) })
		}
		var lemma, theorem misfit
		for i, theta := range momentThetas {
			compare(&lemma, fmt.Sprintf("theta=%g", theta), fmt.Sprintf("E exp(−%gΞ)", theta), "Lemma 1", func(s xi.Oracle, m xi.OracleMoments) (estimate.Estimate, float64) {
				return m.Generating[i], theory.Generating(s.M, s.Spectrum, s.Sigma, theta)
			})
		}
		compare(&theorem, "mean", "E Ξ", "Theorem 2", func(s xi.Oracle, m xi.OracleMoments) (estimate.Estimate, float64) {
			mean, _ := theory.Theorem2(s.M, s.Spectrum, s.Sigma)
			return m.Mean, mean
		})
		compare(&theorem, "variance", "Var Ξ", "Theorem 2", func(s xi.Oracle, m xi.OracleMoments) (estimate.Estimate, float64) {
			_, variance := theory.Theorem2(s.M, s.Spectrum, s.Sigma)
			return m.Variance, variance
		})
		return Output{
			Name: pending.Name, Title: "Moments of the oracle Ξ: Lemma 1 and Theorem 2", Table: table,
			Caption: b.caption("B = I, but for the last column, where half its singular values are 0.5",
				fmt.Sprintf("Simulated values are means of %d draws of (10), ± their standard error.", draws)),
			Notes: []string{"θ is small because a sample mean of exp(−θΞ) has finite variance only while 2θ meets (13)."},
			Claims: []Claim{
				lemma.claim("lemma1", "Lemma 1 gives E exp(−θΞ)."),
				theorem.claim("theorem2", "Theorem 2 gives the mean and variance of the oracle Ξ."),
			},
		}
	}
	return pending, nil
}
