package descent

import (
	"fmt"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/descent/preserving"
)

// determinants checks the lemmas on determinant-preserving matrices, and that their conditions are needed.
func determinants(b *experiment.Builder) func() experiment.Result {
	trials, means := determinantTrials.In(b.Profile), map[preserving.Law]pipeline.Node[estimate.Estimate]{}
	for _, law := range preserving.Laws() {
		means[law] = experiment.Add(b.At(string(law)), "trials", preserving.MeanDeterminant{Seed: b.Seed, Law: law, Trials: trials})
	}
	return func() experiment.Result {
		table := newFormulaTable("mean determinant of")
		return experiment.Result{
			Title: "Determinant-preserving matrices, and counterexamples", Table: &table.Table, Checks: determinantChecks(table, means),
			Caption: b.Caption(
				fmt.Sprintf("d = %d, A = M + G and B = N + suvᵀ, where M, N, u and v are fixed, and s and the entries of G are standard normal", preserving.Size),
				fmt.Sprintf("Row pairs are a standard normal a and b = Ma + noise; there are %d on average, or %d for Lemma 6.", preserving.GramRows, preserving.KernelRows),
				"The formula is the determinant of the mean, or that of Lemma 6 or 8. Each row below the line breaks one condition, and should fail.",
				fmt.Sprintf("A simulation is the mean of %d trials ± its standard error, and z is its distance from the formula in those.", trials)),
		}
	}
}

// determinantChecks fills the table as it goes.
func determinantChecks(table *formulaTable, means map[preserving.Law]pipeline.Node[estimate.Estimate]) []verdict.Check {
	row := func(law preserving.Law, label string) verdict.Comparison {
		return table.add(string(law), label, law.Formula(), means[law].Value())
	}
	const regime = "in any dimension; tested on 3 × 3 examples"
	checks := []verdict.Check{
		verdict.Claim(verdict.Ours, "examples", "A matrix with independent entries is determinant preserving, and so is a fixed matrix plus a random multiple of one of rank 1.",
			row(preserving.Entries, "independent entries: A"), row(preserving.RankOne, "random multiple of rank 1: B")),
		verdict.Claim(verdict.Claimed, "lemma4", "Sums and products of independent determinant-preserving matrices are determinant preserving.",
			row(preserving.Sum, "Lemma 4: A + B"), row(preserving.Product, "Lemma 4: ABᵀ")).In("Section 4, Lemma 4", regime),
		verdict.Claim(verdict.Claimed, "lemma5", "The sum of abᵀ over a Poisson number of independent pairs of random vectors a and b is determinant preserving.",
			row(preserving.PoissonGram, "Lemma 5: Σ abᵀ, Poisson rows")).In("Section 4, Lemma 5", regime),
		verdict.Claim(verdict.Claimed, "lemma6", "For a Poisson number of independent pairs of random vectors a and b, with γ pairs on average, the matrix of the products aᵢᵀbⱼ has mean determinant exp(−γ) det(I + γE[baᵀ]).",
			row(preserving.PoissonKernel, "Lemma 6: (aᵢᵀbⱼ), Poisson rows")).In("Section 4, Lemma 6", regime),
		verdict.Claim(verdict.Claimed, "lemma8", "For exactly k independent pairs of random vectors a and b in d dimensions, the mean determinant of the sum of abᵀ is k(k − 1)…(k − d + 1)/kᵈ times the determinant of its mean.",
			table.add("lemma8", "Lemma 8: Σ abᵀ, fixed rows", preserving.FixedRowsFactor()*preserving.FixedGram.Formula(), means[preserving.FixedGram].Value())).
			In("Appendix B, Lemma 8", "for k ≥ d; tested on one example with k = 4 and d = 3"),
	}
	table.startGroup()
	return append(checks, verdict.Claim(verdict.Ours, "counterexamples", "The conditions are needed: the formulas fail at rank 2, without independence, and with a fixed number of pairs in place of a Poisson number.",
		row(preserving.RankTwo, "random multiple of rank 2").Refutes(),
		row(preserving.DependentSum, "dependent sum: A + Aᵀ").Refutes(),
		row(preserving.DependentProduct, "dependent product: AAᵀ").Refutes(),
		row(preserving.FixedGram, "Lemma 5 with fixed rows").Refutes(),
		row(preserving.FixedKernel, "Lemma 6 with fixed rows").Refutes()))
}
