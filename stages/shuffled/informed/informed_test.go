package informed

import (
	"math"
	"testing"

	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/oracle"
	"phaselab/stages/shuffled/trial"
)

// With two rows the oracle swaps them with chance E Φ(−√snr·|z|) = arctan(1/√snr)/π.
func TestOracleOnTwoRows(t *testing.T) {
	const trials, snr = 4000, 3
	setting := model.Regression{N: 2, P: 1, M: 1, Signal: model.Diagonal, Spectrum: model.Spectrum{5}, Design: model.Gauss, Noise: 1. / snr}
	right, err := trial.Setting[Estimator]{Seed: 1, Regression: setting}.Matches(2, 0, trials).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var swapped float64
	for _, rows := range right {
		swapped += float64(2-rows) / 2 / trials
	}
	if want := math.Atan(1/math.Sqrt(snr)) / math.Pi; math.Abs(swapped-want) > 4*math.Sqrt(want*(1-want)/trials) {
		t.Errorf("%v of trials swap, want %v", swapped, want)
	}
}

func TestOracleRecoversAsItsCriticalSNRSays(t *testing.T) {
	const n, m, trials, snr = 30, 6, 1500, 8
	spectrum := model.Spectrum{1, 0.5}
	critical, err := oracle.Shard{Seed: 1, Setting: oracle.Setting{N: n, M: m, Spectrum: spectrum, Design: random.Uniform}, Count: trials}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	setting := model.Regression{N: n, P: m, M: m, Signal: model.Diagonal, Spectrum: spectrum, Design: random.Uniform, Noise: 1. / snr}
	right, err := trial.Setting[Estimator]{Seed: 1, Regression: setting}.Matches(n, 0, trials).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got, want float64
	for i, rows := range right {
		if rows == n {
			got += 1. / trials
		}
		if critical[i] < snr {
			want += 1. / trials
		}
	}
	if want < 0.1 || want > 0.9 || math.Abs(got-want) > 4*math.Sqrt(2*want*(1-want)/trials) {
		t.Errorf("recovery rate %v, want %v and well inside (0, 1)", got, want)
	}
}
