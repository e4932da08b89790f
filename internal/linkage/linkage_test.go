package linkage

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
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
		d, _ := linear(r, 300, 30, 30, c.noise)
		d = d.moved(r, c.moved)
		if o := d.solve(t, d.problem()); o.right != 300 || o.confident < 285 || o.suspects != 300-o.before {
			t.Errorf("%+v: %v", c, o)
		}
		if match, err := Match(t.Context(), d.problem()); err != nil || !slices.Equal(match, d.truth) {
			t.Errorf("%+v: Match has %d right (error %v)", c, agreeing(match, d.truth), err)
		}
	}
}

func TestEitherTableMayHaveMoreColumnsThanRows(t *testing.T) {
	for _, c := range []struct{ p, m int }{{10, 120}, {120, 10}, {120, 120}} {
		r := source(1)
		d, _ := linear(r, 60, 10, c.m, 0.3)
		wide, _ := linear(source(1), 60, 10, c.p, 0.3) // of the same ten factors
		for k := range wide.y.Data {
			wide.y.Data[k] += 0.1 * r.NormFloat64()
		}
		if c.p > 10 {
			d.x = wide.y
		}
		d = d.moved(r, 0.2)
		if o := d.solve(t, d.problem()); o.Verdict != Trusted || o.right != 60 {
			t.Errorf("%+v: %v", c, o)
		}
	}
}

// bends make a relation what real ones are. z is a fresh normal draw.
var bends = map[string]func(y, z float64) float64{
	"gaussian": func(y, _ float64) float64 { return y },
	"heavy":    func(y, z float64) float64 { return y + 0.1*z*z*z },
	"outliers": func(y, z float64) float64 { return y + 30*math.Trunc(z/2.6) },
	"rounded":  func(y, _ float64) float64 { return math.Round(y) },
	"curved":   func(y, _ float64) float64 { return math.Exp(y / 1.5) },
	"uneven":   func(y, z float64) float64 { return y + 0.1*z*math.Exp(y) },
}

func (d pair) bent(r *rand.Rand, bend func(y, z float64) float64) pair {
	for k, y := range d.y.Data {
		d.y.Data[k] = bend(y, r.NormFloat64())
	}
	return d
}

func TestNarrowFilesAreNotHarmed(t *testing.T) {
	for name, bend := range bends {
		for seed, c := range []struct {
			m     int
			share float64
		}{{1, 0}, {3, 0}, {1, 0.1}, {3, 0.2}} {
			r := source(seed)
			d, _ := linear(r, 200, 4, c.m, 0.15)
			d = d.bent(r, bend).moved(r, c.share)
			o := d.solve(t, d.problem())
			bounded := float64(200-o.right) <= 200*o.StillWrong
			if o.Verdict != Trusted || o.right < o.before || 10*o.suspects > 11*(200-o.before) || o.shown < 100 || 10*o.shownWrong > o.shown || !bounded {
				t.Errorf("%s, %+v: %v", name, c, o)
			}
		}
	}
}

func TestMostlyMisplacedNarrowFileIsRefused(t *testing.T) {
	r := source(1)
	d, _ := linear(r, 400, 4, 1, 0.2)
	d = d.moved(r, 0.65)
	if o := d.solve(t, d.problem()); o.Verdict != MostlyWrong {
		t.Error(o)
	}
}

func TestOrderlyMisjoins(t *testing.T) {
	for _, m := range []int{1, 10} {
		d, _ := linear(source(1), 200, 10, m, 0.2)
		for _, c := range misjoins(d) {
			if o := c.solve(t, c.problem()); o.Verdict != Trusted || o.right < 194 || o.confidentWrong > 0 {
				t.Errorf("%s, m=%d: %v", c.name, m, o)
			}
		}
	}
}

func TestShiftInASmoothFile(t *testing.T) {
	r := source(1)
	d, _ := linear(r, 300, 2, 2, 0.3)
	for _, a := range []matrix.Dense{d.x, d.y} {
		for k := range a.Cols {
			patterns["walk"](r, a.Col(k))
		}
	}
	all := indices(300)
	d = d.withY(slices.Concat(all[:100], all[199:200], all[100:199], all[200:]))
	if o := d.solve(t, d.problem()); o.Verdict != Trusted || o.right < 294 {
		t.Error(o)
	}
}

func TestSwappedNeighboursInANarrowFile(t *testing.T) {
	d, _ := linear(source(1), 400, 3, 1, 0.1)
	order := indices(400)
	for i := 5; i < 400; i += 20 {
		order[i], order[i+1] = i+1, i
	}
	d = d.withY(order)
	if o := d.solve(t, d.problem()); o.right < o.before+24 || o.suspects > o.right-o.before {
		t.Error(o)
	}
}

func TestOrderedSubset(t *testing.T) {
	r := source(1)
	d, _ := linear(r, 300, 4, 4, 0.2)
	rows := slices.Sorted(slices.Values(r.Perm(300)[:220]))
	for _, c := range []pair{d.withY(rows), d.withX(rows)} {
		if o := c.solve(t, c.problem()); o.Verdict != Trusted || o.right < c.y.Rows-2 {
			t.Errorf("%d rows of Y: %v", c.y.Rows, o)
		}
	}
}

func TestSpareRowsStayUnmatched(t *testing.T) {
	r := source(1)
	d, _ := linear(r, 200, 20, 20, 0.1)
	d = d.moved(r, 0.4)
	for _, c := range []pair{d.withX(indices(170)), d.withY(indices(170))} {
		if o := c.solve(t, c.problem()); o.Verdict != Trusted || o.right != c.y.Rows {
			t.Errorf("%d rows of Y: %v", c.y.Rows, o)
		}
	}
}

func TestBlocksNeedNoStart(t *testing.T) {
	for _, size := range []int{2, 10} {
		r := source(size)
		d, _ := linear(r, 300, 10, 10, 0.1)
		d, p := d.blocked(r, size)
		if o := d.solve(t, p); o.Verdict != Trusted || o.right != 300 {
			t.Errorf("blocks of %d: %v", size, o)
		}
		p.Y = gaussian(r, 300, 10)
		if o := d.solve(t, p); o.Verdict == Trusted {
			t.Errorf("unrelated blocks of %d: %v", size, o)
		}
	}
}

func TestLargeFilesAreSearchedInWindows(t *testing.T) {
	r := source(1)
	d, _ := linear(r, windowsFrom, 3, 2, 0.001)
	d = d.moved(r, 0.1)
	if o := d.solve(t, d.problem()); o.Verdict != Trusted || o.right < windowsFrom-4 {
		t.Error(o)
	}
}

func TestUnitsRedundantColumnsAndDuplicates(t *testing.T) {
	d, _ := linear(source(1), 200, 6, 6, 0)
	rows := append(indices(200), 7)
	d = pair{pickRows(d.x, rows), pickRows(d.y, rows), indices(201)}
	x := matrix.New(201, 8)
	for i := range 201 {
		for k := range 6 {
			x.Set(i, k, 1e160*d.x.At(i, k))
			d.y.Set(i, k, 1e-3*d.y.At(i, k)+5)
		}
		x.Set(i, 6, 0.1)
		x.Set(i, 7, x.At(i, 0)-x.At(i, 1))
	}
	d.x = x
	d = d.withY(slices.Concat([]int{7, 200}, indices(201)[2:7], []int{0}, indices(200)[8:], []int{1}))
	for i, row := range d.solve(t, d.problem()).Rows {
		if twin := d.truth[i] == 7 || d.truth[i] == 200; twin != (row.Confidence < Shown) || !twin && row.Partner != d.truth[i] {
			t.Errorf("row %d, of %d: %+v", i, d.truth[i], row)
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
			got := score(d.solve(t, Problem{X: d.x, Y: d.y, Estimator: method, Coefficients: b}).partner)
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
	if o := d.solve(t, Problem{X: d.x, Y: d.y, Estimator: Oracle, Coefficients: b}); o.Verdict != Trusted || o.right != 200 {
		t.Error(o)
	}
	if o := d.solve(t, Problem{X: d.x, Y: d.y, Estimator: Oracle, Coefficients: gaussian(r, 10, 10)}); o.Verdict == Trusted {
		t.Error(o)
	}
}

// The rank-one formulas must give what a fit without the pair gives, and nearly that for a rival whose own pair is left out too.
func TestOmissionEqualsRefitting(t *testing.T) {
	d, _ := linear(source(1), 100, 4, 3, 0.5)
	s, all := newSolver(t.Context(), d.problem().withDefaults(), view{}), pairing{indices(100), filled(100, 0.8)}
	previous := &model{partner: filled(100, -1), unexplained: 1e-9} // too little shrinkage to depend on the weights
	all.weight[6] = 0
	with := s.fit(all, previous)
	all.weight[5] = 0
	without := s.fit(all, previous)
	for j := range 100 {
		tolerance := 0.02
		if j == 5 || j == 6 {
			tolerance = 1e-7
		}
		if got, want := with.distance(5, j), without.distance(5, j); math.Abs(got-want) > tolerance*want {
			t.Errorf("beside row %d: %v, want %v", j, got, want)
		}
	}
}

func TestChainAgainstEnumeration(t *testing.T) {
	const n, skip, insert = 4, 0.2, 0.1
	likelihood := func(i, j int) float64 { return 1 + float64((3*i+5*j+7)%4) }
	c := chain{slots: indices(6), skip: skip, insert: insert}
	for offset := -n; offset <= 3; offset++ {
		c.lines = append(c.lines, line{offset: offset})
	}
	total, want := 0.0, map[[2]int]float64{}
	var walk func(i, offset int, weight float64, path [][2]int)
	walk = func(i, offset int, weight float64, path [][2]int) {
		if i == n {
			weight *= math.Pow(skip, math.Abs(float64(2-offset)))
			for _, pair := range path {
				want[pair] += weight
			}
			total += weight
			return
		}
		walk(i+1, offset-1, weight*insert, path)
		for to := offset; to <= 3; to++ {
			j := c.slots.at(line{offset: to}, i)
			walk(i+1, to, weight*(1-insert)*math.Pow(skip, float64(to-offset))*(1-skip)*likelihood(i, j), append(path, [2]int{i, j}))
		}
	}
	walk(0, 0, 1, nil)
	got := c.follow(n, likelihood, func(i, j int, probability float64) {
		if j >= 0 && math.Abs(probability-want[[2]int{i, j}]/total) > 1e-6 {
			t.Errorf("pair %d, %d: %v, want %v", i, j, probability, want[[2]int{i, j}]/total)
		}
	})
	if math.Abs(got-math.Log(total)) > 1e-9 {
		t.Errorf("log likelihood %v, want %v", got, math.Log(total))
	}
}

// The power is worked out without a new search, so it is checked against one.
func TestPowerAgreesWithRealSwaps(t *testing.T) {
	const n, swaps = 100, 25
	r := source(1)
	d, _ := linear(r, n, 3, 3, 0.2)
	found := 0.0
	for range swaps {
		swapped := d.moved(r, 2.0/n)
		found += indicator(swapped.solve(t, swapped.problem()).right == n) / swaps
	}
	if o := d.solve(t, d.problem()); math.Abs(o.Power.Found-found) > 0.2 || found < 0.2 || found > 0.9 {
		t.Errorf("%.2f of real swaps were found: %v", found, o)
	}
}

func TestJobsDoNotMatter(t *testing.T) {
	r := source(1)
	d, _ := linear(r, 400, 4, 3, 0.1)
	p := d.moved(r, 0.3).problem()
	one := d.solve(t, p)
	p.Jobs = 5
	if five := d.solve(t, p); !slices.Equal(one.Rows, five.Rows) {
		t.Errorf("%v, and with five jobs %v", one, five)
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
		if o := (pair{truth: indices(p.Y.Rows)}).solve(t, p); math.IsNaN(o.StillWrong + o.Power.Found + o.Power.Noticed + o.Power.FoundNeighbours) {
			q.Fatal(o)
		}
	})
}

func TestRefusals(t *testing.T) {
	for want, err := range map[string]error{"at least 15 rows": Check(12, 30, 10, 2), "too large": Check(MaxRows+1, 30, 1, 1)} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
	d, _ := linear(source(1), 20, 2, 2, 0.1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Solve(ctx, d.problem()); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
