package minsum

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"phaselab/internal/numeric/assign"
)

// draw returns uniform costs or, if levels is positive, whole ones with many ties.
func draw(r *rand.Rand, n, levels int) []float64 {
	costs := make([]float64, n*n)
	for i := range costs {
		if costs[i] = r.Float64(); levels > 0 {
			costs[i] = float64(r.IntN(levels))
		}
	}
	return costs
}

// literalSweep is (6) as printed, at O(n³), with a message on every edge.
func literalSweep(n int, costs, left, right []float64) {
	for e := range costs {
		left[e] = math.Inf(1)
		for k := range n {
			if other := e/n*n + k; other != e {
				left[e] = min(left[e], costs[other]-right[other])
			}
		}
	}
	for e := range costs {
		right[e] = math.Inf(1)
		for k := range n {
			if other := k*n + e%n; other != e {
				right[e] = min(right[e], costs[other]-left[other])
			}
		}
	}
}

func TestSweepsAndSelectionAreThePrintedOnes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		n := 2 + r.IntN(9)
		costs := draw(r, n, []int{0, 3, 50}[r.IntN(3)])
		g, left, right := newGraph(n, costs), make([]float64, n*n), make([]float64, n*n)
		for sweep := range 15 {
			g.sweep()
			literalSweep(n, costs, left, right)
			var rows, columns []int
			for e, cost := range costs {
				i, j := e/n, e%n
				if g.rows[i].to(j) != left[e] || g.columns[j].to(i) != right[e] {
					t.Fatalf("costs %v, sweep %d: the messages on edge (%d, %d) differ", costs, sweep, i, j)
				}
				if right[e] > cost-left[e] {
					rows, columns = append(rows, i), append(columns, j)
				}
			}
			want := len(rows) == n && len(slices.Compact(rows)) == n
			got := make([]int, n)
			if ok := g.selection(got); ok != want || ok && !slices.Equal(got, columns) {
				t.Fatalf("costs %v, sweep %d: selected %v (%t); rule (5) gives %v", costs, sweep, got, ok, columns)
			}
		}
	}
}

func TestConvergesOnlyOnAnOptimum(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for trial := range 1000 {
		n, levels := 2+r.IntN(15), trial%2*20
		costs := draw(r, n, levels)
		got, err := Solve(t.Context(), n, costs, 100_000/(1+10*levels))
		exact, exactErr := assign.Solve(t.Context(), assign.NewDense(n, n, costs))
		if err := errors.Join(err, exactErr); err != nil {
			t.Fatal(err)
		}
		if levels == 0 && !slices.Equal(got.Column, exact.Column) {
			t.Fatalf("trial %d: got %+v, want %v", trial, got, exact.Column)
		}
		var cost float64
		for i, j := range got.Column {
			cost += costs[i*n+j]
		}
		if got.Converged && cost > exact.Cost+1e-12 {
			t.Fatalf("trial %d: converged on a cost of %g, above %g", trial, cost, exact.Cost)
		}
	}
}

func TestReportsNonConvergence(t *testing.T) {
	got, err := Solve(t.Context(), 2, []float64{1, 1, 1, 1}, 50)
	if err != nil || got.Converged || got.Column != nil || got.Sweeps != 50 {
		t.Errorf("a tie gave %+v, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	for _, costs := range [][]float64{{1, 2, 3}, {1, 2, 3, math.NaN()}, {1, math.Inf(1), 3, 4}} {
		if _, err := Solve(t.Context(), 2, costs, 5); err == nil {
			t.Errorf("%v was accepted", costs)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Solve(ctx, 2, []float64{0, 1, 1, 0}, 5); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gave %v", err)
	}
}

func BenchmarkSweep(b *testing.B) {
	const n = 500
	g := newGraph(n, draw(rand.New(rand.NewPCG(3, 3)), n, 0))
	for b.Loop() {
		g.sweep()
	}
}
