package checks

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
	"phaselab/stages/shuffled/xi"
	"phaselab/tables"
)

// What a leading-order formula leaves out: a few parts in min(p, m), which is 100 or more here.
const meanRemainder, varianceRemainder = 0.01, 0.03

var (
	theorem3Settings = []xi.Blind{
		{N: 500, P: 100, M: 100, Moved: 250, Spectrum: equalSpectrum},
		{N: 1000, P: 100, M: 100, Moved: 800, Spectrum: equalSpectrum},
		{N: 600, P: 180, M: 120, Moved: 120, Spectrum: model.Spectrum{1, 0.5}},
	}
	theorem3Draws = experiment.ByProfile[int]{Quick: 4, Default: 83, Paper: 400}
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
	lemma7Misprint = verdict.Correction{
		Name: "lemma7-coefficient",
		Text: "Lemma 7 misprints a coefficient as 4, where its own proof and our simulation give 2. The term is 4p(n − h)²/n³, and the steps are the paper's (48) and (54). Theorem 3 is not affected.",
	}
)

// A momentCase is one setting at one noise level.
type momentCase struct {
	theory.Blind
	noise float64
	pipeline.Node[xi.Moments]
}

// momentCases adds the draws of a setting, and returns their moments without noise and at snr = 1.
func momentCases(at experiment.Place, s xi.Blind, draws int) (cases []momentCase) {
	s.Seed, s.Draws = at.Seed, draws
	averages := experiment.Add(at, "trials", s)
	for _, noise := range []float64{0, 1} {
		moments := experiment.Then(at.At(fmt.Sprintf("%s, 1/snr = %g", at.Item, noise)), xi.Pool{Noise: noise}, averages)
		cases = append(cases, momentCase{theory.Blind{N: s.N, P: s.P, M: s.M, Spectrum: s.Spectrum, TauH: float64(s.Moved) / float64(s.N)}, noise, moments})
	}
	return cases
}

// Theorem3 sets the moments of the non-oracle Ξ beside the theorem and the terms that it leaves out at a finite n.
func Theorem3(b *experiment.Builder) func() experiment.Result {
	draws := theorem3Draws.In(b.Profile)
	var cases []momentCase
	var columns []tables.Heading
	var settings []string
	for i, s := range theorem3Settings {
		letter := string(rune('A' + i))
		settings = append(settings, letter+" has "+b.Describe(sized(s.N, s.M).With(measures.P.Is(s.P), measures.Moved.Is(s.Moved), measures.Spectrum.Is(s.Spectrum))))
		cases = append(cases, momentCases(b.At(letter), s, draws)...)
		columns = append(columns, tables.Heading{Name: letter + "/noiseless", Label: letter + ", ∞"}, tables.Heading{Name: letter + "/snr=1", Label: letter + ", 1"})
	}
	growing := addGrowingCases(b)
	return func() experiment.Result {
		return experiment.Result{
			Title: "Moments of the non-oracle Ξ: Theorem 3 and the terms that vanish in its limit",
			Caption: b.Caption(strings.Join(settings, "; "), "Means are over n‖B‖² and variances over n²‖B‖⁴/1000, in the Frobenius norm.",
				fmt.Sprintf("Simulated values average all n² pairs (i, j) of %d draws, ± their standard error.", draws),
				fmt.Sprintf("The figure follows setting A along growing n, with m = p = n/%d and half the rows moved.", rowsPerColumn)),
			Notes: []string{"Theorem 3 is a limit. Our completed variance adds the three rows that follow it, which are of relative order 1/n. The last rows split it by the parts of (21); no constant is fitted."},
			Table: theorem3Table(columns, cases), Figure: theorem3Figure(growing), Checks: theorem3Checks(cases, growing),
		}
	}
}

func theorem3Table(columns []tables.Heading, cases []momentCase) *tables.Table {
	table := &tables.Table{Corner: "setting, snr", Columns: columns}
	experiment.AddRow(table, "mean", "E Ξ, simulated", func(c int) estimate.Estimate { return cases[c].Value().Mean })
	experiment.AddRow(table, "mean-printed", "Theorem 3", func(c int) estimate.Estimate {
		mean, _ := cases[c].Theorem3(cases[c].noise)
		return estimate.Exact(mean)
	})
	variance := func(name, label string, of func(momentCase) estimate.Estimate) *tables.Row {
		return experiment.AddRow(table, name, label, func(c int) estimate.Estimate {
			e := of(cases[c])
			if e.Value == 0 { // a noise term, without noise
				return estimate.Exact(math.NaN())
			}
			e.Value, e.SE = 1000*e.Value, 1000*e.SE
			return e
		})
	}
	term := func(name, label string, of func(theory.Terms) float64) {
		variance(name, label, func(c momentCase) estimate.Estimate { return estimate.Exact(of(c.Variance(c.noise))) })
	}
	variance("variance", "Var Ξ, simulated", func(c momentCase) estimate.Estimate { return c.Value().Variance }).Rule = true
	term("completed", "completed", theory.Terms.Sum)
	term("printed", "Theorem 3", func(t theory.Terms) float64 { return t.Printed })
	term("lengths", "+ row lengths", func(t theory.Terms) float64 { return t.Lengths })
	term("ties", "+ j = π(i) or i", func(t theory.Terms) float64 { return t.Ties })
	term("noise", "+ noise terms", func(t theory.Terms) float64 { return t.Noise })
	for i, p := range varianceParts {
		variance(p.name, p.label, func(c momentCase) estimate.Estimate { return c.Value().Shares[p.c][p.e] }).Rule = i == 0
		variance(p.name+"-completed", "completed", func(c momentCase) estimate.Estimate { return estimate.Exact(c.Parts(c.noise)[p.part].Sum()) })
	}
	return table
}

func nearLeadingOrder(simulated estimate.Estimate, formula float64) verdict.Comparison {
	return verdict.Against(simulated, formula).WithinShare(varianceRemainder)
}

func theorem3Checks(cases []momentCase, growing [2]growingCases) []verdict.Check {
	var means, completed []verdict.Comparison
	for _, c := range slices.Concat(cases, growing[0][len(growing[0])-1:], growing[1][len(growing[1])-1:]) {
		moments := c.Value()
		mean, _ := c.Theorem3(c.noise)
		means = append(means, verdict.Against(moments.Mean, mean).WithinShare(meanRemainder))
		completed = append(completed, nearLeadingOrder(moments.Variance, c.Variance(c.noise).Sum()))
	}
	noisy := slices.DeleteFunc(slices.Clone(cases), func(c momentCase) bool { return c.noise == 0 })
	totals := ratios(completed)
	for _, c := range noisy {
		for _, p := range varianceParts {
			completed = append(completed, nearLeadingOrder(c.Value().Shares[p.c][p.e], c.Parts(c.noise)[p.part].Sum()))
		}
	}
	return []verdict.Check{
		verdict.Claim(verdict.Claimed, "theorem3-mean", "Theorem 3 gives the mean of the extra cost Ξ of one wrong match, when B is unknown.", means...).
			In("Section 4, Theorem 3", proportional).
			Saying(fmt.Sprintf("In the table's settings and at the figure's largest n, simulation gives %s of it; %g%% is allowed.", ratios(means), 100*meanRemainder)),
		varianceLimit(growing),
		lemma7Check(noisy, growing[1][len(growing[1])-1]),
		verdict.Claim(verdict.Ours, "completed-variance", "With our terms of order 1/n added, Theorem 3 gives the variance at these finite sizes, and each of its six parts.", completed...).
			Saying(fmt.Sprintf("Simulation gives %s of the whole. The whole and each part may be off by %g%%.", totals, 100*varianceRemainder)),
	}
}

// lemma7Check pins both sides: our copy of the lemma must have the printed coefficient, and simulation the corrected one.
func lemma7Check(cases []momentCase, largest momentCase) verdict.Check {
	const printedCoefficient = 4
	var printed, recorded []verdict.Comparison
	cases = append(slices.Clip(cases), largest)
	simulated := func(c momentCase) estimate.Estimate { return c.Value().Shares[2][2] }
	for _, c := range cases {
		printed = append(printed, nearLeadingOrder(simulated(c), c.Lemma7(c.noise)))
		recorded = append(recorded,
			nearLeadingOrder(simulated(c), c.Parts(c.noise)[theory.Var3].Sum()),
			verdict.Exactly(c.Lemma7Coefficient(c.noise, c.Lemma7(c.noise)), printedCoefficient).WithinShare(roundoff))
	}
	check := verdict.Claim(verdict.Claimed, "lemma7", "Lemma 7 gives the second moment of Ξ₃, one of the four parts (21) of the extra cost of a wrong match.", printed...).
		In("Section C.2, Lemma 7", proportional).
		Saying(fmt.Sprintf("In the table's settings and at n = %d, simulation puts the coefficient that is printed as %d at %s.", largest.N, printedCoefficient,
			list("%.2f", cases, func(c momentCase) float64 { return c.Lemma7Coefficient(c.noise, simulated(c).Value) }))).
		Pinned(lemma7Misprint, recorded...)
	check.Pin.Certain = true
	return check
}
