package threshold

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/hsearch"
)

// uniformTrials has critical snr uniform on [scale, 2·scale].
func uniformTrials(seed uint64, count int, scale float64) [][]float64 {
	rng, trials := random.NewKey(seed).Rand(), make([]float64, count)
	for i := range trials {
		trials[i] = scale * (1 + rng.Float64())
	}
	return [][]float64{trials[:count/3], trials[count/3:]}
}

// exactSearch returns the first two moments of Algorithm 1 on uniformTrials by following both branches of every step.
func exactSearch(low, high, middle float64) (mean, square float64) {
	const epsilon = 0.001
	if math.Abs(high-low) <= epsilon {
		return middle, middle * middle
	}
	middle = (low + high) / 2
	pass := distuv.Binomial{N: 100, P: min(1, max(0, 2-middle))}.CDF(4)
	m1, s1 := exactSearch(low, middle-epsilon, middle)
	m2, s2 := exactSearch(middle+epsilon, high, middle)
	return pass*m1 + (1-pass)*m2, pass*s1 + (1-pass)*s2
}

func TestSearchesFollowAlgorithm1(t *testing.T) {
	mean, square := exactSearch(0, 10, 0)
	std := math.Sqrt(square - mean*mean)
	for _, s := range []Search{
		{Pool: Pool{Trials: 100_000}, Searches: 1000, Resample: true},
		{Pool: Pool{Trials: 400 * Steps * 100}, Searches: 400},
	} {
		s.StepTrials, s.ErrorLevel, s.Top = 100, 0.05, 10
		got, _ := s.Run(t.Context(), uniformTrials(1, s.Trials, 1))
		if math.Abs(got.Value-mean) > 4*got.SE || math.Abs(got.Std/std-1) > 0.15 || got.SE > 0.002 {
			t.Errorf("resample %v: %+v, want %v ± %v", s.Resample, got, mean, std)
		}
	}
}

func TestEverySearchTakesSteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		top := math.Pow(10, rapid.Float64Range(-6, 20).Draw(t, "log top"))
		transition := top * rapid.Float64Range(0, 1).Draw(t, "share")
		epsilon, steps := top/rangeOverPrecision, 0
		end, _ := bisect.Range[float64]{High: top, Move: epsilon, Stop: epsilon}.Search(func(_ int, middle float64) bool {
			steps++
			return middle > transition
		})
		if steps != Steps || math.Abs(end-transition) > 3*epsilon {
			t.Fatalf("%d steps to %v, want %d to %v", steps, end, Steps, transition)
		}
	})
}

func TestStandardErrorsMatchTheSpreadOverSeeds(t *testing.T) {
	for name, run := range map[string]func(seed uint64, trials [][]float64) (estimate.Estimate, error){
		"quantile": func(seed uint64, trials [][]float64) (estimate.Estimate, error) {
			return Quantile{Pool: Pool{Seed: seed, Trials: 1000}, ErrorLevel: 0.05}.Run(t.Context(), trials)
		},
		"search": func(seed uint64, trials [][]float64) (estimate.Estimate, error) {
			return Search{Pool: Pool{Seed: seed, Trials: 1000}, Searches: 30, StepTrials: 100, ErrorLevel: 0.05, Resample: true}.Run(t.Context(), trials)
		},
	} {
		var values, errors []float64
		for seed := range uint64(100) {
			e, _ := run(seed, uniformTrials(seed, 1000, 1))
			values, errors = append(values, e.Value), append(errors, e.SE)
		}
		mean, spread := stat.MeanStdDev(values, nil)
		if ratio := stat.Mean(errors, nil) / spread; ratio < 0.75 || ratio > 1.33 || math.Abs(mean-1.95) > 0.01 {
			t.Errorf("%s: mean %v, se over spread %v", name, mean, ratio)
		}
	}
}

// If the trials of a draw are all equal, they are worth one trial.
func TestTheBootstrapKeepsADrawTogether(t *testing.T) {
	const draws, turns = 400, 25
	single := uniformTrials(1, draws, 1)
	var repeated []float64
	for _, snr := range slices.Concat(single...) {
		repeated = append(repeated, slices.Repeat([]float64{snr}, turns)...)
	}
	want, _ := Quantile{Pool: Pool{Trials: draws}, ErrorLevel: 0.2}.Run(t.Context(), single)
	got, _ := Quantile{Pool: Pool{Trials: draws * turns, Turns: turns}, ErrorLevel: 0.2}.Run(t.Context(), [][]float64{repeated})
	if math.Abs(got.SE/want.SE-1) > 0.25 {
		t.Errorf("se %v, want about %v", got.SE, want.SE)
	}
}

func TestARangeThatDoesNotSuitGivesWay(t *testing.T) {
	for _, scale := range []float64{1e-4, 100, 1e14} {
		s := Search{Pool: Pool{Trials: 2000}, Searches: 50, StepTrials: 100, ErrorLevel: 0.05, Resample: true, Top: 10}
		got, _ := s.Run(t.Context(), uniformTrials(1, s.Trials, scale))
		if math.Abs(got.Value/scale-1.95) > 0.03 || got.Note == "" {
			t.Errorf("scale %v: %+v", scale, got)
		}
	}
}

func TestTiesLeaveNoFiniteThreshold(t *testing.T) {
	trials := uniformTrials(1, 300, 1)
	for i := range 33 {
		trials[0][i] = math.Inf(1)
	}
	quantile, _ := Quantile{Pool: Pool{Trials: 300}, ErrorLevel: 0.05}.Run(t.Context(), trials)
	search, _ := Search{Pool: Pool{Trials: 300}, Searches: 5, StepTrials: 100, ErrorLevel: 0.05, Resample: true}.Run(t.Context(), trials)
	for _, got := range []estimate.Estimate{quantile, search} {
		if !math.IsInf(got.Value, 1) || !strings.Contains(got.Note, "11% of draws") {
			t.Errorf("%+v", got)
		}
	}
}

func TestMovedShare(t *testing.T) {
	got, _ := MovedShare{N: 100}.Run(t.Context(), []hsearch.Result{{Moved: 40}, {Moved: 50}, {Moved: 60}})
	if math.Abs(got.Value-0.5)+math.Abs(got.Std-0.1)+math.Abs(got.SE-0.1/math.Sqrt(3)) > 1e-12 {
		t.Errorf("%+v", got)
	}
	if got, _ = (MovedShare{N: 100}).Run(t.Context(), []hsearch.Result{{Moved: 0}, {Moved: hsearch.None}}); !math.IsNaN(got.Value) {
		t.Errorf("%+v", got)
	}
}
