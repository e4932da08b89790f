package oracle

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"phaselab/internal/numeric/assign"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
)

func run(t *testing.T, s Shard) []float64 {
	t.Helper()
	snrs, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return snrs
}

func data(s Shard, trial int) (x, w matrix.Dense) {
	x, w = matrix.New(s.N, s.M), matrix.New(s.N, s.M)
	s.draw(random.New(isa.Default()), trial, x, w)
	return x, w
}

func criticalSNR(s *solver, sig signal, x, w matrix.Dense) float64 {
	var snr [1]float64
	s.solve(group([]signal{sig}), x, w, snr[:])
	return snr[0]
}

// bruteForce returns the highest snr at which some other permutation fits as well as the truth.
func bruteForce(spectrum model.Spectrum, x, w matrix.Dense) float64 {
	var power, worst float64
	for l := range x.Cols {
		power += spectrum.At(l) * spectrum.At(l) / float64(x.Cols)
	}
	for _, perm := range combin.Permutations(x.Rows, x.Rows) {
		if slices.IsSorted(perm) {
			continue
		}
		var a, b float64
		for i, j := range perm {
			for l := range x.Cols {
				gap := spectrum.At(l) * (x.At(i, l) - x.At(j, l))
				a += gap * gap / 2
				b += gap * w.At(i, l)
			}
		}
		if a == 0 {
			return math.Inf(1)
		}
		worst = max(worst, -b/a)
	}
	return power * worst * worst
}

func near(got, want float64) bool { return got == want || math.Abs(got/want-1) < 1e-10 }

func TestCriticalSNRMatchesBruteForce(t *testing.T) {
	for _, spectrum := range []model.Spectrum{{1}, {1, 0.5}, {0, 3}, {1, 1e-7}} {
		for n := 2; n <= 6; n++ {
			for _, m := range []int{1, 2, 3, 12} {
				shard := Shard{Seed: 1, Setting: Setting{n, m, spectrum, random.Designs[n%2]}, First: 3, Count: 15}
				for k, got := range run(t, shard) {
					x, w := data(shard, 3+k)
					if want := bruteForce(spectrum, x, w); !near(got, want) {
						t.Errorf("%+v, trial %d: got %v, want %v", shard.Setting, k, got, want)
					}
				}
			}
		}
	}
}

func TestIntegerDataAndTies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, m := rapid.IntRange(2, 6).Draw(t, "n"), rapid.IntRange(1, 8).Draw(t, "m")
		entries := rapid.SliceOfN(rapid.SampledFrom([]float64{-1, 1, 0, 2}), n*m, n*m)
		x, w := matrix.New(n, m), matrix.New(n, m)
		x.Data, w.Data = entries.Draw(t, "x"), entries.Draw(t, "w")
		setting := Setting{n, m, model.Spectrum{1, 0.5}, model.Gauss}
		got := criticalSNR(newSolver(isa.Default(), n), newSignal(setting), x, w)
		if want := bruteForce(setting.Spectrum, x, w); !near(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestExactSolverTurnsAtCriticalSNR(t *testing.T) {
	for _, m := range []int{2, 5, 20, 100} {
		shard := Shard{Seed: 2, Setting: Setting{500, m, model.Spectrum{1}, model.Gauss}, Count: 8}
		for trial, critical := range run(t, shard) {
			x, w := data(shard, trial)
			for _, factor := range []float64{1 - 1e-5, 1 + 1e-5} {
				y := matrix.New(shard.N, m)
				for k := range y.Data {
					y.Data[k] = x.Data[k] + w.Data[k]/math.Sqrt(critical*factor)
				}
				half := make([]float64, shard.N)
				for k, entry := range x.Data {
					half[k%shard.N] += entry * entry / 2
				}
				best, err := assign.Solve(t.Context(), assign.NewProduct(isa.Default(), y, x, nil, half))
				if err != nil {
					t.Fatal(err)
				}
				if recovered := slices.IsSorted(best.Column); recovered != (factor > 1) {
					t.Errorf("m = %d, trial %d: recovered = %v at %v of the critical snr", m, trial, recovered, factor)
				}
			}
		}
	}
}

func signalsOf(shards []Shard) (signals []signal) {
	for _, shard := range shards {
		signals = append(signals, newSignal(shard.Setting))
	}
	return signals
}

func TestSameBitsForEveryKernelAndBatch(t *testing.T) {
	var shards []Shard
	for _, m := range []int{7, 1, 40, 2, 37, 44, 45, 40, 33} {
		for _, spectrum := range []model.Spectrum{{1}, {1, 0.75}} {
			shards = append(shards, Shard{Seed: 3, Setting: Setting{101, m, spectrum, random.Uniform}, First: 10, Count: 20})
		}
	}
	if f := group(signalsOf(shards))[0]; len(f.cells) < 3 {
		t.Errorf("only the widths %v share a product", f.widths)
	}
	checkSameBits(t, shards)
}

// checkSameBits runs a batch with every kernel, and then the later trials of each shard alone.
func checkSameBits(t *testing.T, shards []Shard) {
	t.Helper()
	const skipped = 5
	for _, set := range isa.Available() {
		batch, err := runBatch(t.Context(), set, shards)
		if err != nil {
			t.Fatal(err)
		}
		for k, shard := range shards {
			shard.First, shard.Count = shard.First+skipped, shard.Count-skipped
			if want := run(t, shard); !slices.Equal(batch[k][skipped:], want) {
				t.Errorf("%s, %+v: got %v, want %v", set, shard.Setting, batch[k][skipped:], want)
			}
		}
	}
}

// Only some kernels screen in int8.
func TestSameBitsInBytes(t *testing.T) {
	shard := Shard{Seed: 7, Setting: Setting{503, 61, model.Spectrum{1, 0.5}, model.Gauss}, Count: 20}
	if !group(signalsOf([]Shard{shard}))[0].suitsBytes(shard.N) {
		t.Fatal("the setting is not screened in bytes")
	}
	want, err := runBatch(t.Context(), isa.Available()[min(1, len(isa.Available())-1)], []Shard{shard})
	if got := run(t, shard); err != nil || !slices.Equal(got, want[0]) {
		t.Errorf("got %v, want %v, %v", got, want, err)
	}
}

// A guess of 0 starts far past the transition, and also checks the shortcut for one column.
func TestSameBitsForEveryGuess(t *testing.T) {
	for _, m := range []int{1, 2, 10, 60} {
		shard := Shard{Seed: 4, Setting: Setting{80, m, model.Spectrum{1}, model.Gauss}, Count: 30}
		sig, solver := newSignal(shard.Setting), newSolver(isa.Default(), shard.N)
		sig.rank = 2
		for trial, want := range run(t, shard) {
			x, w := data(shard, trial)
			critical := math.Sqrt(want)
			for _, guesses := range [][]float64{{0}, {critical * 0.999}, {critical * 2, critical * 1.001, critical / 2}} {
				sig.guesses = guesses
				if got := criticalSNR(solver, sig, x, w); got != want {
					t.Errorf("m = %d, trial %d, guesses %v: got %v, want %v", m, trial, guesses, got, want)
				}
			}
		}
	}
}

func TestSpectrumScaleDoesNotMatter(t *testing.T) {
	shard := Shard{Seed: 5, Setting: Setting{30, 6, model.Spectrum{1, 0, 0.5}, model.Gauss}, Count: 10}
	want := run(t, shard)
	for _, scale := range []float64{1e-300, 3, 1e300} {
		shard.Spectrum = model.Spectrum{scale, 0, scale / 2}
		if got := run(t, shard); !slices.Equal(got, want) {
			t.Errorf("scale %v: got %v, want %v", scale, got, want)
		}
	}
}

// An independent NumPy implementation puts the 95% quantile at 2.4741 ± 0.0109, from 30,000 trials.
func TestThresholdMatchesReference(t *testing.T) {
	const trials = 2000
	failures := 0.0
	for _, snr := range run(t, Shard{Seed: 1, Setting: Setting{500, 20, model.Spectrum{1}, model.Gauss}, Count: trials}) {
		if snr >= 2.4741 {
			failures++
		}
	}
	if z := (failures - 0.05*trials) / math.Sqrt(0.05*0.95*trials); math.Abs(z) > 3.5 {
		t.Errorf("%v failures in %d trials: z = %.1f", failures, trials, z)
	}
}

func TestRunBatchRefuses(t *testing.T) {
	good := Shard{Setting: Setting{5, 2, model.Spectrum{1}, model.Gauss}, Count: 1}
	for name, spoil := range map[string]func(*Shard){
		"one row":     func(s *Shard) { s.N = 1 },
		"no columns":  func(s *Shard) { s.M = 0 },
		"NaN":         func(s *Shard) { s.Spectrum = model.Spectrum{math.NaN()} },
		"design":      func(s *Shard) { s.Design = "cauchy" },
		"count":       func(s *Shard) { s.Count = -1 },
		"turns":       func(s *Shard) { s.Turns = 2 },
		"other draws": func(s *Shard) { s.Seed++ },
	} {
		shard := good
		spoil(&shard)
		if _, err := (Shard{}).RunBatch(t.Context(), []Shard{shard, good}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := good.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}
