package descent

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/descent/surrogate"
	"phaselab/stages/descent/theory"
	"phaselab/tables"
)

// The dimension is small so that the terms which vanish as it grows, α and e^(d−n), are far above the noise.
var surrogateSpectrum = []float64{8, 4, 2, 1, 0.5}

const surrogateUnder, surrogateOver, weightedN = 4, 7, 4

// surrogateFormulas holds the paper's exact formulas to draws from the surrogate design.
func surrogateFormulas(b *experiment.Builder) func() experiment.Result {
	trials, weightedCount, d := surrogateTrials.In(b.Profile), weightedTrials.In(b.Profile), len(surrogateSpectrum)
	sample := func(n int) pipeline.Node[surrogate.Means] {
		design := surrogate.Design{Spectrum: surrogateSpectrum, N: n, Lambda: theory.New(surrogateSpectrum, n).Lambda}
		return experiment.Add(b.At(fmt.Sprint("n = ", n)), "trials", surrogate.Sampled{Seed: b.Seed, Design: design, Truth: theory.EvenWeights(d), Trials: trials})
	}
	under, square, over := sample(surrogateUnder), sample(d), sample(surrogateOver)
	weighted := experiment.Add(b.At("weighted"), "trials", surrogate.Weighted{Seed: b.Seed, N: weightedN, Trials: weightedCount})
	return func() experiment.Result {
		r := surrogateResult(surrogateLemmas(under.Value(), square.Value(), over.Value(), weighted.Value()))
		r.Title = "The exact formulas beside draws from the surrogate design"
		r.Caption = b.Caption(
			fmt.Sprintf("d = %d, Σ has eigenvalues 8, 4, 2, 1 and 0.5, σ² = 1 and w* has equal entries and length 1", d),
			"For Theorem 2, y = (xᵀw*)³/(w*ᵀΣw*). Subscripts pick coordinates.",
			fmt.Sprintf("A simulation is the mean of %d exact draws ± its standard error, and z is its distance from the formula in those.", trials),
			fmt.Sprintf("Rows marked weighted use no sampler, but %d sets of i.i.d. rows with Σ = I, d = %d and n = %d, weighted by their determinant.", weightedCount, surrogate.WeightedDimension, weightedN),
			"The last two columns hold the same simulation to a plausible wrong formula.")
		r.Notes = []string{"The wrong formulas: for Lemma 1, the Poisson mean before weighting; for Lemma 2, and Theorem 2 at n < d, that of Σ = I; " +
			"for Lemmas 3 and 11 and Theorem 1, the limit that drops α or exp(d − n), or at n = d, every eigenvalue at their mean; " +
			"for Lemma 7, Poisson(n) plain rows; for Theorem 2, a linear response at n = d and i.i.d. rows at n > d."}
		return r
	}
}

// A lemma is a statement of the paper, with the means that test it.
type lemma struct {
	check verdict.Check
	means []lemmaMean
}

// A lemmaMean comes with a plausible wrong formula, which shows what the simulation can tell apart.
type lemmaMean struct {
	name, label string
	formula     float64
	simulated   estimate.Estimate
	wrong       float64
}

func surrogateLemmas(under, square, over surrogate.Means, weighted surrogate.WeightedMeans) []lemma {
	tau, last := surrogateSpectrum, len(surrogateSpectrum)-1
	w, v := theory.EvenWeights(len(tau)), make([]float64, len(tau))
	for j := range v {
		v[j] = 3 * tau[j] * w[j] // E[y·x] for the cubic response, by Stein's lemma
	}
	below, at, above := theory.New(tau, surrogateUnder), theory.New(tau, len(tau)), theory.New(tau, surrogateOver)
	d, share, excess := float64(len(tau)), surrogateUnder/float64(len(tau)), float64(surrogateOver-len(tau))
	inverseScale, rate := above.Variance()/theory.TraceInverse(tau), float64(weightedN-surrogate.WeightedDimension)
	atN := func(n int) string { return fmt.Sprint(", n = ", n) }
	few, equal, many := atN(surrogateUnder), atN(len(tau)), atN(surrogateOver)
	claim := func(name, section, regime, statement string) verdict.Check {
		return verdict.Claim(verdict.Claimed, name, statement).In(section, regime)
	}

	return []lemma{
		{claim("lemma1", "Lemma 1, proved in Appendix A", "for every n and d",
			"The surrogate design has a random number of rows, and n of them on average."), []lemmaMean{
			{"lemma1-under", "Lemma 1: rows" + few, surrogateUnder, under.Rows, 1 / below.Lambda},
			{"lemma1-over", "Lemma 1: rows, weighted", weightedN, weighted.Rows, rate},
		}},
		{claim("lemma2", "Lemma 2, proved in Appendix D", "for n < d",
			"Under the surrogate design, the projection I − X⁺X onto the directions that the rows miss has mean λ(Σ + λI)⁻¹. This gives the bias in Theorem 1."), []lemmaMean{
			{"lemma2-first", "Lemma 2: (I − X⁺X)₁₁" + few, below.Bias()[0], under.Residual[0], 1 - share},
			{"lemma2-last", "Lemma 2: (I − X⁺X)₅₅" + few, below.Bias()[last], under.Residual[last], 1 - share},
		}},
		{claim("lemma3", "Lemma 3, restated as Lemma 10 in Appendix C", "for n < d",
			"Under the surrogate design, tr (XᵀX)⁺ has mean (1 − α)/λ. This gives the variance in Theorem 1."), []lemmaMean{
			{"lemma3", "Lemma 3: tr (XᵀX)⁺" + few, below.Variance(), under.Trace, 1 / below.Lambda},
		}},
		{claim("lemma7", "Appendix A, Lemma 7", "for n > d",
			"To draw the surrogate design for n rows, draw it for d rows and add a Poisson(n − d) number of ordinary ones."), []lemmaMean{
			{"lemma7-square", "Lemma 7: P(d rows), weighted", math.Exp(-rate), weighted.Square, weightedN * weightedN / 2 * math.Exp(-weightedN)},
			{"lemma7-gram", "Lemma 7: (XᵀX)₁₁, weighted", weightedN + 2, weighted.Gram, weightedN},
		}},
		{claim("lemma11", "Appendix C, Lemma 11", "for n > d",
			"Under the surrogate design, (XᵀX)⁻¹ has mean Σ⁻¹(1 − exp(d − n))/(n − d)."), []lemmaMean{
			{"lemma11-first", "Lemma 11: (XᵀX)⁻¹₁₁" + many, inverseScale / tau[0], over.Inverse[0], 1 / (excess * tau[0])},
			{"lemma11-last", "Lemma 11: (XᵀX)⁻¹₅₅" + many, inverseScale / tau[last], over.Inverse[last], 1 / (excess * tau[last])},
		}},
		{claim("theorem1", "Theorem 1, proved in Appendix C", "for every n and d",
			"Theorem 1 gives the exact mean squared error under the surrogate design, with fewer rows than features, as many, or more."), []lemmaMean{
			{"theorem1-under", "Theorem 1: MSE" + few, below.Risk(w, 1).MSE(), under.MSE, below.Risk(w, 1).Bias + 1/below.Lambda},
			{"theorem1-square", "Theorem 1: MSE" + equal, at.Risk(w, 1).MSE(), square.MSE, d * d / floats.Sum(tau)},
			{"theorem1-over", "Theorem 1: MSE" + many, above.Risk(w, 1).MSE(), over.MSE, theory.TraceInverse(tau) / excess},
		}},
		{claim("theorem2", "Theorem 2, proved in Appendix D", "for every n and d, and any response",
			"Under the surrogate design the average fit is a ridge regression, even if the response is not linear."), []lemmaMean{
			{"theorem2-under-first", "Theorem 2: (X⁺y)₁" + few, below.Estimator(v)[0], under.Cubic[0], 3 * share * w[0]},
			{"theorem2-under-last", "Theorem 2: (X⁺y)₅" + few, below.Estimator(v)[last], under.Cubic[last], 3 * share * w[last]},
			{"theorem2-square", "Theorem 2: (X⁺y)₁" + equal, at.Estimator(v)[0], square.Cubic[0], w[0]},
			{"theorem2-over", "Theorem 2: (X⁺y)₁" + many, above.Estimator(v)[0], over.Cubic[0], 3 * w[0] * surrogateOver / (surrogateOver + 2)},
		}},
	}
}

func surrogateResult(lemmas []lemma) experiment.Result {
	table := newFormulaTable("mean of", tables.Heading{Name: "wrong", Label: "wrong formula"}, tables.Heading{Name: "wrong-z", Label: "its z"})
	r := experiment.Result{Table: &table.Table}
	sharp := verdict.Claim(verdict.Ours, "wrong-formulas-fail", "Each of these simulations is precise enough to reject a plausible wrong formula.")
	for _, l := range lemmas {
		table.startGroup()
		for _, m := range l.means {
			wrong := verdict.Against(m.simulated, m.wrong).Labelled(m.label)
			l.check.Comparisons = append(l.check.Comparisons, table.add(m.name, m.label, m.formula, m.simulated, exactCell(m.wrong), tables.Derived(wrong.Z(), 1)))
			sharp.Comparisons = append(sharp.Comparisons, wrong.Refutes())
		}
		r.Checks = append(r.Checks, l.check)
	}
	r.Checks = append(r.Checks, sharp)
	return r
}
