package probe

import (
	"math"
	"slices"
	"testing"

	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/rivals"
)

func TestTheLastCycleTakesWhatIsLeft(t *testing.T) {
	if got, want := cyclic(9, 7, 3), []int{1, 2, 0, 4, 5, 6, 3, 7, 8}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := cyclic(4, 3, 4), []int{1, 2, 0, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Each case is decided by another kind of rival.
func TestTheCountAgainstTrials(t *testing.T) {
	const trials = 1000
	equal, noNoise := model.Spectrum{1}, math.Inf(1)
	for name, c := range map[string]struct {
		rivals.Setting
		rivals.Point
	}{
		"swaps of unmoved rows": {rivals.Setting{N: 200, P: 12, Spectrum: equal}, rivals.Point{SNR: 3.5}},
		"one whole cycle":       {rivals.Setting{N: 200, P: 60, Spectrum: equal}, rivals.Point{Moved: 2, SNR: 0.5}},
		"overlapping rings":     {rivals.Setting{N: 200, P: 30, Spectrum: model.Spectrum{1, 0.5}}, rivals.Point{Moved: 133, SNR: noNoise}},
		"Π made of swaps":       {rivals.Setting{N: 200, P: 50, Spectrum: equal, CycleLength: 2}, rivals.Point{Moved: 104, SNR: noNoise}},
	} {
		simulated, err := Failures{Seed: 1, Setting: c.Setting, Trials: trials}.Run(t.Context(), []rivals.Point{c.Point})
		predicted := c.ErrorRate(c.Moved, c.SNR)
		if err != nil || predicted < 0.1 || predicted > 0.9 || math.Abs(predicted-simulated.Share()) > 0.1*predicted+3*simulated.SE() {
			t.Errorf("%s: predicted %.3f, simulated %.3f (%v)", name, predicted, simulated.Share(), err)
		}
	}
}
