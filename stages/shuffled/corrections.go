package shuffled

import "phaselab/pipeline/verdict"

// The corrections to the paper's tables.
var (
	proposition1 = verdict.Correction{
		Name: "prop1",
		Text: "Table 2 credits its P rows to Proposition 2, but the numbers are Proposition 1's.",
	}
	swappedCases = verdict.Correction{
		Name: "swapped",
		Text: "Table 2 prints the P rows of case 1 and case 2 in each other's place.",
	}
	unitVariance = verdict.Correction{
		Name: "unit-variance",
		Text: "Table 2 says that uniform X lies on [−1, 1], which has variance 1/3 and would triple the threshold. The numbers are for unit variance.",
	}
	recoveryLevel = verdict.Correction{
		Name: "recovery-level",
		Text: "Table 3 says that S is where the error rate falls below 5%. The numbers are where the recovery rate falls to 5%.",
	}
	cutDigits = verdict.Correction{
		Name: "cut-digits",
		Text: "Table 3 cuts the pole of (20) to two digits instead of rounding it.",
	}
	poleAt100 = verdict.Correction{
		Name: "pole-100",
		Text: "Table 3 prints 0.73 at p = 100, where the pole of (20) is 0.752. That is probably a misprint.",
	}
)
