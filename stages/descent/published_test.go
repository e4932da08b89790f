package descent

import (
	"os"
	"slices"
	"strings"
	"testing"

	"phaselab/internal/sheet"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
)

func shipped(t *testing.T, path string) *verdict.Sheet {
	t.Helper()
	file, err := verdict.Published{Shipped: os.DirFS("../..")}.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// committed reads Figure 4's points from the results that the repository holds.
func committed(t *testing.T) experiment.Result {
	t.Helper()
	points, err := readFigure4Run(shipped(t, "results/reference/figures/descent-figure4.csv"))
	if err != nil || len(points) != 348 {
		t.Fatal(len(points), err)
	}
	return experiment.Result{Points: points}
}

// differentCurves judges Figure 4 with some published points and their bands multiplied by a factor.
func differentCurves(t *testing.T, factor float64, chosen func(publishedPoint) bool) (curves []string) {
	t.Helper()
	checks, err := figure4Points.checks(shipped(t, figure4Published), "figure", committed(t), func(ours estimate.Estimate, theirs publishedPoint) (verdict.Comparison, bool) {
		if chosen(theirs) {
			theirs.Value, theirs.SE = factor*theirs.Value, factor*theirs.SE
		}
		return compareDiscrepancy(ours, theirs)
	})
	if err != nil || len(checks) != 24 {
		t.Fatal(len(checks), err)
	}
	const outputs = 40 // more than share the false alarms in a whole run, so the limits are no narrower than there
	for _, f := range verdict.Judge("figure", checks, verdict.FalseAlarms/outputs) {
		if f.Verdict != verdict.Reproduced {
			curves = append(curves, f.Row)
		}
	}
	return curves
}

func TestAShiftOfFigure4IsCaught(t *testing.T) {
	if curves := differentCurves(t, 1, func(publishedPoint) bool { return true }); curves != nil {
		t.Errorf("as published, these differ: %v", curves)
	}
	for _, quantity := range quantities {
		for _, factor := range []float64{0.85, 1.15} {
			curves := differentCurves(t, factor, func(p publishedPoint) bool { return strings.HasPrefix(p.curve, string(quantity)) })
			t.Logf("%s times %g: %d curves differ", quantity, factor, len(curves))
			if curves == nil {
				t.Errorf("the %s points pass when multiplied by %g", quantity, factor)
			}
		}
	}
}

func TestOneWrongPointOfFigure4NamesItsCurve(t *testing.T) {
	for _, curve := range []string{"variance, diag_exp, n/d 0.4", "bias, diag_poly, n/d 0.8"} {
		if got := differentCurves(t, 2, func(p publishedPoint) bool { return p.curve == curve && p.x == 20 }); !slices.Equal(got, []string{curve}) {
			t.Errorf("doubling a point of %s: %v differ", curve, got)
		}
	}
}

func TestTwoRunsOfFigure4AreComparedByTheirBands(t *testing.T) {
	run := func(lines string) []verdict.Number {
		file, err := sheet.Parse("run.csv", []byte("quantity,profile,n_over_d,d,value,band_lo,band_hi,trials\n"+lines))
		if err != nil {
			t.Fatal(err)
		}
		points, err := readFigure4Run(file)
		if err != nil {
			t.Fatal(err)
		}
		return points
	}
	ours := run("bias,diag_exp,0.4,10,0.40,0.38,0.42,64\nbias,diag_exp,0.4,20,0.20,0.19,0.21,64\n")
	theirs := run("bias,diag_exp,0.4,10,0.42,0.40,0.44,64\nbias,diag_exp,0.4,20,0.25,0.24,0.26,64\n")
	findings := verdict.Judge("figure", verdict.PointsAgainst(ours, theirs, false), verdict.FalseAlarms)
	if got := []verdict.Verdict{findings[0].Verdict, findings[1].Verdict}; !slices.Equal(got, []verdict.Verdict{verdict.Reproduced, verdict.Different}) {
		t.Error(got)
	}
}
