package cycle

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/screen"
)

// A table is any cost matrix, as the product of its negative and the identity.
// Each cycle found adds one to every cost, until patience runs out.
type table struct {
	t                *rapid.T
	negated          matrix.Dense
	raised, patience int
}

func (g *table) cost(i, j int) float64 { return float64(g.raised) - g.negated.At(i, j) }

func (g *table) Costs(i, j int) (forth, back float64) { return g.cost(i, j), g.cost(j, i) }

// raise checks a cycle, and reports whether the search goes on.
func (g *table) raise(nodes []int) bool {
	sum := 0.0
	for k, i := range nodes {
		sum += g.cost(i, nodes[(k+1)%len(nodes)])
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(nodes))); sum > 0 || len(distinct) < max(len(nodes), 2) {
		g.t.Fatalf("%v, of cost %v, is not a bad cycle", nodes, sum)
	}
	if g.raised == g.patience {
		return false
	}
	g.raised++
	return true
}

func (g *table) search(order []int) bool {
	n := len(order)
	identity, s := matrix.New(n, n), screen.New(isa.Default())
	for i := range n {
		identity.Set(i, i, 1)
	}
	s.Load(g.negated, slices.Repeat([]float64{1}, n), identity, n)
	s.Quantise(screen.Mix{A: 1}, screen.Mix{B: 1})
	s.Levels[0].SetTerms(rapid.SampledFrom([]float64{0, 1.5, 20}).Draw(g.t, "reach"))
	var finder Finder
	cut := rapid.IntRange(0, n).Draw(g.t, "cut")
	for {
		if nodes := finder.Find(&s.Levels[0], g, order[:cut], order[cut:]); nodes == nil || !g.raise(nodes) {
			return nodes == nil
		}
	}
}

// clean tries every permutation.
func (g *table) clean() bool {
	for _, perm := range combin.Permutations(g.negated.Rows, g.negated.Rows) {
		sum := 0.0
		for i, j := range perm {
			if i != j {
				sum += g.cost(i, j)
			}
		}
		if sum <= 0 && !slices.IsSorted(perm) {
			return false
		}
	}
	return true
}

func TestSearchMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 10 {
			n, least := 1+r.IntN(6), -r.IntN(5)
			g := &table{t: t, negated: matrix.New(n, n), patience: r.IntN(3)}
			for k := range g.negated.Data {
				g.negated.Data[k] = -float64(least + r.IntN(12))
			}
			if got, want := g.search(r.Perm(n)), g.clean(); got != want {
				t.Fatalf("got %v, want %v, for %v raised by %d", got, want, g.negated, g.raised)
			}
		}
	})
}

// A stored table proposes every arc.
type stored struct{ *table }

func (g stored) Heads(i int, _ float64) (heads []int) {
	for j := range g.negated.Rows {
		if j != i {
			heads = append(heads, j)
		}
	}
	return heads
}

func (stored) Lower(int, float64)  {}
func (g stored) Raise(nodes []int) { g.raise(nodes) }

// Each raise is for a cycle that is really bad, so the last leaves the least costs that are clean.
func TestClearMatchesBruteForce(t *testing.T) {
	var clearer Clearer
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 10 {
			n, least := 1+r.IntN(6), -r.IntN(9)
			g := &table{t: t, negated: matrix.New(n, n), patience: -1}
			for k := range g.negated.Data {
				g.negated.Data[k] = -float64(least + r.IntN(12))
			}
			if clearer.Clear(stored{g}, n); !g.clean() {
				t.Fatalf("%v raised by %d still has a bad cycle", g.negated, g.raised)
			}
		}
	})
}

// One long cycle decides, and potentials hide it among a mass of negative arcs.
func TestPlantedCycle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		n, total := rapid.IntRange(3, 70).Draw(t, "n"), rapid.IntRange(-1, 1).Draw(t, "total")
		ring := r.Perm(n)[:3+r.IntN(n-2)]
		g := &table{t: t, negated: matrix.New(n, n)}
		for k := range g.negated.Data {
			g.negated.Data[k] = -float64(2 + r.IntN(5))
		}
		for k, i := range ring {
			g.negated.Set(i, ring[(k+1)%len(ring)], 0)
		}
		g.negated.Set(ring[0], ring[1], -float64(total))
		potential := r.Perm(n)
		for i := range n {
			for j := range n {
				g.negated.Set(i, j, g.negated.At(i, j)+float64(potential[i]-potential[j]))
			}
		}
		if got := g.search(r.Perm(n)); got != (total > 0) {
			t.Fatalf("got %v with a cycle of cost %d", got, total)
		}
	})
}
