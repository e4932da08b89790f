package stages

import (
	"fmt"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/descent/preserving"
	"phaselab/tables"
)

// determinantLaws lists each lemma's example, then what breaks one of its conditions.
var determinantLaws = []struct {
	law   preserving.Law
	label string
}{
	{preserving.Entries, "independent entries: A"},
	{preserving.RankOne, "random multiple of rank 1: B"},
	{preserving.Sum, "Lemma 4: A + B"},
	{preserving.Product, "Lemma 4: ABᵀ"},
	{preserving.PoissonGram, "Lemma 5: Σ abᵀ, Poisson rows"},
	{preserving.PoissonKernel, "Lemma 6: (aᵢᵀbⱼ), Poisson rows"},
	{preserving.RankTwo, "random multiple of rank 2"},
	{preserving.DependentSum, "dependent sum: A + Aᵀ"},
	{preserving.DependentProduct, "dependent product: AAᵀ"},
	{preserving.FixedGram, "Lemma 5 with fixed rows"},
	{preserving.FixedKernel, "Lemma 6 with fixed rows"},
}

// descentDeterminants checks the lemmas on determinant-preserving matrices, and that their conditions are needed.
func (b *Builder) descentDeterminants() (Pending, error) {
	pending, trials := Pending{Name: "descent-determinants"}, 4*b.Profile.identityTrials
	nodes := make([]pipeline.Node[estimate.Estimate], len(determinantLaws))
	for i, c := range determinantLaws {
		label := pipeline.Label{Group: pending.Name + " trials", Item: string(c.law)}
		nodes[i] = pipeline.Add(b.Graph, label, preserving.MeanDeterminant{Seed: b.Seed, Law: c.law, Trials: trials})
		pending.Nodes = append(pending.Nodes, nodes[i])
	}
	pending.Finish = func() Output {
		of := map[preserving.Law]identity{}
		var checks []identity
		for i, c := range determinantLaws {
			of[c.law] = identity{string(c.law), c.label, c.law.Formula(), nodes[i].Value()}
			checks = append(checks, of[c.law])
		}
		const examples = 6
		fixed, counterexamples := of[preserving.FixedGram], checks[examples:]
		lemma8 := identity{"lemma8", "Lemma 8: Σ abᵀ, fixed rows", preserving.FixedRowsFactor() * fixed.formula, fixed.simulated}

		table := &tables.Table{Corner: "mean determinant of", Columns: identityColumns}
		for _, c := range checks[:examples] {
			table.Rows = append(table.Rows, c.row(false))
		}
		table.Rows = append(table.Rows, lemma8.row(false))
		for i, c := range counterexamples {
			table.Rows = append(table.Rows, c.row(i == 0))
		}
		return Output{
			Name: pending.Name, Title: "Determinant-preserving matrices, and counterexamples", Table: table,
			Caption: b.caption(
				fmt.Sprintf("d = %d, A = M + G and B = N + suvᵀ, where M, N, u and v are fixed, and s and the entries of G are standard normal", preserving.Size),
				fmt.Sprintf("Row pairs are a standard normal a and b = Ma + noise; there are %d on average, or %d for Lemma 6.", preserving.GramRows, preserving.KernelRows),
				"The formula is the determinant of the mean, or that of Lemma 6 or 8. Each row below the line breaks one condition, and should fail.",
				fmt.Sprintf("A simulation is the mean of %d trials ± its standard error, and z is its distance from the formula in those.", trials)),
			Claims: []Claim{
				identitiesHold("examples", "In one example each, independent entries and a random multiple of a matrix of rank 1 preserve the determinant.", of[preserving.Entries], of[preserving.RankOne]),
				identitiesHold("lemma4", "In one example each, a sum and a product of independent determinant-preserving matrices preserve the determinant (Lemma 4).", of[preserving.Sum], of[preserving.Product]),
				identitiesHold("lemma5", "In one example, a sum of abᵀ over a Poisson number of i.i.d. pairs preserves the determinant (Lemma 5).", of[preserving.PoissonGram]),
				identitiesHold("lemma6", "With Poisson(γ) pairs, the matrix of aᵢᵀbⱼ has mean determinant exp(−γ) det(I + γE[baᵀ]) (Lemma 6).", of[preserving.PoissonKernel]),
				identitiesHold("lemma8", "With a fixed number of pairs, the mean determinant falls short by the factor of Lemma 8.", lemma8),
				identitiesFail("counterexamples", "The formulas fail at rank 2, without independence, and with a fixed number of rows.", counterexamples...),
			},
		}
	}
	return pending, nil
}
