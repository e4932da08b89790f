package verdict

// A Correction names a place where a paper's text and its numbers part.
type Correction string

const (
	proposition1 Correction = "prop1"
	swappedCases Correction = "swapped"
	unitVariance Correction = "unit-variance"
	recoveryRate Correction = "recovery-level"
	cutDigits    Correction = "cut-digits"
	poleAt100    Correction = "pole-100"
)

var correctionTexts = map[Correction]string{
	proposition1: "Table 2 credits its P rows to Proposition 2, but the numbers are Proposition 1's.",
	swappedCases: "Table 2 prints the P rows of case 1 and case 2 in each other's place.",
	unitVariance: "Table 2 says that uniform X lies on [−1, 1], which has variance 1/3 and would triple the threshold. The numbers are for unit variance.",
	recoveryRate: "Table 3 says that S is where the error rate falls below 5%. The numbers are where the recovery rate falls to 5%.",
	cutDigits:    "Table 3 cuts the pole of (20) to two digits instead of rounding it.",
	poleAt100:    "Table 3 prints 0.73 at p = 100, where the pole of (20) is 0.752. We found no explanation.",
}

// Text explains the correction.
func (c Correction) Text() string { return correctionTexts[c] }
