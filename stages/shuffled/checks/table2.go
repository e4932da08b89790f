package checks

import (
	"fmt"
	"math"

	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
)

// roundoff is the share by which two exact routes to one number may differ.
const roundoff = 1e-9

var prop2IsHigh = verdict.Correction{
	Name: "prop2-is-high",
	Text: "At the sizes of Table 2, Proposition 2 is about 25 to 85% above the simulated threshold. " +
		"The table shows agreement because its P rows are Proposition 1's numbers. The gap closes as m/log n grows, as check-oracle-limit shows.",
}

// solves17 requires an snr to solve (17) with the moments of Theorem 2, which Moments holds to simulation.
// That ties our Proposition 2 to evidence that does not pass through its own constant.
func solves17(snr float64, n, m int, spectrum model.Spectrum) verdict.Comparison {
	energy, _ := theory.Theorem2(m, spectrum, 0)
	mean, variance := theory.Theorem2(m, spectrum, math.Sqrt(energy/(float64(m)*snr)))
	return verdict.Exactly(2*math.Log(float64(n))*variance, mean*mean).WithinShare(roundoff)
}

// Table2 tests what the paper concludes from it.
func Table2(g *experiment.Grid, r *experiment.Result) {
	const leastExcess, mostExcess = 0.2, 0.9 // on record, with room for the seed
	var near, recorded []verdict.Comparison
	for _, name := range []string{"case1", "case2"} {
		predictions := g.LinesOf(name + "-prop2")[0].Cells
		for j, p := range predictions {
			recorded = append(recorded, solves17(p.Value().Value, measures.N.Of(p.Setting), measures.M.Of(p.Setting), measures.Spectrum.Of(p.Setting)))
			for _, design := range []string{"-gauss-S", "-unif-S"} {
				simulated := g.LinesOf(name + design)[0].Cells[j].Value()
				c := verdict.Compare(p.Value(), simulated)
				near, recorded = append(near, c.WithinShare(goodInSNR)), append(recorded, c.Between(leastExcess*simulated.Value, mostExcess*simulated.Value))
			}
		}
	}
	check := verdict.Claim(verdict.Claimed, "prop2", "The thresholds that Proposition 2 predicts are well aligned with the simulated ones.", near...).
		In("Section 3.2, Table 2", "at the table's own settings").
		Saying(fmt.Sprintf("It gives %s of the simulated threshold. We allow an error of %g%%, the largest in the paper's Table 1.", ratios(near), 100*goodInSNR)).
		Pinned(prop2IsHigh, recorded...)
	check.Pin.Certain = true
	r.Checks = []verdict.Check{check}
}
