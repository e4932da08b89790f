package descent

import (
	"os"
	"slices"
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

func TestEveryPointOfFigure4IsJudged(t *testing.T) {
	file := shipped(t, figure4Published)
	points, err := figure4Points.read(file)
	if err != nil || len(points) != 348 {
		t.Fatal(len(points), err)
	}
	for factor, want := range map[float64]string{1: "346 reproduced, 2 known to differ, 0 different", 2: "348 different"} {
		var ours experiment.Result
		for _, p := range points {
			value := 1.1 * p.Value // within the paper's stopping rule, however narrow the band is drawn
			if long, ok := shortfalls[pinnedPoint{p.curve, p.x, p.Value}]; ok {
				value = long
			}
			ours.Points = append(ours.Points, pointOf(p.curve, p.x, estimate.WithError(factor*value, value/200)))
		}
		checks, err := figure4Checks(file, "figure", ours)
		if got := verdict.Tally(verdict.Judge("figure", checks, verdict.FalseAlarms)); err != nil || got != want {
			t.Errorf("times %g: %s, %v", factor, got, err)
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
