package linkage

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

func TestWideFilesAreRecovered(t *testing.T) {
	for _, c := range []struct{ noise, moved float64 }{{0.3, 0}, {0.3, 0.5}, {0.3, 0.75}, {0, 0}, {0, 0.7}} {
		r := source(1)
		d, _ := linear(r, 400, 30, 30, c.noise)
		d = d.moved(r, c.moved)
		o := d.solve(t, d.problem())
		if !o.Trusted || o.right != 400 || o.confident < 380 || math.Abs(o.Moved-c.moved) > 0.01 {
			t.Errorf("%+v: %d right, %d confident, moved %.2f: %s", c, o.right, o.confident, o.Moved, o.Reason)
		}
		if match, err := Match(t.Context(), d.problem()); err != nil || !slices.Equal(match, o.Match) {
			t.Errorf("%+v: Match differs from Solve (error %v)", c, err)
		}
	}
}

func TestUnrelatedFilesAreNotTrusted(t *testing.T) {
	for seed, c := range []struct{ n, p, m int }{{200, 1, 1}, {200, 3, 3}, {200, 30, 30}, {30, 20, 10}, {40, 5, 60}, {12, 2, 2}} {
		r := source(seed)
		d := pair{gaussian(r, c.n, c.p), gaussian(r, c.n, c.m), filled(c.n, -1)}
		if o := d.solve(t, d.problem()); o.Trusted || o.confident > 0 {
			t.Errorf("%+v: %d confident: %s", c, o.confident, o.Reason)
		}
	}
}

func TestNarrowFilesAreNotHarmed(t *testing.T) {
	for _, m := range []int{1, 3, 5} {
		for seed, share := range []float64{0, 0.05, 0.2} {
			r := source(seed)
			d, b := linear(r, 400, 4, m, 0.1)
			d = d.moved(r, share)
			o := d.solve(t, d.problem())
			if !o.Trusted || o.right < o.before || 100*o.confidentWrong > o.confident {
				t.Errorf("m=%d, %v moved: %d right of %d, %d confident but wrong: %s", m, share, o.right, o.before, o.confidentWrong, o.Reason)
			}
			var found, accused int
			for i, suspect := range o.Suspect {
				if suspect && d.truth[i] != i {
					found++
				} else if suspect {
					accused++
				}
			}
			if found < (400-o.before)*6/10 || accused > 4 {
				t.Errorf("m=%d, %v moved: %d suspects were moved and %d were not", m, share, found, accused)
			}
			for k, want := range b.Data { // the standard error is under 0.006
				if got := o.Coefficients.Data[k]; math.Abs(got-want) > 0.025 {
					t.Errorf("m=%d, %v moved: coefficient %v, want %v", m, share, got, want)
				}
			}
		}
	}
}

func TestOrderlyMisjoins(t *testing.T) {
	for _, m := range []int{1, 20} {
		d, _ := linear(source(1), 300, 20, m, 0.2)
		for _, c := range misjoins(d) {
			o := c.solve(t, c.problem())
			if !o.Trusted || o.right < 294 || o.confidentWrong > 0 || !strings.Contains(o.Reason, c.word) {
				t.Errorf("%s, m=%d: %d right, %d confident but wrong: %s", c.name, m, o.right, o.confidentWrong, o.Reason)
			}
		}
	}
}

func TestSpareRowsStayUnmatched(t *testing.T) {
	r := source(1)
	d, _ := linear(r, 300, 20, 20, 0.1)
	d = d.moved(r, 0.4)
	for _, c := range []pair{d.withX(indices(250)), d.withY(indices(250))} {
		if o := c.solve(t, c.problem()); !o.Trusted || o.right != c.y.Rows {
			t.Errorf("%d of %d right: %s", o.right, c.y.Rows, o.Reason)
		}
	}
}

func TestBlocksNeedNoStart(t *testing.T) {
	for _, size := range []int{2, 10} {
		r := source(size)
		d, _ := linear(r, 400, 10, 10, 0.1)
		d, p := d.blocked(r, size)
		if o := d.solve(t, p); !o.Trusted || o.right != 400 {
			t.Errorf("blocks of %d: %d right: %s", size, o.right, o.Reason)
		}
		p.Y = gaussian(r, 400, 10)
		if o := d.solve(t, p); o.Trusted {
			t.Errorf("unrelated blocks of %d: %s", size, o.Reason)
		}
	}
}

func TestUnitsRedundantColumnsAndDuplicates(t *testing.T) {
	r := source(1)
	d, b := linear(r, 200, 6, 6, 0)
	rows := append(indices(200), 7)
	d = pair{pickRows(d.x, rows), pickRows(d.y, rows), indices(201)}
	x := matrix.New(201, 8)
	for i := range 201 {
		for k := range 6 {
			x.Set(i, k, 1e6*d.x.At(i, k))
			d.y.Set(i, k, 1e-3*d.y.At(i, k)+5)
		}
		x.Set(i, 6, 0.1)
		x.Set(i, 7, x.At(i, 0)-x.At(i, 1))
	}
	d.x = x
	d = d.moved(r, 0.5)
	o := d.solve(t, d.problem())
	for i, j := range d.truth {
		if twin := j == 7 || j == 200; o.Ambiguous[i] != twin || twin != (o.Confidence[i] <= 0.5) || !twin && o.Match[i] != j {
			t.Errorf("row %d: partner %d of %d, confidence %v, ambiguous %v", i, o.Match[i], j, o.Confidence[i], o.Ambiguous[i])
		}
	}
	for c := range 6 {
		for k, want := range append(slices.Clone(b.Col(c)), 0, 0) {
			if got := 1e9 * o.Coefficients.At(k, c); math.Abs(got-want) > 1e-6 || math.Abs(o.Intercept[c]-5) > 1e-9 {
				t.Errorf("coefficient (%d, %d) is %v, want %v; intercept %v", k, c, got, want, o.Intercept[c])
			}
		}
	}
}

func TestPrintedEstimatorsAgainstBruteForce(t *testing.T) {
	const n = 6
	for seed := range 12 {
		r := source(seed)
		d, b := linear(r, n, 3, 1+seed%3, 1)
		d = d.moved(r, 0.5)
		for _, method := range []Estimator{Paper, Oracle} {
			score := func(match []int) (total float64) {
				for i, j := range match {
					for c := range b.Cols {
						for k := range b.Rows {
							slope := b.At(k, c)
							if method == Paper {
								slope = vector.Dot(d.x.Col(k), d.y.Col(c)) - sum(d.x.Col(k))*sum(d.y.Col(c))/n
							}
							total += d.y.At(i, c) * d.x.At(j, k) * slope
						}
					}
				}
				return total
			}
			got := score(d.solve(t, Problem{X: d.x, Y: d.y, Estimator: method, Coefficients: b}).Match)
			for _, other := range combin.Permutations(n, n) {
				if score(other) > got+1e-9 {
					t.Fatalf("%s, seed %d: %v scores more", method, seed, other)
				}
			}
		}
	}
}

func TestOracleIsTrustedOnlyWithTheRightCoefficients(t *testing.T) {
	r := source(1)
	d, b := linear(r, 200, 10, 10, 0.1)
	d = d.moved(r, 1)
	if o := d.solve(t, Problem{X: d.x, Y: d.y, Estimator: Oracle, Coefficients: b}); !o.Trusted || o.right != 200 {
		t.Errorf("%d right: %s", o.right, o.Reason)
	}
	if o := d.solve(t, Problem{X: d.x, Y: d.y, Estimator: Oracle, Coefficients: gaussian(r, 10, 10)}); o.Trusted {
		t.Error(o.Reason)
	}
}

// The rank-one formulas must give what a fit without the row gives.
func TestOmissionEqualsRefitting(t *testing.T) {
	d, _ := linear(source(1), 40, 4, 3, 0.5)
	p, _ := d.problem().validated()
	s, all := newSolver(t.Context(), p), pairing{p.Start, filled(40, 0.8)}
	previous := &model{partner: filled(40, -1), unexplained: 1e-9} // too little shrinkage to depend on the weights
	with, err := s.fit(all, previous)
	all.weight[5] = 0
	without, other := s.fit(all, previous)
	if err = errors.Join(err, other); err != nil {
		t.Fatal(err)
	}
	for j := range 40 {
		if got, want := with.distance(5, j), without.distance(5, j); math.Abs(got-want) > 1e-7*want {
			t.Errorf("beside row %d: %v, want %v", j, got, want)
		}
	}
}

func TestJobsDoNotMatter(t *testing.T) {
	r := source(1)
	d, _ := linear(r, 400, 4, 3, 0.2)
	p := d.moved(r, 0.3).problem()
	one := fmt.Sprint(d.solve(t, p))
	p.Jobs = 5
	if one != fmt.Sprint(d.solve(t, p)) {
		t.Error("the results differ")
	}
}

// Small tables of few distinct values are full of constant columns, ties and empty blocks.
func TestDegenerateTablesGiveAMatching(t *testing.T) {
	rapid.Check(t, func(q *rapid.T) {
		table := func(name string) matrix.Dense {
			a := matrix.New(rapid.IntRange(8, 16).Draw(q, name+" rows"), rapid.IntRange(1, 3).Draw(q, name+" columns"))
			a.Data = rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, -2, 1e6}), len(a.Data), len(a.Data)).Draw(q, name)
			return a
		}
		p := Problem{X: table("X"), Y: table("Y"), Estimator: rapid.SampledFrom([]Estimator{Alternating, Paper, Oracle}).Draw(q, "method")}
		p.Coefficients = gaussian(source(1), p.X.Cols, p.Y.Cols)
		if rapid.Bool().Draw(q, "blocks") {
			p.XBlock = rapid.SliceOfN(rapid.IntRange(0, 3), p.X.Rows, p.X.Rows).Draw(q, "X blocks")
			p.YBlock = rapid.SliceOfN(rapid.IntRange(2, 5), p.Y.Rows, p.Y.Rows).Draw(q, "Y blocks")
		}
		if rapid.Bool().Draw(q, "no start") {
			p.Start = filled(p.Y.Rows, -1)
		}
		if o := (pair{truth: indices(p.Y.Rows)}).solve(t, p); !finite(o.Coefficients) || !finite(column(append(o.Intercept, o.Moved))) {
			q.Fatalf("%+v", o)
		}
	})
}

func TestRefusals(t *testing.T) {
	var few *TooFewRowsError
	if err := Check(12, 30, 10, 2); !errors.As(err, &few) || few.Need != 15 {
		t.Errorf("too few rows: %v", err)
	}
	if err := Check(MaxRows+1, 30, 1, 1); !errors.Is(err, ErrTooLarge) {
		t.Errorf("too many rows: %v", err)
	}
	d, _ := linear(source(1), 20, 2, 2, 0.1)
	for want, p := range map[string]Problem{
		"finite":       {X: d.x, Y: column(filled(20, math.NaN()))},
		"repeats":      {X: d.x, Y: d.y, Start: filled(20, 3)},
		"block":        {X: d.x, Y: d.y, XBlock: indices(20)},
		"coefficients": {X: d.x, Y: d.y, Estimator: Oracle},
		"unknown":      {X: d.x, Y: d.y, Estimator: "guess"},
	} {
		if _, err := Solve(t.Context(), p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Solve(ctx, d.problem()); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
