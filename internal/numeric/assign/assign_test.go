package assign

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"phaselab/internal/numeric/isa"
)

// generated computes each entry when asked.
type generated struct {
	rows, cols int
	at         func(i, j int) float64
}

func (g generated) Dims() (rows, cols int) { return g.rows, g.cols }

func (g generated) T() Costs {
	return generated{g.cols, g.rows, func(i, j int) float64 { return g.at(j, i) }}
}

func (g generated) Rows(first, count int, dst []float64) {
	for i := range count {
		for j := range g.cols {
			dst[i*g.cols+j] = g.at(first+i, j)
		}
	}
}

func tabulate(rows, cols int, at func(i, j int) float64) Dense {
	return store(generated{rows, cols, at})
}

// certify checks that the prices prove the matching optimal, to within slack a pair.
func certify(t rapid.TB, d Dense, s Solution, slack float64) {
	t.Helper()
	taken := make([]bool, d.cols)
	matched, total := 0, 0.0
	for i := range d.rows {
		for j, cost := range d.data[i*d.cols:][:d.cols] {
			gap := cost - s.ColumnPrice[j] - s.RowPrice[i]
			if !(gap >= -slack) || j == s.Column[i] && (gap > slack || taken[j]) {
				t.Fatalf("pair (%d, %d) has reduced cost %g; the row holds column %d", i, j, gap, s.Column[i])
			}
			if j == s.Column[i] {
				taken[j], matched, total = true, matched+1, total+cost
			}
		}
		if p := s.RowPrice[i]; d.rows > d.cols && (p > 0 || s.Column[i] == -1 && p != 0) {
			t.Fatalf("row %d has price %g", i, p)
		}
	}
	for j, p := range s.ColumnPrice {
		if d.cols > d.rows && (p > 0 || !taken[j] && p != 0) {
			t.Fatalf("column %d has price %g", j, p)
		}
	}
	if matched != min(d.rows, d.cols) || math.Abs(total-s.Cost) > slack*float64(matched) {
		t.Fatalf("%d pairs cost %v, reported as %v", matched, total, s.Cost)
	}
}

// solveEveryWay certifies the solution and checks that no kernel or cache changes it.
func solveEveryWay(t *testing.T, costs Costs, slack float64) Solution {
	t.Helper()
	d := store(costs)
	want, err := Solve(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	certify(t, d, want, slack)
	check := func(costs Costs, set isa.Set, limit int) {
		if got, err := solve(t.Context(), costs, set, limit); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%T on %s with a cache of %d gives another solution (error %v)", costs, set, limit, err)
		}
	}
	for _, set := range isa.Available() {
		check(struct{ Costs }{d}, set, cacheEntries)
	}
	for _, limit := range []int{0, 2 * maxTileRows * d.cols} {
		check(struct{ Costs }{d}, isa.Default(), limit)
		check(costs, isa.Default(), limit)
	}
	return want
}

// bruteForce returns the least cost of giving need columns to the rows from i on.
func bruteForce(d Dense, i, need int, used uint) float64 {
	if need == 0 {
		return 0
	}
	if d.rows-i < need {
		return inf
	}
	best := bruteForce(d, i+1, need, used)
	for j := range d.cols {
		if used>>j&1 == 0 {
			best = min(best, d.data[i*d.cols+j]+bruteForce(d, i+1, need-1, used|1<<j))
		}
	}
	return best
}

func TestAgreesWithBruteForce(t *testing.T) {
	entry := rapid.OneOf(rapid.Just(inf), rapid.SampledFrom([]float64{0, 1, 2, 1e14}),
		rapid.Map(rapid.IntRange(-50, 50), func(k int) float64 { return float64(k) }))
	rapid.Check(t, func(t *rapid.T) {
		rows, cols := rapid.IntRange(0, 7).Draw(t, "rows"), rapid.IntRange(0, 7).Draw(t, "cols")
		d := NewDense(rows, cols, rapid.SliceOfN(entry, rows*cols, rows*cols).Draw(t, "costs"))
		want := bruteForce(d, 0, min(rows, cols), 0)
		got, err := Solve(context.Background(), d)
		if want == inf && errors.Is(err, ErrInfeasible) {
			return
		}
		if err != nil || got.Cost != want {
			t.Fatalf("cost %v, error %v; want %v", got.Cost, err, want)
		}
		certify(t, d, got, 0)
	})
}

// These rows outgrow their shortlists, and their low rank brings on the auction.
func TestPricesProveOptimality(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.IntRange(20, 150).Draw(t, "rows")
		cols := rows + rapid.SampledFrom([]int{0, 0, 0, -1, 1, -15, 40}).Draw(t, "extra")
		levels := rapid.SampledFrom([]int{1, 2, 10, 1000}).Draw(t, "levels")
		slope := rapid.IntRange(-2, 2).Draw(t, "slope")
		forbidden := rapid.SampledFrom([]float64{0, 0.3, 0.95}).Draw(t, "forbidden")
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		d := tabulate(rows, cols, func(i, j int) float64 {
			if i != j && rng.Float64() < forbidden {
				return inf
			}
			return float64(rng.IntN(levels) + slope*i*j)
		})
		got, err := Solve(context.Background(), d)
		if err != nil {
			t.Fatal(err)
		}
		certify(t, d, got, 1e-9)
	})
}

func TestRegressionCosts(t *testing.T) {
	for _, f := range families() {
		t.Run(f.name, func(t *testing.T) {
			u, v := f.factors(203)
			solveEveryWay(t, NewProduct(isa.Default(), u, v, nil, nil), 1e-9)
		})
	}
}

func TestProduct(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, shape := range [][3]int{{70, 131, 3}, {131, 70, 9}, {65, 65, 1}, {4, 4, 0}, {0, 3, 2}, {3, 0, 2}} {
		u, v := gaussian(rng, shape[0], shape[2]), gaussian(rng, shape[1], shape[2])
		rowTerm, colTerm := gaussian(rng, u.Rows, 1).Data, gaussian(rng, v.Rows, 1).Data
		d := tabulate(u.Rows, v.Rows, func(i, j int) float64 {
			dot := 0.0
			for k := range u.Cols {
				dot += float64(u.At(i, k) * v.At(j, k))
			}
			return rowTerm[i] + colTerm[j] - dot
		})
		want := solveEveryWay(t, d, 1e-12)
		for _, set := range isa.Available() {
			p := NewProduct(set, u, v, rowTerm, colTerm)
			if !slices.Equal(store(p).data, d.data) {
				t.Errorf("%s, shape %v: the entries differ from the definition", set, shape)
			}
			for _, limit := range []int{0, cacheEntries} {
				if got, err := solve(t.Context(), p, set, limit); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%s, shape %v, cache %d: another solution (error %v)", set, shape, limit, err)
				}
			}
		}
	}
}

func TestAwkwardCosts(t *testing.T) {
	const n = 150
	rng := rand.New(rand.NewPCG(7, 8))
	point := gaussian(rng, 2*n, 1).Data
	hugeOr := func(share, cost float64) float64 {
		if rng.Float64() < share {
			return 1e15
		}
		return cost
	}
	for _, c := range []struct {
		name  string
		slack float64
		at    func(i, j int) float64
	}{
		{"all equal", 0, func(_, _ int) float64 { return 3 }},
		{"equal rows", 1e-12, func(_, j int) float64 { return point[j] }},
		{"equal columns", 1e-12, func(i, _ int) float64 { return point[i] }},
		{"three kinds of row", 1e-12, func(i, j int) float64 { return point[i%3] * point[j] }},
		{"tiny", 1e-24, func(i, j int) float64 { return 1e-12 * point[i] * point[n+j] }},
		{"huge beside small", 1e-12, func(_, _ int) float64 { return hugeOr(0.8, rng.Float64()) }},
		{"huge beside low rank", 1e-12, func(i, j int) float64 { return hugeOr(0.3, point[i]*point[n+j]) }},
		// On a line, many matchings have the same total distance but for rounding.
		{"near ties", 1e-12, func(i, j int) float64 { return math.Abs(point[i] - point[n+j] + 1) }},
		{"ties but for rounding", 1e-12, func(i, j int) float64 { return point[i] + point[n+j] }},
		{"overfull shortlists", 1e-12, func(_, j int) float64 { return rng.Float64() + float64(j%lanes/cutRank) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := tabulate(n, n, c.at)
			reversed := tabulate(n, n, func(i, j int) float64 { return d.data[(n-1-i)*n+j] })
			a, b := solveEveryWay(t, d, c.slack), solveEveryWay(t, reversed, c.slack)
			if math.Abs(a.Cost-b.Cost) > n*c.slack {
				t.Errorf("cost %v, but %v with the rows reversed", a.Cost, b.Cost)
			}
			solveEveryWay(t, tabulate(n, 40, c.at), c.slack)
			solveEveryWay(t, tabulate(40, n, c.at), c.slack)
		})
	}
}

// Rows that want one column by a huge margin must not blur the choices of the others.
func TestHugeMarginsKeepSmallCostsExact(t *testing.T) {
	const n, bound = 400, 10
	u, v := noisy(n, 8, 0)
	small := store(NewProduct(isa.Default(), u, v, nil, nil))
	bind := func(own, other float64) []int {
		return solveEveryWay(t, tabulate(n, n, func(i, j int) float64 {
			switch {
			case i >= bound:
				return small.data[i*n+j]
			case i == j:
				return own
			}
			return other
		}), 1).Column
	}
	want := bind(0, inf)
	for _, c := range [][2]float64{{1, 1e15}, {-1e15, 1}, {1e15, inf}} {
		if !slices.Equal(bind(c[0], c[1]), want) {
			t.Errorf("binding rows by %g against %g changes the matching", c[0], c[1])
		}
	}
}

func TestSmallest(t *testing.T) {
	for _, d := range []Dense{{}, NewDense(0, 2, nil), NewDense(2, 0, nil), NewDense(1, 1, []float64{-4})} {
		if got := solveEveryWay(t, d, 0); len(got.Column) != d.rows {
			t.Errorf("%d×%d: columns %v", d.rows, d.cols, got.Column)
		}
	}
}

func TestInfeasible(t *testing.T) {
	const n = 120
	for name, forbidden := range map[string]func(i, j int) bool{
		"row":                  func(i, _ int) bool { return i == n-1 },
		"column":               func(_, j int) bool { return j == 7 },
		"61 rows in 60 places": func(i, j int) bool { return i >= 59 && j >= 60 },
	} {
		_, err := Solve(t.Context(), generated{n, n, func(i, j int) float64 {
			if forbidden(i, j) {
				return inf
			}
			return float64(i * j)
		}})
		if !errors.Is(err, ErrInfeasible) {
			t.Errorf("%s: error %v", name, err)
		}
	}
}

func TestBadEntryIsNamed(t *testing.T) {
	for _, set := range isa.Available() {
		for _, bad := range []float64{math.NaN(), -inf} {
			for _, shape := range [][2]int{{45, 45}, {45, 100}, {100, 45}} {
				_, err := solve(t.Context(), generated{shape[0], shape[1], func(i, j int) float64 {
					if i == 3 && j == 40 {
						return bad
					}
					return 1
				}}, set, cacheEntries)
				if err == nil || !strings.Contains(err.Error(), "row 3, column 40") {
					t.Errorf("%s, %v in %v: error %v", set, bad, shape, err)
				}
			}
		}
	}
}

func TestOverflowIsAnError(t *testing.T) {
	const top = math.MaxFloat64
	for _, data := range [][]float64{{top, top, top, top}, {-top, top, -top, top}, {-top, top, top, inf}} {
		if _, err := Solve(t.Context(), NewDense(2, 2, data)); !errors.Is(err, errOverflow) {
			t.Errorf("%v: error %v", data, err)
		}
	}
}

func TestCancel(t *testing.T) {
	const n = 100
	for _, readsBeforeCancel := range []int{1, n + 10, 3 * n} { // first pass, searches, auction
		ctx, cancel := context.WithCancel(t.Context())
		entries := 0
		_, err := solve(ctx, generated{n, n, func(i, j int) float64 {
			if entries++; entries == readsBeforeCancel*n {
				cancel()
			}
			return float64(i * j)
		}}, isa.Default(), 0)
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("after %d rows: error %v", readsBeforeCancel, err)
		}
	}
}

func TestMoreEntriesThanInt32Holds(t *testing.T) {
	if os.Getenv("PHASELAB_SLOW_TESTS") == "" {
		t.Skip("set PHASELAB_SLOW_TESTS=1 to run")
	}
	const n = 46_400
	got, err := Solve(t.Context(), generated{n, n, func(i, j int) float64 { return math.Abs(float64(n-1-i-j)) + 1 }})
	if err != nil || got.Cost != n || got.Column[0] != n-1 {
		t.Fatalf("cost %v, error %v", got.Cost, err)
	}
}
