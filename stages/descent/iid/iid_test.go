package iid

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/theory"
)

func geometric(d int, kappa float64) covariance.Spectrum {
	return covariance.Spectrum{Name: covariance.Geometric, D: d, Kappa: kappa}
}

func run(t *testing.T, trials Trials) Result {
	t.Helper()
	r, err := trials.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestOneTrialAgainstTheSVD(t *testing.T) {
	const d = 40
	for _, set := range isa.Available() {
		for _, n := range []int{1, 17, d - 2, d + 2, 90} {
			s := newSolver(set, geometric(d, MaxKappa).Eigenvalues(), n)
			s.draw(random.NewKey(1).At(n))
			got, err := s.solve()
			var svd mat.SVD
			if err != nil || !svd.Factorize(mat.NewDense(d, n, s.x.Data), mat.SVDThin) {
				t.Fatal(err)
			}
			var basis mat.Dense
			var inSpan mat.VecDense
			svd.UTo(&basis)
			inSpan.MulVec(basis.T(), mat.NewVecDense(d, theory.EvenWeights(d)))
			bias, trace := 1-mat.Dot(&inSpan, &inSpan), 0.0
			for _, v := range svd.Values(nil) {
				trace += 1 / (v * v)
			}
			if math.Abs(got.bias-bias) > 1e-6 || math.Abs(got.trace/trace-1) > 1e-5 {
				t.Errorf("%v, n = %d: bias %v and trace %v, want %v and %v", set, n, got.bias, got.trace, bias, trace)
			}
		}
	}
}

func TestExactGaussianValues(t *testing.T) {
	const d, noise = 20, 0.5
	check := func(what string, n int, got estimate.Estimate, want float64) {
		if !(math.Abs(got.Value-want) <= 4*got.SE && got.SE < want/50) {
			t.Errorf("%s at n = %d is %v ± %v, want %v", what, n, got.Value, got.SE, want)
		}
	}
	for _, n := range []int{3, 10} {
		trials := Trials{Seed: 1, Spectrum: geometric(d, 1), N: n, Count: 4000}
		r, share := run(t, trials), float64(n)/d
		check("MSE", n, trials.MSE(r, noise), noise*float64(n)/float64(d-n-1)+1-share)
		check("norm", n, r.Norm, share)
	}
	for _, n := range []int{30, 60} {
		trials := Trials{Seed: 1, Spectrum: geometric(d, 1e5), N: n, Count: 4000}
		check("MSE", n, trials.MSE(run(t, trials), noise), noise*d/float64(n-d-1))
	}
	for n := d - 1; n <= d+1; n++ {
		trials := Trials{Seed: 1, Spectrum: geometric(d, 1), N: n, Count: 10}
		r := run(t, trials)
		if noisy, clean := trials.MSE(r, noise), trials.MSE(r, 0); !math.IsInf(noisy.Value, 1) || clean.Value != r.Bias.Value {
			t.Errorf("n = %d: the MSE is %v with noise and %v without", n, noisy.Value, clean.Value)
		}
	}
}

func TestPooledPartsAreTheWhole(t *testing.T) {
	whole := Trials{Seed: 1, Spectrum: geometric(12, 10), Rows: Rescaled, N: 5, Count: 101}
	var parts []Result
	for _, part := range whole.Split(whole.Seconds() / 2.5) {
		parts = append(parts, run(t, part))
	}
	got, err := Pool{}.Run(t.Context(), parts)
	if want := run(t, whole); err != nil || len(parts) != 3 || whole.MSE(got, 1) != whole.MSE(want, 1) {
		t.Errorf("%d parts give %v and %v, want %v", len(parts), whole.MSE(got, 1), err, whole.MSE(want, 1))
	}
}

// Many independent runs show what each error and spread should have been.
func TestErrorsAreCalibrated(t *testing.T) {
	const runs = 200
	var mse, norm, paper []estimate.Estimate
	var fifties []float64
	for seed := range uint64(runs) {
		trials := Trials{Seed: seed, Spectrum: geometric(16, 100), N: 3, Count: 200}
		r := run(t, trials)
		mse, norm, paper = append(mse, trials.MSE(r, 5)), append(norm, r.Norm), append(paper, r.PaperNorm)
		s, estimators := newSolver(isa.Default(), trials.Spectrum.Eigenvalues(), trials.N), make([][]float64, PaperTrials)
		for i := range estimators {
			s.draw(random.NewKey(seed).At(i))
			f, _ := s.solve()
			estimators[i] = f.estimator
		}
		mean := vector.Mean(estimators)
		fifties = append(fifties, math.Sqrt(vector.Dot(mean, mean)))
	}
	over := func(all []estimate.Estimate) (value, std, se estimate.Estimate) {
		var values, stds, ses []float64
		for e := range slices.Values(all) {
			values, stds, ses = append(values, e.Value), append(stds, e.Std), append(ses, e.SE)
		}
		return estimate.Mean(values), estimate.Mean(stds), estimate.Mean(ses)
	}
	const slack = 0.2 // four standard errors of a spread over 200 runs
	for name, all := range map[string][]estimate.Estimate{"MSE": mse, "norm": norm, "paper's norm": paper} {
		if value, _, se := over(all); !(math.Abs(se.Value/value.Std-1) < slack) {
			t.Errorf("%s: the stated error is %v, but runs spread by %v", name, se.Value, value.Std)
		}
	}
	value, std, _ := over(paper)
	if want := estimate.Mean(fifties); !(math.Abs(value.Value-want.Value) < 4*math.Hypot(want.SE, value.SE) && math.Abs(std.Value/want.Std-1) < slack) {
		t.Errorf("the paper's norm is %v ± %v, but fresh means of 50 give %v ± %v", value.Value, std.Value, want.Value, want.Std)
	}
}
