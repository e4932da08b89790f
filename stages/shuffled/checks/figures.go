package checks

import (
	"fmt"
	"slices"

	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
)

var (
	spectrumMatters = verdict.Correction{
		Name: "pole-ignores-B",
		Text: "Equation (20) does not depend on B, but recovery does: the more unequal B's singular values, the earlier it collapses. With a Gaussian B at n = 500 and p = 100 it is over about 0.06 before the pole.",
	}
	thresholdLevelsOff = verdict.Correction{
		Name: "levels-off",
		Text: "Section C.1.3 says that the threshold tends to 1 as τₚ falls. With m = p at n = 1400 it levels off near 0.86 for p ≤ 100.",
	}
)

// simulated returns the lines that are recovery curves.
func simulated(g *experiment.Grid) []experiment.Line {
	return slices.DeleteFunc(slices.Clone(g.Lines), func(l experiment.Line) bool { return l.Row.Measure.Formula })
}

func curvesOf(line experiment.Line) []measures.Curve {
	curves := make([]measures.Curve, len(line.Cells))
	for i, c := range line.Cells {
		curves[i] = measures.CurveOf(c)
	}
	return curves
}

func halfway(c measures.Curve) float64 { return c.Crossing(0.5).Value }

// poleMiss is how far the pole lies outside the fall from 95% to 5% recovery.
func poleMiss(c measures.Curve) float64 {
	return max(0, c.Crossing(0.95).Value-c.Pole(), c.Pole()-c.Crossing(0.05).Value)
}

func nearPole(curves []measures.Curve) (near []verdict.Comparison) {
	for _, c := range curves {
		near = append(near, verdict.Exactly(poleMiss(c), 0).Within(goodInMoved))
	}
	return near
}

// rises requires each curve to fall later than the one before.
func rises(curves []measures.Curve) (steps []verdict.Comparison) {
	for i := 1; i < len(curves); i++ {
		steps = append(steps, verdict.Compare(curves[i].Crossing(0.5), curves[i-1].Crossing(0.5)).Exceeds())
	}
	return steps
}

// Figure2 tests, for each B, that the pole lies in or near the collapse.
func Figure2(g *experiment.Grid, r *experiment.Result) {
	for _, line := range simulated(g) {
		curves := curvesOf(line)
		check := verdict.Claim(verdict.Claimed, "collapse-"+line.Name(), fmt.Sprintf("With %s, recovery collapses near the pole of (20).", line.Label()), nearPole(curves)...).
			Saying(fmt.Sprintf("The pole lies %s outside the fall from 95%% to 5%% recovery; the limit is %g.", list("%.3f", curves, poleMiss), goodInMoved))
		if line.Name() == "gaussian" {
			check = check.Pinned(spectrumMatters, append(nearPole(curves[1:]), verdict.Exactly(poleMiss(curves[0]), 0.06).Within(0.025))...)
		}
		r.Checks = append(r.Checks, check)
	}
}

// Figure3 tests that the threshold rises with n.
func Figure3(g *experiment.Grid, r *experiment.Result) {
	for _, line := range simulated(g) {
		curves := curvesOf(line)
		r.Checks = append(r.Checks, verdict.Claim(verdict.Claimed, "rises-"+line.Name(), fmt.Sprintf("With %s, the threshold in τₕ rises with n.", line.Label()), rises(curves)...).
			Saying(fmt.Sprintf("Half the trials recover at τₕ = %s.", list("%.3f", curves, halfway))))
	}
}

// Figure4 follows the threshold as p falls, at the largest n.
func Figure4(g *experiment.Grid, r *experiment.Result) {
	var falling []measures.Curve
	for _, line := range slices.Backward(g.Lines) {
		falling = append(falling, measures.CurveOf(line.Cells[len(line.Cells)-1]))
	}
	last := len(falling) - 1
	r.Checks = []verdict.Check{
		verdict.Claim(verdict.Claimed, "rises-as-p-falls", "The threshold in τₕ rises as p falls from 300 to 100.", rises(falling[:last])...).
			Saying(fmt.Sprintf("Half the trials recover at τₕ = %s.", list("%.3f", falling[:last], halfway))),
		verdict.Claim(verdict.Claimed, "tends-to-1", "The threshold in τₕ tends to 1 as τₚ falls to 0.", nearPole(falling[last:])...).
			Saying(fmt.Sprintf("Recovery ends %.3f short of the pole; the limit is %g.", poleMiss(falling[last]), goodInMoved)).
			Pinned(thresholdLevelsOff, verdict.Exactly(halfway(falling[last]), 0.86).Within(0.02), verdict.Exactly(halfway(falling[last-1]), 0.86).Within(0.02)),
	}
}
