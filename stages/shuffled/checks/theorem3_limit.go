package checks

import (
	"fmt"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/xi"
)

// A growthStep is a size at which Theorem 3's variance is simulated. Larger draws vary less, so need be fewer.
type growthStep struct{ n, draws int }

// The step at n = 500 is the first of theorem3Settings, and shares its draws.
var theorem3Growth = experiment.ByProfile[[]growthStep]{
	Quick:   []growthStep{{250, 8}, {500, 4}, {1000, 4}},
	Default: []growthStep{{250, 160}, {500, 83}, {1000, 30}, {2000, 12}},
	Paper:   []growthStep{{250, 640}, {500, 400}, {1000, 120}, {2000, 48}},
}

// A growingCases is one noise level along growing n.
type growingCases []momentCase

// addGrowingCases returns the cases without noise and at snr = 1, with half the rows moved.
func addGrowingCases(b *experiment.Builder) (byNoise [2]growingCases) {
	for _, step := range theorem3Growth.In(b.Profile) {
		s := xi.Blind{N: step.n, P: step.n / rowsPerColumn, M: step.n / rowsPerColumn, Moved: step.n / 2, Spectrum: equalSpectrum}
		for i, c := range momentCases(b.At(fmt.Sprint("n = ", step.n)), s, step.draws) {
			byNoise[i] = append(byNoise[i], c)
		}
	}
	return byNoise
}

// overPrinted is the simulated variance over Theorem 3's.
func (c momentCase) overPrinted() estimate.Estimate {
	_, printed := c.Theorem3(c.noise)
	e := c.Value().Variance
	e.Value, e.SE = e.Value/printed, e.SE/printed
	return e
}

// excessExponent is the power of n by which the simulated variance exceeds Theorem 3's.
func (cases growingCases) excessExponent() estimate.Estimate {
	var ns []float64
	var excesses []estimate.Estimate
	for _, c := range cases {
		_, printed := c.Theorem3(c.noise)
		e := c.Value().Variance
		e.Value -= printed
		ns, excesses = append(ns, float64(c.N)), append(excesses, e)
	}
	return estimate.FitPowerLaw(ns, excesses).Exponent
}

func theorem3Figure(byNoise [2]growingCases) *figures.Figure {
	panel := figures.Panel{Name: "variance", X: figures.Axis{Label: "n", Log: true}, Y: figures.Axis{Label: "Var Ξ over Theorem 3's", Min: 1, Max: 2.4}}
	for style, noise := range []string{"no noise", "snr = 1"} {
		simulated := figures.Series{Name: "simulated, " + noise, Kind: figures.Dots, Style: style}
		completed := figures.Series{Name: "completed, " + noise, Style: style}
		for _, c := range byNoise[style] {
			terms := c.Variance(c.noise)
			simulated.Points = append(simulated.Points, experiment.FigurePoint(float64(c.N), c.overPrinted()))
			completed.Points = append(completed.Points, figures.Exact(float64(c.N), terms.Sum()/terms.Printed))
		}
		panel.Series = append(panel.Series, simulated, completed)
	}
	return &figures.Figure{Columns: 1, Panels: []figures.Panel{panel}}
}

// varianceLimit holds the excess to fall as 1/n. The theorem's variance over n²‖B‖⁴ tends to a positive number, so their ratio then tends to 1.
func varianceLimit(byNoise [2]growingCases) verdict.Check {
	const nextOrder = 0.15 // for the terms in 1/n², which steepen the fall at the smallest n
	var slopes []verdict.Comparison
	for _, cases := range byNoise {
		slopes = append(slopes, verdict.Against(cases.excessExponent(), -1).Within(nextOrder))
	}
	ratio := func(c momentCase) float64 { return c.overPrinted().Value }
	return verdict.Claim(verdict.Claimed, "theorem3-variance", "The variance of the extra cost Ξ of a wrong match, over the one in Theorem 3, tends to 1.", slopes...).
		In("Section 4, Theorem 3", proportional).
		Saying(fmt.Sprintf("At n = %s the ratio is %s without noise, and %s at snr = 1. The excess goes as n to the powers %s, which must be within %g of −1.",
			list("%.0f", byNoise[0], func(c momentCase) float64 { return float64(c.N) }), list("%.2f", byNoise[0], ratio), list("%.2f", byNoise[1], ratio),
			list("%.2f", slopes, func(c verdict.Comparison) float64 { return float64(c.Ours) }), nextOrder))
}
