package projection

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"

	"phaselab/internal/numeric/isa"
	"phaselab/pipeline/random"
	"phaselab/stages/descent/covariance"
)

// drawn adds one trial to e, and returns its X.
func drawn(t *testing.T, e estimator, s *sampler, trial int) *mat.Dense {
	t.Helper()
	if err := e.add(random.NewKey(1).At(trial)); err != nil {
		t.Fatal(err)
	}
	return mat.DenseCopyOf(mat.NewDense(s.x.Cols, s.x.Rows, s.x.Data).T())
}

func inverseGram(t *testing.T, x *mat.Dense) *mat.Dense {
	t.Helper()
	var g mat.Dense
	g.Mul(x, x.T())
	if err := g.Inverse(&g); err != nil {
		t.Fatal(err)
	}
	return &g
}

// meanResidual integrates over a column of variance tau, given the inverse Gram matrix of the others.
// It returns the mean and its distance from 1, each with all its digits.
func meanResidual(inverse *mat.Dense, tau float64) (mean, rest float64) {
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(inverse.RawMatrix().Rows, inverse.RawMatrix().Data), false)
	over := func(of func(logRoot float64) float64) float64 {
		return quad.Fixed(func(logS float64) float64 {
			s, logDet := math.Exp(logS), 0.0
			for _, v := range eigen.RawValues() {
				logDet += math.Log1p(2 * s * tau * v)
			}
			return s * math.Exp(-s) * of(-logDet/2)
		}, -35, 4, 200, nil, 0)
	}
	return over(math.Exp), -over(math.Expm1)
}

func TestColumnsAgreeWithLeavingEachOut(t *testing.T) {
	const d = 18
	spectra := []covariance.Spectrum{{Name: covariance.Geometric, D: d, Kappa: 1e6}}
	for _, name := range covariance.Decays {
		spectra = append(spectra, covariance.Spectrum{Name: name, D: d})
	}
	for _, spectrum := range spectra {
		for _, n := range []int{1, 8, 9, 16} {
			r := newReduced(isa.Default(), spectrum.Eigenvalues(), n, Bias)
			x, q := drawn(t, r, &r.sampler, 0), r.integral
			for j, root := range r.roots {
				others := mat.DenseCopyOf(x)
				others.SetCol(j, make([]float64, r.x.Rows))
				inverse := inverseGram(t, others)
				check := func(what string, got, want, share float64) {
					if !(math.Abs(got/want-1) <= share) {
						t.Errorf("%v, n = %d, column %d: %s is %v, want %v", spectrum, n, j, what, got, want)
					}
				}
				mean, rest := meanResidual(inverse, root*root)
				check("the mean", q.means[j], mean, 1e-5)
				check("1 less the mean", 1-q.means[j], rest, 1e-4)
				check("the residual", q.residuals[j], 1/(1+mat.Inner(x.ColView(j), inverse, x.ColView(j))), 1e-8)
				check("the trace", q.traces[j], mat.Trace(inverse), 0.01)
			}
		}
	}
}

// The estimator is unbiased only if a column's trace does not depend on that column.
func TestTheTraceIgnoresItsOwnColumn(t *testing.T) {
	const j = 3
	r := newReduced(isa.Default(), covariance.Spectrum{Name: covariance.Exp, D: 20}.Eigenvalues(), 8, Bias)
	drawn(t, r, &r.sampler, 0)
	want := r.integral.traces[j]
	r.x.Set(0, j, 5)
	if err := r.integral.average(r.work, r.x); err != nil || math.Abs(r.integral.traces[j]/want-1) > 1e-7 {
		t.Errorf("got %v and %v, want %v", r.integral.traces[j], err, want)
	}
}

func TestPlainGapsFollowTheirDefinitions(t *testing.T) {
	const d, n, trials = 20, 14, stackedRows/14 + 2
	tau := covariance.Spectrum{Name: covariance.Poly, D: d}.Eigenvalues()
	variance, bias := newPlainVariance(isa.Default(), tau, n), newPlainBias(isa.Default(), tau, n)
	for batch := range 2 {
		trace, projector := 0.0, mat.NewDense(d, d, nil)
		for trial := range trials {
			drawn(t, variance, &variance.sampler, batch*trials+trial)
			x := drawn(t, bias, &bias.sampler, batch*trials+trial)
			var p mat.Dense
			g := inverseGram(t, x)
			p.Product(x.T(), g, x)
			projector.Add(projector, &p)
			trace += mat.Trace(g)
		}
		if got, want := variance.takeGap(trials)[0], trace/trials/variance.v-1; math.Abs(got-want) > 1e-9 {
			t.Errorf("variance: %v, want %v", got, want)
		}
		gap := bias.takeGap(trials)
		for j, b := range bias.bias {
			for i := j; i < d; i++ {
				want := -projector.At(i, j) / trials / math.Sqrt(b*bias.bias[i])
				if i == j {
					want += 1/b - 1
				}
				if math.Abs(gap[0]-want) > 1e-9 {
					t.Errorf("bias (%d, %d): %v, want %v", i, j, gap[0], want)
				}
				gap = gap[1:]
			}
		}
	}
}

func TestEveryKernelGivesTheSameBits(t *testing.T) {
	for _, plain := range []bool{false, true} {
		var first []float64
		for _, set := range isa.Available() {
			e := newEstimator(Setting{Quantity: Bias, Spectrum: covariance.Spectrum{Name: covariance.Exp, D: 45}, N: 27, Plain: plain}, set)
			if err := e.add(random.NewKey(1)); err != nil {
				t.Fatal(err)
			}
			if gap := e.takeGap(1); first == nil {
				first = gap
			} else if !slices.Equal(gap, first) {
				t.Errorf("plain = %t: %s differs from the portable kernel", plain, set)
			}
		}
	}
}

func BenchmarkTrial(b *testing.B) {
	for _, s := range []Setting{{Quantity: Bias}, {Quantity: Variance, Plain: true}, {Quantity: Bias, Plain: true}} {
		for _, d := range []int{10, 100, 1000} {
			for _, n := range []int{d * 4 / 10, d * 8 / 10} {
				s.Spectrum, s.N = covariance.Spectrum{Name: covariance.Exp, D: d}, n
				b.Run(fmt.Sprintf("%s/plain=%t/d=%d/n=%d", s.Quantity, s.Plain, d, n), func(b *testing.B) {
					e := newEstimator(s, isa.Default())
					for b.Loop() {
						if err := e.add(random.NewKey(1)); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
