package verdict

import (
	"math"
	"testing"

	"phaselab/internal/sheet"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

// curveAlarms is the share of noisy curves of 20 points, each 5% uncertain, that are called different.
func curveAlarms(shift float64, sharedNoise bool, sharing Sharing) (share float64, power Power) {
	const curves, points, noise = 2000, 20, 0.05
	draws := random.NewKey(2).Stream()
	var findings []Finding
	for range curves {
		z, comparisons := draws.Normal(), make([]Comparison, points)
		for i := range comparisons {
			if !sharedNoise {
				z = draws.Normal()
			}
			truth := 1 / float64(i+1)
			ours := truth * (1 + shift) * math.Exp(noise*z)
			comparisons[i] = Against(estimate.WithError(ours, noise*ours), truth)
		}
		findings = append(findings, Judge("f", []Check{Curve("c", comparisons, sharing)}, FalseAlarms)...)
	}
	return float64(Count(findings, Different)) / curves, PowerOf(findings...)
}

func TestASharedShiftIsCaughtAsOftenAsStated(t *testing.T) {
	sound, power := curveAlarms(0, false, Sharing{})
	if sound > 2*FalseAlarms || !(power.Shift < power.Number/3) {
		t.Errorf("false alarms %v, power %+v", sound, power)
	}
	if caught, _ := curveAlarms(power.Shift, false, Sharing{}); math.Abs(caught-0.9) > 0.03 {
		t.Errorf("a shift of %.3f is caught in a share %v of curves, not 0.9", power.Shift, caught)
	}
}

func TestSharedDrawsRaiseNoFalseAlarm(t *testing.T) {
	allowed, _ := curveAlarms(0, true, Sharing{Ours: true})
	ignored, _ := curveAlarms(0, true, Sharing{})
	if allowed > FalseAlarms || ignored < 0.3 {
		t.Errorf("false alarms: %v allowing for shared draws, %v ignoring them", allowed, ignored)
	}
}

func TestARowCanFailThoughEachCellAgrees(t *testing.T) {
	var cells []Check
	for _, column := range []string{"a", "b", "c", "d", "e", "f"} {
		cells = append(cells, Number{Row: "r", Column: column}.Check(Printed, "", Against(estimate.WithError(102, 1), 100)))
	}
	findings := Judge("t", WithRows(cells, Sharing{}), FalseAlarms)
	if row := findings[len(cells)]; Count(findings, Different) != 1 || row.Verdict != Different || row.Name() != "t, row r" || Numbers(findings...) != len(cells) {
		t.Errorf("%+v", findings)
	}
}

func TestTheReferenceAllowsOnlyTheLastDigit(t *testing.T) {
	const head, reference = "row,column,value,std,se\n", "S,20,2.50001,0.1,0.02\nP,20,inf,,\nP,30,1e-17,,\n"
	for lines, want := range map[string]string{
		reference: "",
		"S,20,2.50002,0.1,0.02\nP,20,inf,,\nP,30,-2e-17,,\n": "",
		"S,20,2.50010,0.1,0.02\nP,20,inf,,\nP,30,0,,\n":      "row S, column 20",
		"S,20,2.50001,0.1,0.03\nP,20,inf,,\nP,30,0,,\n":      "row S, column 20 (se)",
		"S,20,2.50001,0.1,\nP,20,inf,,\nP,30,0,,\n":          "row S, column 20 (se)",
		"S,20,2.50001,0.1,0.02\nP,20,9,,\nP,30,0,,\n":        "row P, column 20",
		"S,20,2.50001,0.1,0.02\nP,30,0,,\n":                  "row P, column 20",
		reference + "P,40,1,,\n":                             "row P, column 40",
	} {
		ours, _ := sheet.Parse("ours", []byte(head+lines))
		theirs, _ := sheet.Parse("theirs", []byte(head+reference))
		got := ""
		for _, failed := range Judge("t", []Check{{Whose: Reference, Comparisons: SameCSV(ours, theirs)}}, FalseAlarms)[0].Failed() {
			got += failed.At
		}
		if got != want {
			t.Errorf("%q: differs at %q, want %q", lines, got, want)
		}
	}
}
