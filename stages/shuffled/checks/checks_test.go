package checks

import (
	"math"
	"testing"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
)

func verdictOn(check verdict.Check) verdict.Verdict {
	return verdict.Judge("test", []verdict.Check{check}, verdict.FalseAlarms)[0].Verdict
}

func TestProposition2IsTiedToTheorem2(t *testing.T) {
	spectrum := model.Spectrum{1, 0.5}
	for factor, want := range map[float64]verdict.Verdict{1: verdict.Reproduced, 1.0001: verdict.Different, 0.9999: verdict.Different} {
		if got := verdictOn(verdict.Claim(verdict.Ours, "", "", solves17(factor*theory.Prop2(600, 100, spectrum), 600, 100, spectrum))); got != want {
			t.Errorf("%v times the snr: %s", factor, got)
		}
	}
}

func sizesWith(rows []int, threshold func(n float64) float64) (sizes []movedSize) {
	for _, n := range rows {
		sizes = append(sizes, movedSize{n, n / rowsPerColumn, experiment.Known(estimate.WithError(threshold(float64(n)), 0.002))})
	}
	return sizes
}

func TestAThresholdThatLevelsOffDoesNotTendToOne(t *testing.T) {
	for limit, want := range map[float64]verdict.Verdict{1: verdict.Reproduced, 0.86: verdict.Different} {
		sizes := sizesWith(movedLimitEffort.Default.atFixedP, func(n float64) float64 { return limit - 6/math.Sqrt(n) })
		if got := verdictOn(tendsToOne(sizes)); got != want {
			t.Errorf("towards %v: %s", limit, got)
		}
	}
}

func TestTheGapToThePoleIsPinnedOnBothSides(t *testing.T) {
	for last, want := range map[float64]verdict.Verdict{0.72: verdict.Reproduced, 0.75: verdict.Different, 0.78: verdict.KnownToDiffer, 0.82: verdict.Different} {
		sizes := sizesWith(movedLimitEffort.Default.inProportion, func(n float64) float64 { return last + 25*(1./4000-1/n) })
		if got := verdictOn(poleIsTheLimit(sizes)); got != want {
			t.Errorf("ending at %v: %s", last, got)
		}
	}
}
