package projection

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"

	"phaselab/pipeline/random"
	"phaselab/stages/descent/covariance"
)

// drawn returns a measured trial and a copy of its X.
func drawn(t *testing.T, s Setting) (*trial, *mat.Dense) {
	t.Helper()
	trial := newTrial(s)
	trial.draw(random.NewKey(1))
	x := mat.DenseCopyOf(mat.NewDense(s.Spectrum.D, s.N, trial.x.Data).T())
	if err := trial.measure(); err != nil {
		t.Fatal(err)
	}
	return trial, x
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

func TestColumnsAgreeWithLeavingEachOut(t *testing.T) {
	for _, name := range covariance.Decays {
		s := Setting{Quantity: Bias, Spectrum: covariance.Spectrum{Name: name, D: 18}, N: 14}
		bias, x := drawn(t, s)
		s.Quantity = Variance
		variance, _ := drawn(t, s)
		for j, tau := range bias.tau {
			rest := mat.DenseCopyOf(x)
			rest.SetCol(j, make([]float64, s.N))
			inverse := inverseGram(t, rest)
			var eigen mat.EigenSym
			eigen.Factorize(mat.NewSymDense(s.N, inverse.RawMatrix().Data), false)
			mean := quad.Fixed(func(logS float64) float64 {
				s := math.Exp(logS)
				term := s * math.Exp(-s)
				for _, v := range eigen.RawValues() {
					term /= math.Sqrt(1 + 2*s*tau*v)
				}
				return term
			}, -35, 4, 200, nil, 0)
			check := func(what string, got, want float64) {
				if math.Abs(got/want-1) > 1e-5 {
					t.Errorf("%s, column %d: %s is %v, want %v", name, j, what, got, want)
				}
			}
			check("the mean", bias.columns[j].residual+bias.columns[j].control, mean)
			for _, trial := range []*trial{bias, variance} {
				check("the residual", trial.columns[j].residual, 1/(1+mat.Inner(x.ColView(j), inverse, x.ColView(j))))
				check("the trace", trial.columns[j].traceWithout(trial.trace()), mat.Trace(inverse))
			}
		}
	}
}

func TestPlainGapsFollowTheirDefinitions(t *testing.T) {
	s := Setting{Quantity: Variance, Spectrum: covariance.Spectrum{Name: covariance.Poly, D: 20}, N: 14, Plain: true}
	trial, x := drawn(t, s)
	g := inverseGram(t, x)
	if want := mat.Trace(g)/trial.v - 1; math.Abs(trial.gap[0]-want) > 1e-9 {
		t.Errorf("variance: %v, want %v", trial.gap[0], want)
	}
	s.Quantity = Bias
	trial, _ = drawn(t, s)
	gap := trial.gap
	for j, b := range trial.bias {
		for i := j; i < len(trial.bias); i++ {
			want := -mat.Inner(x.ColView(i), g, x.ColView(j)) / math.Sqrt(b*trial.bias[i])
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

func BenchmarkTrial(b *testing.B) {
	for _, q := range []Quantity{Variance, Bias} {
		for _, plain := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/plain=%t", q, plain), func(b *testing.B) {
				t := newTrial(Setting{Quantity: q, Spectrum: covariance.Spectrum{Name: covariance.Exp, D: 100}, N: 60, Plain: plain})
				for b.Loop() {
					t.draw(random.NewKey(1))
					if err := t.measure(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
