package checks

import (
	"fmt"
	"slices"

	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
)

// oneOrder is the premise of (20).
const oneOrder = "without noise, for a B whose singular values are of one order"

// curvesOf returns the curves of the named rows, row after row.
func curvesOf(g *experiment.Grid, rows ...string) (curves []measures.Curve) {
	for _, row := range rows {
		for _, line := range g.LinesOf(row) {
			for _, c := range line.Cells {
				curves = append(curves, measures.CurveOf(c))
			}
		}
	}
	return curves
}

func halfway(c measures.Curve) float64 { return c.Crossing(0.5).Value }

// later compares the τₕ at which half the trials of two curves recover.
func later(c, than measures.Curve) verdict.Comparison {
	return verdict.Compare(c.Crossing(0.5), than.Crossing(0.5))
}

// poleMiss is how far the pole lies outside the fall from 95% to 5% recovery.
func poleMiss(c measures.Curve) float64 {
	return max(0, c.Crossing(0.95).Value-c.Pole(), c.Pole()-c.Crossing(0.05).Value)
}

// collapse is the claim that the pole lies in or near each curve's fall.
func collapse(section, settings string, curves []measures.Curve) verdict.Check {
	var near []verdict.Comparison
	var worst float64
	for _, c := range curves {
		near = append(near,
			verdict.Against(c.Crossing(0.95), c.Pole()).Within(goodInMoved).AtMost(),
			verdict.Against(c.Crossing(0.05), c.Pole()).Within(goodInMoved).AtLeast())
		worst = max(worst, poleMiss(c))
	}
	return verdict.Claim(verdict.Claimed, "collapse", "Recovery collapses near the share of moved rows at which (20) has its pole.", near...).
		In(section, oneOrder).
		Saying(fmt.Sprintf("In the %d curves %s, the pole lies at most %.3f outside the fall from 95%% to 5%% recovery. The paper's Table 3 accepts a gap of %g.", len(curves), settings, worst, goodInMoved))
}

// Figure2 tests the pole for each kind of B that meets its premise. A square Gaussian B does not.
func Figure2(g *experiment.Grid, r *experiment.Result) {
	square, wide := curvesOf(g, "gaussian"), curvesOf(g, "gaussian-wide")
	r.Checks = []verdict.Check{
		collapse("Section 4.1, Figure 2", "of the identity, the block-diagonal B and the Gaussian B with m = 400", curvesOf(g, "identity", "block", "gaussian-wide")),
		verdict.Claim(verdict.Ours, "square-gaussian", "A square Gaussian B, whose singular values are not of one order, fails with fewer rows moved than one with four times the columns.", later(wide[0], square[0]).Exceeds()).
			Saying(fmt.Sprintf("Half the trials recover at τₕ = %s with m = p, and at %s with m = 400. The first of each, at p = %d, are compared.", list("%.3f", square, halfway), list("%.3f", wide, halfway), wide[0].P)),
	}
}

// Figure3 tests that the threshold rises with n, as the pole does.
func Figure3(g *experiment.Grid, r *experiment.Result) {
	var rises []verdict.Comparison
	for _, row := range []string{"identity", "block", "gaussian"} {
		curves := curvesOf(g, row)
		for i := 1; i < len(curves); i++ {
			rises = append(rises, later(curves[i], curves[i-1]).Exceeds(), verdict.Exactly(curves[i].Pole(), curves[i-1].Pole()).Exceeds())
		}
	}
	identity := curvesOf(g, "identity")
	r.Checks = []verdict.Check{
		collapse("Section C.1.2, Figure 3", "of the identity and the block-diagonal B", curvesOf(g, "identity", "block")),
		verdict.Claim(verdict.Claimed, "rises-with-n", "With more rows, a larger share of them may move, and the pole of (20) rises too.", rises...).
			In("Section C.1.2, Figure 3", "without noise, at a fixed p").
			Saying(fmt.Sprintf("With B = I, half the trials recover at τₕ = %s, and the pole is at %s. The other two kinds of B must rise as well.",
				list("%.3f", identity, halfway), list("%.3f", identity, measures.Curve.Pole))),
	}
}

// Figure4 tests that each panel's threshold rises as τₚ falls. MovedLimit follows that further.
func Figure4(g *experiment.Grid, r *experiment.Result) {
	const smallP = 50
	byN := [][]measures.Curve{curvesOf(g, "n800"), curvesOf(g, "n1000"), curvesOf(g, "n1200"), curvesOf(g, "n1400")}
	first, last := byN[0], byN[len(byN)-1]
	var rises, late []verdict.Comparison
	for panel := range first {
		rises = append(rises, later(last[panel], first[panel]).Exceeds())
		for i := 1; i < len(byN); i++ {
			rises = append(rises, later(byN[i][panel], byN[i-1][panel]).AtLeast())
		}
	}
	all, missed := slices.Concat(byN...), 0
	for _, c := range all {
		if poleMiss(c) > goodInMoved {
			missed++
		}
		if c.P == smallP {
			late = append(late, verdict.Against(c.Crossing(0.05), c.Pole()).Between(-0.14, -0.09))
		}
	}
	r.Checks = []verdict.Check{
		verdict.Claim(verdict.Claimed, "rises-as-p/n-falls", "The share of rows that may move rises as τₚ = p/n falls.", rises...).
			In("Section C.1.3, Figure 4", "without noise, as n grows at a fixed p").
			Saying(fmt.Sprintf("In the four panels, half the trials recover at τₕ = %s when n = 800, and at %s when n = 1400.", list("%.3f", first, halfway), list("%.3f", last, halfway))),
		verdict.Claim(verdict.Ours, "pole-is-late", fmt.Sprintf("The pole of (20) is too hopeful at a small p: at p = %d, recovery is over 0.09 to 0.14 before it.", smallP), late...).
			Saying(fmt.Sprintf("In %d of the %d curves the pole lies more than %g from the fall. The paper makes no claim about the pole in this figure.", missed, len(all), goodInMoved)),
	}
}
