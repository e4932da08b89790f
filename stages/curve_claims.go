package stages

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"phaselab/stages/shuffled/model"
)

// nearPole is the widest gap between P and S that the paper's Table 3 counts as a good prediction.
const nearPole = 0.05

// clearly is how many standard errors a rise must exceed to count as one.
const clearly = 3

var (
	spectrumMatters = Correction{
		Name: "pole-ignores-B",
		Text: "Equation (20) does not depend on B, but recovery does: the more unequal B's singular values, the earlier it collapses. With a Gaussian B at n = 500 and p = 100 it is over about 0.06 before the pole.",
	}
	thresholdLevelsOff = Correction{
		Name: "levels-off",
		Text: "Section C.1.3 says that the threshold tends to 1 as τₚ falls. With m = p at n = 1400 it levels off near 0.86 for p ≤ 100.",
	}
)

// byRow cuts curves, which come row after row, into their rows.
func byRow(curves []plotted) [][]plotted {
	var rows [][]plotted
	for _, c := range curves {
		if c.column == 0 {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], c)
	}
	return rows
}

// collapseClaims tests, for each B, that the pole lies in or near the fall from 95% to 5% recovery.
func collapseClaims(curves []plotted) []Claim {
	var claims []Claim
	for _, row := range byRow(curves) {
		var falls []string
		var gaps []float64
		for _, c := range row {
			from, to, pole := c.crossing(0.95).Value, c.crossing(0.05).Value, c.pole()
			gaps = append(gaps, max(0, from-pole, pole-to))
			falls = append(falls, fmt.Sprintf("%.2f to %.2f (pole %.2f)", from, to, pole))
		}
		worst := slices.Max(gaps)
		claim := Claim{
			Name:      "collapse-" + row[0].row.Name,
			Statement: fmt.Sprintf("With %s, recovery collapses near the pole of (20).", row[0].row.label()),
			Evidence:  fmt.Sprintf("Recovery falls from 95%% to 5%% over τₕ = %s. The pole is at most %.3f outside; the limit is %g.", strings.Join(falls, ", "), worst, nearPole),
			Holds:     worst <= nearPole,
		}
		const recorded, within = 0.06, 0.025
		if !claim.Holds && row[0].signal == model.Gaussian && math.Abs(gaps[0]-recorded) <= within && slices.Max(gaps[1:]) <= nearPole {
			claim.Correction = &spectrumMatters
		}
		claims = append(claims, claim)
	}
	return claims
}

// rise returns the thresholds at half recovery, and the least step up between them in standard errors.
func rise(curves []plotted) (thresholds string, least float64) {
	var texts []string
	least = math.Inf(1)
	for i, c := range curves {
		half := c.crossing(0.5)
		texts = append(texts, fmt.Sprintf("%.3f", half.Value))
		if i > 0 {
			before := curves[i-1].crossing(0.5)
			least = min(least, (half.Value-before.Value)/math.Hypot(half.SE, before.SE))
		}
	}
	return strings.Join(texts, ", "), least
}

// growthClaims tests that the threshold rises with n.
func growthClaims(curves []plotted) []Claim {
	var claims []Claim
	for _, row := range byRow(curves) {
		thresholds, least := rise(row)
		claims = append(claims, Claim{
			Name:      "rises-" + row[0].row.Name,
			Statement: fmt.Sprintf("With %s, the threshold in τₕ rises with n.", row[0].row.label()),
			Evidence:  fmt.Sprintf("Half the trials recover at τₕ = %s. The smallest step is %.0f standard errors; %d are needed.", thresholds, least, clearly),
			Holds:     least > clearly,
		})
	}
	return claims
}

// limitClaims follows the threshold as p falls, at the largest n. If it tended to 1, it would
// keep up with the pole, which is all but 1 at the smallest p.
func limitClaims(curves []plotted) []Claim {
	var falling []plotted
	for _, row := range byRow(curves) {
		falling = append([]plotted{row[len(row)-1]}, falling...)
	}
	last := falling[len(falling)-1]
	thresholds, least := rise(falling[:len(falling)-1])
	ends, _ := rise(falling[len(falling)-2:])
	short := last.pole() - last.crossing(0.05).Value
	limit := Claim{
		Name:      "tends-to-1",
		Statement: "The threshold in τₕ tends to 1 as τₚ falls to 0.",
		Evidence: fmt.Sprintf("At n = %d, from p = %d to %d, half the trials recover at τₕ = %s, while the pole reaches %.3f. Recovery ends %.3f short of it; the limit is %g.",
			last.n, falling[len(falling)-2].p, last.p, ends, last.pole(), short, nearPole),
		Holds: short <= nearPole,
	}
	const level, within = 0.86, 0.02
	pinned := func(c plotted) bool { return math.Abs(c.crossing(0.5).Value-level) <= within }
	if !limit.Holds && pinned(last) && pinned(falling[len(falling)-2]) {
		limit.Correction = &thresholdLevelsOff
	}
	return []Claim{{
		Name:      "rises-as-p-falls",
		Statement: fmt.Sprintf("The threshold in τₕ rises as p falls from %d to %d.", falling[0].p, falling[len(falling)-2].p),
		Evidence:  fmt.Sprintf("At n = %d, half the trials recover at τₕ = %s. The smallest step is %.0f standard errors; %d are needed.", last.n, thresholds, least, clearly),
		Holds:     least > clearly,
	}, limit}
}
