package shuffled

import "phaselab/pipeline/verdict"

// The corrections to the paper's tables.
var (
	proposition1 = verdict.Correction{
		Name: "prop1",
		Text: "Table 2 credits its predictions to Proposition 2, but the numbers are Proposition 1's.",
	}
	swappedCases = verdict.Correction{
		Name: "swapped",
		Text: "Table 2 prints the predictions for case 1 and case 2 in each other's place.",
	}
	unitVariance = verdict.Correction{
		Name: "unit-variance",
		Text: "Table 2's uniform rows fit entries of variance 1, not the range [−1, 1] of its caption. That range has variance 1/3, and would triple the threshold unless the snr counted that variance.",
	}
	recoveryLevel = verdict.Correction{
		Name: "recovery-level",
		Text: "Table 3's simulated row is where 5% of trials succeed, not where 5% fail as its caption says. That is with m = p and B = I, which the paper leaves open. Both levels are shown.",
	}
	cutDigits = verdict.Correction{
		Name: "cut-digits",
		Text: "Table 3 cuts its predictions to two digits instead of rounding them.",
	}
	poleAt100 = verdict.Correction{
		Name: "pole-100",
		Text: "Table 3 predicts 0.73 at p = 100, where its formula gives 0.752: probably a misprint. The formula is the pole of (20), and it gives the other five cells.",
	}
)
