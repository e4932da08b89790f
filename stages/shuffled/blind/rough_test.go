package blind

import (
	"math"
	"slices"
	"testing"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
)

// distance returns that of a row of u from another.
func distance(u matrix.Dense, i int, other func(l int) float64) (d float64) {
	for l := range u.Cols {
		d = math.Hypot(d, u.At(i, l)-other(l))
	}
	return d
}

func TestRowsKeepTheirBounds(t *testing.T) {
	for _, set := range isa.Available() {
		for k := range 12 {
			law := model.Regression{
				N: 70 + k, P: 33, M: []int{20, 33, 50}[k%3], Signal: model.Signals[k%2],
				Spectrum: model.Spectrum{3, 1, 0}, Design: random.Designs[k%5], Noise: float64(k / 2 % 2),
			}
			test, d := newCycleTest(set, law.N, law.P).rough, model.NewSource(set, 1, law).DrawLazily(30, 0, k)
			if test == nil {
				continue
			}
			test.recovers(d)
			u := product(product(d.Y().N(), d.Y().T(), law.N, law.N).N(), d.X.N(), law.N, law.P)
			for i, bound := range test.errors {
				rough, exact := test.fit.u.Col(i), test.exact.of(test.work.Multiplier, d, []int{0, i})
				if gap := distance(u, i, func(l int) float64 { return float64(rough[l]) }); !(gap < bound) {
					t.Fatalf("%s, %+v: row %d is off by %v, and its bound is %v", set, law, i, gap, bound)
				}
				if gap := distance(u, i, func(l int) float64 { return exact.At(1, l) }); !(gap < refinedError*bound) {
					t.Fatalf("%s, %+v: row %d is off by %v in float64", set, law, i, gap)
				}
			}
		}
	}
}

// Scaling one row of Y turns the verdict. Bisection closes in on that point, which float32 cannot place.
func TestFloat32ChangesNoVerdict(t *testing.T) {
	const n, p, moved, trials, halvings = 90, 41, 20, 10, 30
	law := identity(n, p)
	law.M, law.Noise = 45, 0.01
	for _, set := range isa.Available() {
		source, rough, exact := model.NewSource(set, 1, law), newCycleTest(set, n, p).rough, newCycleTest(set, n, p)
		if exact.rough = nil; rough == nil {
			continue
		}
		type way struct{ recovered, refined bool }
		settled, open := map[way]int{}, 0
		for trial := range trials {
			d := source.Draw(moved, 0, trial)
			y := slices.Clone(d.Y.Data)
			low, high := -2.0, 1.0
			for range halvings {
				factor := (low + high) / 2
				for l := range law.M {
					d.Y.Set(trial, l, factor*y[trial+l*n])
				}
				want := exact.recovers(given(d))
				switch got, sure := rough.recovers(given(d)); {
				case !sure:
					open++
				case got != want:
					t.Fatalf("%s, trial %d, factor %v: got %v", set, trial, factor, got)
				default:
					settled[way{got, rough.used > 0}]++
				}
				if want {
					high = factor
				} else {
					low = factor
				}
			}
		}
		if len(settled) < 4 || open == 0 {
			t.Errorf("%s: float32 settled %v, and left %d open", set, settled, open)
		}
	}
}

func TestFloat32LeavesDataOutOfItsRange(t *testing.T) {
	law := identity(60, 40)
	source, test := model.NewSource(isa.Default(), 1, law), newCycleTest(isa.Default(), law.N, law.P)
	for _, size := range []float64{1e-30, 1e-22, 1e18, 1e40} {
		for moved, want := range map[int]bool{0: true, law.N: false} {
			d := source.Draw(moved, 0, 0)
			for k := range d.Y.Data {
				d.Y.Data[k] *= size
			}
			if test.recovers(given(d)) != want {
				t.Errorf("Y times %g, h = %d: recovery is %v", size, moved, !want)
			}
		}
	}
}
