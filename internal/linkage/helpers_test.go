package linkage

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// A pair is two tables and the true row of X for each row of Y, or -1.
type pair struct {
	x, y  matrix.Dense
	truth []int
}

func source(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 7)) }

func gaussian(r *rand.Rand, rows, cols int) matrix.Dense {
	a := matrix.New(rows, cols)
	for k := range a.Data {
		a.Data[k] = r.NormFloat64()
	}
	return a
}

// linear draws an intact pair in which each column of Y has signal of variance
// 1 and the given noise, and returns the coefficients too.
func linear(r *rand.Rand, n, p, m int, noise float64) (pair, matrix.Dense) {
	x, b, y := gaussian(r, n, p), gaussian(r, p, m), gaussian(r, n, m)
	for c := range m {
		length := math.Sqrt(vector.SquaredNorm(b.Col(c)))
		for k := range p {
			b.Col(c)[k] /= length
		}
		for i := range n {
			v := noise * y.At(i, c)
			for k := range p {
				v += x.At(i, k) * b.At(k, c)
			}
			y.Set(i, c, v)
		}
	}
	return pair{x, y, indices(n)}, b
}

func pickRows(a matrix.Dense, rows []int) matrix.Dense {
	picked := matrix.New(len(rows), a.Cols)
	for k := range a.Cols {
		for r, i := range rows {
			picked.Set(r, k, a.At(i, k))
		}
	}
	return picked
}

// withY keeps the listed rows of Y, in that order.
func (d pair) withY(rows []int) pair {
	truth := make([]int, len(rows))
	for k, i := range rows {
		truth[k] = d.truth[i]
	}
	return pair{d.x, pickRows(d.y, rows), truth}
}

// withX keeps the listed rows of X, in that order.
func (d pair) withX(rows []int) pair {
	place, truth := filled(d.x.Rows, -1), filled(len(d.truth), -1)
	for k, j := range rows {
		place[j] = k
	}
	for i, j := range d.truth {
		if j >= 0 {
			truth[i] = place[j]
		}
	}
	return pair{pickRows(d.x, rows), d.y, truth}
}

// moved takes a share of Y's rows from their places.
func (d pair) moved(r *rand.Rand, share float64) pair {
	order := indices(d.y.Rows)
	chosen := r.Perm(len(order))[:int(share*float64(len(order)))]
	for k, i := range chosen {
		order[i] = chosen[(k+1)%len(chosen)]
	}
	return d.withY(order)
}

func (d pair) problem() Problem { return Problem{X: d.x, Y: d.y} }

// An outcome is a Result, counted against the truth.
type outcome struct {
	Result
	partner                                                               []int
	before, right, shown, shownWrong, confident, confidentWrong, suspects int
}

func (d pair) solve(t testing.TB, p Problem) outcome {
	t.Helper()
	r, err := Solve(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	o, taken := outcome{Result: r}, map[int]bool{}
	for i, row := range r.Rows {
		j, c := row.Partner, row.Confidence
		if j >= 0 && (taken[j] || p.ifAllowed(i, j) < 0) || !(c >= 0 && c <= 1) {
			t.Fatalf("row %d has partner %d with confidence %v", i, j, c)
		}
		taken[j], o.partner = true, append(o.partner, j)
		add := func(count *int, yes bool) { *count += int(indicator(yes)) }
		wrong, trusted := j != d.truth[i], r.Verdict == Trusted
		add(&o.before, d.truth[i] == i)
		add(&o.right, !wrong)
		add(&o.suspects, row.Suspect)
		add(&o.shown, trusted && c >= Shown)
		add(&o.shownWrong, trusted && c >= Shown && wrong)
		add(&o.confident, trusted && c >= 0.99)
		add(&o.confidentWrong, trusted && c >= 0.99 && wrong)
	}
	return o
}

func (o outcome) String() string {
	return fmt.Sprintf("verdict %d, right %d from %d, shown %d (%d wrong), confident %d (%d wrong), %d suspects, still wrong %.2f, %+v",
		o.Verdict, o.right, o.before, o.shown, o.shownWrong, o.confident, o.confidentWrong, o.suspects, o.StillWrong, o.Power)
}

// blocked shuffles all of Y, and reveals blocks of consecutive rows of X.
func (d pair) blocked(r *rand.Rand, size int) (pair, Problem) {
	d = d.moved(r, 1)
	p := d.problem()
	for j := range d.x.Rows {
		p.XBlock = append(p.XBlock, j/size)
	}
	for _, j := range d.truth {
		p.YBlock = append(p.YBlock, j/size)
	}
	return d, p
}

type misjoin struct {
	name string
	pair
}

// misjoins spoils an intact pair in the ways that people do.
func misjoins(d pair) []misjoin {
	n := d.y.Rows
	all, reversed := indices(n), indices(n)
	slices.Reverse(reversed)
	without := func(gone ...int) []int {
		return slices.DeleteFunc(indices(n), func(i int) bool { return slices.Contains(gone, i) })
	}
	return []misjoin{
		{"reversed", d.withY(reversed)},
		{"rotated", d.withY(slices.Concat(all[n/3:], all[:n/3]))},
		{"rotated by one", d.withY(slices.Concat(all[1:], all[:1]))},
		{"first deleted", d.withY(all[1:])},
		{"deleted", d.withY(without(n / 3))},
		{"inserted", d.withX(without(n / 3))},
		{"reversed stretch", d.withY(slices.Concat(all[:n/3], reversed[n/2:n-n/3], all[n/2:]))},
		{"several", d.withY(without(n/10, n/4, n/2)).withX(without(3 * n / 4))},
	}
}
