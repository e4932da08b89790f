package linkage

import (
	"math"
	"math/rand/v2"
	"testing"

	"phaselab/internal/numeric/matrix"
)

// patterns give a column an order.
var patterns = map[string]func(r *rand.Rand, v []float64){
	"groups": func(_ *rand.Rand, v []float64) {
		for i := len(v) / 2; i < len(v); i++ {
			v[i] += 4
		}
	},
	"trend": func(r *rand.Rand, v []float64) {
		slope := 10 * r.NormFloat64() / float64(len(v))
		for i := range v {
			v[i] += slope * float64(i)
		}
	},
	"walk": func(_ *rand.Rand, v []float64) {
		for i := 1; i < len(v); i++ {
			v[i] += v[i-1]
		}
	},
	"season": func(r *rand.Rand, v []float64) {
		phase := 6 * r.Float64()
		for i := range v {
			v[i] += 4 * math.Sin(float64(i)*math.Pi/6+phase)
		}
	},
}

func TestSharedOrderIsNotARelation(t *testing.T) {
	for name, pattern := range patterns {
		for seed := range 2 {
			r := source(seed)
			ordered := func() matrix.Dense {
				a := gaussian(r, 200, 5)
				for k := range a.Cols {
					pattern(r, a.Col(k))
				}
				return a
			}
			d := pair{ordered(), ordered(), filled(200, -1)}
			if o := d.solve(t, d.problem()); o.Verdict == Trusted {
				t.Errorf("%s, seed %d, unrelated: %v", name, seed, o)
			}
			d = pair{d.x, gaussian(r, 200, 5), indices(200)}
			for k, v := range d.x.Data {
				d.y.Data[k] = v + 0.3*d.y.Data[k]
			}
			d = d.moved(r, 0.1)
			if o := d.solve(t, d.problem()); o.Verdict != Trusted || o.right < o.before {
				t.Errorf("%s, seed %d, related: %v", name, seed, o)
			}
		}
	}
}

func TestUnrelatedFilesAreNotTrusted(t *testing.T) {
	for seed, c := range []struct{ n, p, m int }{{200, 1, 1}, {200, 3, 3}, {100, 30, 30}, {30, 20, 10}, {40, 5, 60}, {40, 60, 5}, {40, 60, 60}, {12, 2, 2}} {
		r := source(seed)
		d := pair{gaussian(r, c.n, c.p), gaussian(r, c.n, c.m), filled(c.n, -1)}
		if o := d.solve(t, d.problem()); o.Verdict == Trusted || o.suspects > 0 {
			t.Errorf("%+v: %v", c, o)
		}
	}
}

func TestAStretchThatReadsDifferentlyStaysPut(t *testing.T) {
	for name, change := range map[string]func(float64) float64{"offset": func(v float64) float64 { return v + 2 }, "sign": func(v float64) float64 { return -v }} {
		for seed := range 3 {
			d, _ := linear(source(seed), 200, 2, 2, 0.05)
			for k := range d.y.Cols {
				for i := 100; i < 130; i++ {
					d.y.Set(i, k, change(d.y.At(i, k)))
				}
			}
			if o := d.solve(t, d.problem()); o.Verdict != Trusted || o.right != 200 {
				t.Errorf("%s, seed %d: %v", name, seed, o)
			}
		}
	}
}

func TestARepeatingDesignIsAnswered(t *testing.T) {
	d, _ := linear(source(1), 120, 1, 1, 0.2)
	for i := range 120 {
		dose := float64(i / 2 % 6)
		d.x.Data[i], d.y.Data[i] = dose, dose+0.1*d.y.Data[i]
	}
	if o := d.solve(t, d.problem()); o.Verdict != Trusted || o.right != 120 {
		t.Error(o)
	}
}

// In tables of few values, wrong pairs all tie.
func TestTiesHideNoWrongPair(t *testing.T) {
	r := source(1)
	d, _ := linear(r, 300, 1, 1, 0)
	for k := range 300 {
		d.x.Data[k] = float64(r.IntN(2))
		d.y.Data[k] = d.x.Data[k]
	}
	d = d.moved(r, 0.4)
	if o := d.solve(t, d.problem()); o.StillWrong < 0.35 {
		t.Error(o)
	}
}
