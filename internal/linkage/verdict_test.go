package linkage

import (
	"math"
	"math/rand/v2"
	"slices"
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
		for seed := range 3 {
			r := source(seed)
			ordered := func() matrix.Dense {
				a := gaussian(r, 200, 5)
				for k := range a.Cols {
					pattern(r, a.Col(k))
				}
				return a
			}
			d := pair{ordered(), ordered(), filled(200, -1)}
			if o := d.solve(t, d.problem()); o.Trusted {
				t.Errorf("%s, seed %d, unrelated: %s", name, seed, o.Reason)
			}
			d = pair{d.x, gaussian(r, 200, 5), indices(200)}
			for k, v := range d.x.Data {
				d.y.Data[k] = v + 0.3*d.y.Data[k]
			}
			d = d.moved(r, 0.1)
			if o := d.solve(t, d.problem()); !o.Trusted || o.right < o.before {
				t.Errorf("%s, seed %d, related: %d right: %s", name, seed, o.right, o.Reason)
			}
		}
	}
}

func TestFilesSortedApartAreNotTrusted(t *testing.T) {
	for seed := range 4 {
		d, _ := linear(source(seed), 150, 1, 8, 0.05)
		d = d.withX(ascending(d.x.Col(0))).withY(ascending(d.y.Col(0)))
		if o := d.solve(t, d.problem()); o.Trusted && o.right < 140 {
			t.Errorf("seed %d: %d right: %s", seed, o.right, o.Reason)
		}
	}
}

func TestYMayHaveMoreColumnsThanRows(t *testing.T) {
	r := source(1)
	d, _ := linear(r, 100, 10, 200, 0.7)
	d = d.moved(r, 0.5)
	o := d.solve(t, d.problem())
	if !o.Trusted || o.right != 100 || o.Coefficients.Cols != 200 {
		t.Errorf("%d right, %d columns of coefficients: %s", o.right, o.Coefficients.Cols, o.Reason)
	}
}

func TestChanceTiesDoNotUnsettleAnIntactFile(t *testing.T) {
	d, _ := linear(source(1), 300, 4, 1, 0.5)
	for k, v := range d.y.Data {
		d.y.Data[k] = math.Round(10 * v)
	}
	o, stay := d.solve(t, d.problem()), 0
	for i := range o.Stays {
		if o.Stays[i] && !o.Ambiguous[i] {
			stay++
		}
	}
	if stay < 285 {
		t.Errorf("%d of 300 rows stay: %s", stay, o.Reason)
	}
}

func TestBothCopiesOfARowAreAmbiguous(t *testing.T) {
	d, _ := linear(source(1), 100, 6, 6, 0.1)
	d = d.withY(slices.Insert(indices(100), 40, 40))
	for i, ambiguous := range d.solve(t, d.problem()).Ambiguous {
		if ambiguous != (i == 40 || i == 41) {
			t.Errorf("row %d: ambiguous is %v", i, ambiguous)
		}
	}
}
