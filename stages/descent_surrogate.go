package stages

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"phaselab/pipeline"
	"phaselab/stages/descent/surrogate"
	"phaselab/stages/descent/theory"
	"phaselab/tables"
)

// The dimension is small so that the terms which vanish as it grows, α and e^(d−n), are far above the noise.
var surrogateSpectrum = []float64{8, 4, 2, 1, 0.5}

const surrogateUnder, surrogateOver, weightedN = 4, 7, 4

// A rivalled identity comes with a plausible wrong formula, which shows what the check can tell apart.
type rivalled struct {
	identity
	rival float64
}

// A surrogateResult is one lemma or theorem with its checks.
type surrogateResult struct {
	name, statement string
	checks          []rivalled
}

// descentSurrogate holds the paper's exact formulas to draws from the surrogate design.
func (b *Builder) descentSurrogate() (Pending, error) {
	pending, trials, d := Pending{Name: "descent-surrogate"}, b.Profile.identityTrials, len(surrogateSpectrum)
	label := func(item string) pipeline.Label { return pipeline.Label{Group: pending.Name + " trials", Item: item} }
	sample := func(n int) pipeline.Node[surrogate.Means] {
		design := surrogate.Design{Spectrum: surrogateSpectrum, N: n, Lambda: theory.New(surrogateSpectrum, n).Lambda}
		return pipeline.Add(b.Graph, label(fmt.Sprint("n = ", n)), surrogate.Sampled{Seed: b.Seed, Design: design, Truth: theory.EvenWeights(d), Trials: trials})
	}
	under, square, over := sample(surrogateUnder), sample(d), sample(surrogateOver)
	weighted := pipeline.Add(b.Graph, label("weighted"), surrogate.Weighted{Seed: b.Seed, N: weightedN, Trials: 10 * trials})
	pending.Nodes = []pipeline.Handle{under, square, over, weighted}
	pending.Finish = func() Output {
		out := surrogateOutput(surrogateResults(under.Value(), square.Value(), over.Value(), weighted.Value()))
		out.Name, out.Title = pending.Name, "The exact formulas beside draws from the surrogate design"
		out.Caption = b.caption(
			fmt.Sprintf("d = %d, Σ has eigenvalues 8, 4, 2, 1 and 0.5, σ² = 1 and w* has equal entries and length 1", d),
			"For Theorem 2, y = (xᵀw*)³/(w*ᵀΣw*). Subscripts pick coordinates.",
			fmt.Sprintf("A simulation is the mean of %d exact draws ± its standard error, and z is its distance from the formula in those.", trials),
			fmt.Sprintf("Rows marked weighted use no sampler, but %d sets of i.i.d. rows with Σ = I, d = %d and n = %d, weighted by their determinant.", 10*trials, surrogate.WeightedDimension, weightedN),
			"The last two columns hold the same simulation to a plausible wrong formula.")
		out.Notes = []string{"The wrong formulas: for Lemma 1, the Poisson mean before weighting; for Lemma 2, and Theorem 2 at n < d, that of Σ = I; " +
			"for Lemmas 3 and 11 and Theorem 1, the limit that drops α or exp(d − n), or at n = d, every eigenvalue at their mean; " +
			"for Lemma 7, Poisson(n) plain rows; for Theorem 2, a linear response at n = d and i.i.d. rows at n > d."}
		return out
	}
	return pending, nil
}

func surrogateResults(under, square, over surrogate.Means, weighted surrogate.WeightedMeans) []surrogateResult {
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

	return []surrogateResult{
		{"lemma1", "The surrogate design has n rows on average (Lemma 1).", []rivalled{
			{identity{"lemma1-under", "Lemma 1: rows" + few, surrogateUnder, under.Rows}, 1 / below.Lambda},
			{identity{"lemma1-over", "Lemma 1: rows, weighted", weightedN, weighted.Rows}, rate},
		}},
		{"lemma2", "For n < d, E[I − X⁺X] = λ(Σ + λI)⁻¹ (Lemma 2).", []rivalled{
			{identity{"lemma2-first", "Lemma 2: (I − X⁺X)₁₁" + few, below.Bias()[0], under.Residual[0]}, 1 - share},
			{identity{"lemma2-last", "Lemma 2: (I − X⁺X)₅₅" + few, below.Bias()[last], under.Residual[last]}, 1 - share},
		}},
		{"lemma3", "For n < d, E tr (XᵀX)⁺ = (1 − α)/λ (Lemma 3).", []rivalled{
			{identity{"lemma3", "Lemma 3: tr (XᵀX)⁺" + few, below.Variance(), under.Trace}, 1 / below.Lambda},
		}},
		{"lemma7", "For n > d, the design is that for n = d with Poisson(n − d) plain rows added (Lemma 7).", []rivalled{
			{identity{"lemma7-square", "Lemma 7: P(d rows), weighted", math.Exp(-rate), weighted.Square}, weightedN * weightedN / 2 * math.Exp(-weightedN)},
			{identity{"lemma7-gram", "Lemma 7: (XᵀX)₁₁, weighted", weightedN + 2, weighted.Gram}, weightedN},
		}},
		{"lemma11", "For n > d, E (XᵀX)⁻¹ = Σ⁻¹(1 − exp(d − n))/(n − d) (Lemma 11).", []rivalled{
			{identity{"lemma11-first", "Lemma 11: (XᵀX)⁻¹₁₁" + many, inverseScale / tau[0], over.Inverse[0]}, 1 / (excess * tau[0])},
			{identity{"lemma11-last", "Lemma 11: (XᵀX)⁻¹₅₅" + many, inverseScale / tau[last], over.Inverse[last]}, 1 / (excess * tau[last])},
		}},
		{"theorem1", "Theorem 1 gives the MSE below, at and above n = d.", []rivalled{
			{identity{"theorem1-under", "Theorem 1: MSE" + few, below.Risk(w, 1).MSE(), under.MSE}, below.Risk(w, 1).Bias + 1/below.Lambda},
			{identity{"theorem1-square", "Theorem 1: MSE" + equal, at.Risk(w, 1).MSE(), square.MSE}, d * d / floats.Sum(tau)},
			{identity{"theorem1-over", "Theorem 1: MSE" + many, above.Risk(w, 1).MSE(), over.MSE}, theory.TraceInverse(tau) / excess},
		}},
		{"theorem2", "The mean of X⁺y is the ridge solution of Theorem 2, though the response is not linear.", []rivalled{
			{identity{"theorem2-under-first", "Theorem 2: (X⁺y)₁" + few, below.Estimator(v)[0], under.Cubic[0]}, 3 * share * w[0]},
			{identity{"theorem2-under-last", "Theorem 2: (X⁺y)₅" + few, below.Estimator(v)[last], under.Cubic[last]}, 3 * share * w[last]},
			{identity{"theorem2-square", "Theorem 2: (X⁺y)₁" + equal, at.Estimator(v)[0], square.Cubic[0]}, w[0]},
			{identity{"theorem2-over", "Theorem 2: (X⁺y)₁" + many, above.Estimator(v)[0], over.Cubic[0]}, 3 * w[0] * surrogateOver / (surrogateOver + 2)},
		}},
	}
}

func surrogateOutput(results []surrogateResult) Output {
	wrongColumns := []tables.Heading{{Name: "wrong", Label: "wrong formula"}, {Name: "wrong-z", Label: "its z"}}
	out := Output{Table: &tables.Table{Corner: "mean of", Columns: slices.Concat(identityColumns, wrongColumns)}}
	var rivals []identity
	for _, result := range results {
		var checks []identity
		for i, c := range result.checks {
			row, rival := c.row(i == 0 && rivals != nil), c.against(c.rival)
			wrong := rival.row(false).Cells
			row.Cells = append(row.Cells, wrong[0], wrong[2])
			out.Table.Rows, checks, rivals = append(out.Table.Rows, row), append(checks, c.identity), append(rivals, rival)
		}
		out.Claims = append(out.Claims, identitiesHold(result.name, result.statement, checks...))
	}
	out.Claims = append(out.Claims, identitiesFail("wrong-formulas-fail", "Each simulation is sharp enough to reject a plausible wrong formula.", rivals...))
	return out
}
