package blind

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/trial"
)

func identity(n, p int) model.Regression {
	return model.Regression{N: n, P: p, M: p, Signal: model.Diagonal, Spectrum: model.Spectrum{1}, Design: model.Gauss}
}

func product(a, b matrix.Operand, rows, cols int) matrix.Dense {
	c := matrix.New(rows, cols)
	matrix.NewMultiplier(isa.Default()).Mul(c, a, b)
	return c
}

// given hands a test data that were made or changed by hand, so that it must read their Y.
func given(d model.Draw) model.LazyDraw {
	return model.LazyDraw{X: d.X, Y: func() matrix.Dense { return d.Y }, Perm: d.Perm}
}

// bruteForce scores every permutation on (YYᵀ)(XXᵀ).
func bruteForce(d model.Draw) bool {
	n := d.X.Rows
	gain := product(product(d.Y.N(), d.Y.T(), n, n).N(), product(d.X.N(), d.X.T(), n, n).N(), n, n)
	for _, perm := range combin.Permutations(n, n) {
		lead := 0.0
		for i, j := range perm {
			lead += gain.At(i, d.Perm[i]) - gain.At(i, j)
		}
		if lead <= 0 && !slices.Equal(perm, d.Perm) {
			return false
		}
	}
	return true
}

func TestVerdictMatchesBruteForce(t *testing.T) {
	verdicts := map[bool]int{}
	for k, signal := range model.Signals {
		for trial := range 300 {
			s := model.Regression{
				N: 2 + trial%5, P: 1 + trial%7, M: 1 + trial%9, Signal: signal,
				Spectrum: model.Spectrum{1e300, 5e299, 0}, Design: random.Designs[k], Noise: []float64{0, 0.1, 3, 1e300}[trial%4],
			}
			moved := []int{0, 2, s.N}[trial/5%3]
			want := bruteForce(model.NewSource(isa.Portable, 1, s).Draw(moved, 0, trial))
			verdicts[want]++
			for _, set := range isa.Available() {
				if got := newCycleTest(set, s.N, s.P).recovers(model.NewSource(set, 1, s).DrawLazily(moved, 0, trial)); got != want {
					t.Fatalf("%s, %+v, h = %d, trial %d: got %v", set, s, moved, trial, got)
				}
			}
		}
	}
	if verdicts[true] < 50 || verdicts[false] < 50 {
		t.Errorf("the cases are one-sided: %v", verdicts)
	}
}

func TestIntegerDataAndTies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, p := rapid.IntRange(2, 6).Draw(t, "n"), rapid.IntRange(1, 5).Draw(t, "p")
		d := model.Draw{X: matrix.New(n, p), Y: matrix.New(n, p)}
		d.X.Data = rapid.SliceOfN(rapid.SampledFrom([]float64{-1, 1}), n*p, n*p).Draw(t, "x")
		d.Perm = rapid.SampledFrom(combin.Permutations(n, n)).Draw(t, "perm")
		model.Shuffle(d.Y, d.X, d.Perm)
		if got, want := newCycleTest(isa.Default(), n, p).recovers(given(d)), bruteForce(d); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestEqualRowsFail(t *testing.T) {
	s := identity(40, 30)
	s.Noise = 0.01
	source, recovers := model.NewSource(isa.Default(), 1, s), Estimator{}.NewTest(s)
	for trial := range 39 {
		d := source.Draw(0, 0, trial)
		if !recovers(given(d)) {
			t.Fatalf("trial %d fails with distinct rows", trial)
		}
		for l := range s.P {
			d.X.Set(39, l, d.X.At(trial, l))
		}
		if recovers(given(d)) {
			t.Fatalf("trial %d recovers with equal rows", trial)
		}
	}
}

// With one column and nothing moved, u is a multiple of x, so any distinct rows are matched by rank.
func TestCloseRowsAreNotATie(t *testing.T) {
	source, recovers := model.NewSource(isa.Default(), 1, identity(10, 1)), Estimator{}.NewTest(identity(10, 1))
	for trial := range 20 {
		d := source.Draw(0, 0, trial)
		d.X.Data[1] = d.X.Data[0] + 1e-10
		d.Y.Data[1] = d.X.Data[1]
		if !recovers(given(d)) {
			t.Errorf("trial %d fails", trial)
		}
	}
}

func TestVerdictMatchesExactSolver(t *testing.T) {
	small := model.Regression{N: 60, P: 12, M: 15, Signal: model.Gaussian, Design: random.StudentT, Noise: 0.01}
	correlated := small
	correlated.Signal, correlated.Spectrum, correlated.Design = model.Diagonal, model.Spectrum{1}, "correlated:0.1"
	wide, block := model.Regression{N: 150, P: 33, M: 70, Signal: model.Gaussian, Design: model.Gauss}, identity(150, 40)
	block.M, block.Spectrum = 37, model.Spectrum{1, 0.5}
	for _, c := range []struct {
		law   model.Regression
		moved []int
	}{{identity(500, 75), []int{376}}, {small, []int{0, 6, 30}}, {correlated, []int{0, 6, 30}}, {wide, []int{85}}, {block, []int{80}}} {
		sampler, verdicts := trial.NewSampler(Estimator{}, 1, c.law), map[bool]int{}
		for _, moved := range c.moved {
			for k := range 30 {
				recovered, right := sampler.Recovers(t.Context(), moved, 2, k), sampler.RowsRight(t.Context(), moved, 2, k)
				verdicts[recovered]++
				if recovered != (right == c.law.N) {
					t.Errorf("%+v, h = %d, trial %d: %d rows right, but recovery is %v", c.law, moved, k, right, recovered)
				}
			}
		}
		if len(verdicts) < 2 || sampler.Err() != nil {
			t.Errorf("%+v is not at the transition: %v, %v", c.law, verdicts, sampler.Err())
		}
	}
}
