package stages

import (
	"fmt"
	"math"
	"strings"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
	"phaselab/stages/shuffled/xi"
	"phaselab/tables"
)

// remainder allows for what a leading-order formula leaves out: a few parts in min(p, m), which is 100 or more here.
const remainder = 0.03

var (
	theorem3Settings = []xi.Blind{
		{N: 500, P: 100, M: 100, Moved: 250, Spectrum: model.Spectrum{1}},
		{N: 1000, P: 100, M: 100, Moved: 800, Spectrum: model.Spectrum{1}},
		{N: 600, P: 180, M: 120, Moved: 120, Spectrum: model.Spectrum{1, 0.5}},
	}
	varianceParts = []struct {
		part        theory.Part
		c, e        int
		name, label string
	}{
		{theory.Var1, 0, 0, "var1", "Var Ξ₁"},
		{theory.Var2, 1, 1, "var2", "σ² Var Ξ₂"},
		{theory.Var3, 2, 2, "var3", "σ² Var Ξ₃"},
		{theory.Var4, 3, 3, "var4", "σ⁴ Var Ξ₄"},
		{theory.Cov14, 0, 3, "cov14", "2σ² Cov(Ξ₁, Ξ₄)"},
		{theory.Cov23, 1, 2, "cov23", "2σ² Cov(Ξ₂, Ξ₃)"},
	}
	varianceOmitsTerms = Correction{
		Name: "variance-omits-terms",
		Text: "Theorem 3's variance omits terms as large as those it keeps: the fluctuation of the rows' lengths and inner products, the pairs with j = π(i) or j = i, and the noise terms of Lemmas 6, 7, 8 and 10. With them it agrees with simulation.",
	}
	lemma7Doubled = Correction{
		Name: "lemma7-coefficient",
		Text: "Lemma 7 prints 4p(n − h)²/n³ where 2p(n − h)²/n³ agrees with simulation.",
	}
)

// A momentCase is one setting at one noise level.
type momentCase struct {
	theory.Blind
	noise   float64
	moments xi.Moments
}

func (b *Builder) checkTheorem3() (Pending, error) {
	pending, draws := Pending{Name: "check-theorem3"}, max(4, b.Profile.oracleTrials/60)
	var cases []momentCase
	var nodes []pipeline.Node[xi.Moments]
	var columns []tables.Heading
	var settings []string
	for i, s := range theorem3Settings {
		s.Seed, s.Draws = b.Seed, draws
		letter, blind := string(rune('A'+i)), theory.Blind{N: s.N, P: s.P, M: s.M, Spectrum: s.Spectrum, TauH: float64(s.Moved) / float64(s.N)}
		settings = append(settings, letter+" has "+Setting{N: &s.N, M: &s.M, P: &s.P, Moved: &s.Moved, Spectrum: s.Spectrum}.describe())
		averages := pipeline.Add(b.Graph, site{b, pending.Name, letter}.trials(0), s)
		for noise, snr := range []tables.Heading{{Name: "noiseless", Label: "∞"}, {Name: "snr=1", Label: "1"}} {
			column := tables.Heading{Name: letter + "/" + snr.Name, Label: letter + ", " + snr.Label}
			node := pipeline.Then(b.Graph, site{b, pending.Name, column.Name}.estimates(), xi.Pool{Noise: float64(noise)}, averages)
			cases, columns = append(cases, momentCase{Blind: blind, noise: float64(noise)}), append(columns, column)
			nodes, pending.Nodes = append(nodes, node), append(pending.Nodes, node)
		}
	}
	pending.Finish = func() Output {
		for i, node := range nodes {
			cases[i].moments = node.Value()
		}
		return Output{
			Name: pending.Name, Title: "Moments of the non-oracle Ξ: Theorem 3 and the terms that it omits",
			Caption: b.caption(strings.Join(settings, "; "), "Means are over n‖B‖² and variances over n²‖B‖⁴/1000, in the Frobenius norm.",
				fmt.Sprintf("Simulated values average all n² pairs (i, j) of %d draws, ± their standard error.", draws)),
			Notes:  []string{"The completed variance is Theorem 3's plus the three rows that follow it. The last rows split it by the parts of (21); no constant is fitted."},
			Table:  theorem3Table(columns, cases),
			Claims: theorem3Claims(cases),
		}
	}
	return pending, nil
}

func theorem3Table(columns []tables.Heading, cases []momentCase) *tables.Table {
	table := &tables.Table{Corner: "setting, snr", Columns: columns}
	addRow(table, "mean", "E Ξ, simulated", false, func(c int) estimate.Estimate { return cases[c].moments.Mean })
	addRow(table, "mean-printed", "Theorem 3", false, func(c int) estimate.Estimate {
		mean, _ := cases[c].Theorem3(cases[c].noise)
		return estimate.Exact(mean)
	})
	variance := func(name, label string, rule bool, of func(momentCase) estimate.Estimate) {
		addRow(table, name, label, rule, func(c int) estimate.Estimate {
			e := of(cases[c])
			if e.Value == 0 { // a noise term, without noise
				return estimate.Exact(math.NaN())
			}
			e.Value, e.SE = 1000*e.Value, 1000*e.SE
			return e
		})
	}
	term := func(name, label string, of func(theory.Terms) float64) {
		variance(name, label, false, func(c momentCase) estimate.Estimate { return estimate.Exact(of(c.Variance(c.noise))) })
	}
	variance("variance", "Var Ξ, simulated", true, func(c momentCase) estimate.Estimate { return c.moments.Variance })
	term("completed", "completed", theory.Terms.Sum)
	term("printed", "Theorem 3", func(t theory.Terms) float64 { return t.Printed })
	term("lengths", "+ row lengths", func(t theory.Terms) float64 { return t.Lengths })
	term("ties", "+ j = π(i) or i", func(t theory.Terms) float64 { return t.Ties })
	term("noise", "+ noise terms", func(t theory.Terms) float64 { return t.Noise })
	for i, p := range varianceParts {
		variance(p.name, p.label, i == 0, func(c momentCase) estimate.Estimate { return c.moments.Shares[p.c][p.e] })
		variance(p.name+"-completed", "completed", false, func(c momentCase) estimate.Estimate { return estimate.Exact(c.Parts(c.noise)[p.part].Sum()) })
	}
	return table
}

func theorem3Claims(cases []momentCase) []Claim {
	mean := misfit{allowance: 0.01}
	printed := misfit{allowance: remainder}
	completed, parts, lemma7 := printed, printed, printed
	for _, c := range cases {
		wantMean, wantVariance := c.Theorem3(c.noise)
		mean.add(c.moments.Mean, wantMean)
		printed.add(c.moments.Variance, wantVariance)
		completed.add(c.moments.Variance, c.Variance(c.noise).Sum())
		if c.noise == 0 {
			continue
		}
		lemma7.add(c.moments.Shares[2][2], c.Lemma7(c.noise))
		for _, p := range varianceParts {
			parts.add(c.moments.Shares[p.c][p.e], c.Parts(c.noise)[p.part].Sum())
		}
	}
	variance := printed.claim("theorem3-variance", "Theorem 3 gives the variance of the non-oracle Ξ.")
	if !variance.Holds && completed.fits() {
		variance.Correction = &varianceOmitsTerms
	}
	lemma := lemma7.claim("lemma7", "Lemma 7 gives the second moment of Ξ₃.")
	if !lemma.Holds && parts.fits() {
		lemma.Correction = &lemma7Doubled
	}
	return []Claim{
		mean.claim("theorem3-mean", "Theorem 3 gives the mean of the non-oracle Ξ."), variance, lemma,
		completed.claim("completed-variance", "The completed formula gives the variance, with and without noise."),
		parts.claim("completed-parts", "The completed formula gives each of the variance's six parts."),
	}
}
