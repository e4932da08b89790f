package blind

import (
	"slices"

	"phaselab/internal/cycle"
	"phaselab/internal/isa"
	"phaselab/internal/matrix"
	"phaselab/internal/screen"
	"phaselab/stages/shuffled/model"
)

// A judge decides a trial without solving the assignment.
//
// With U = Y(YᵀX) and V = ΠX, the estimator gains gᵢⱼ = uᵢ·vⱼ by giving row i the
// true match of row j. The truth wins when every cycle of the costs
// ½(gᵢᵢ + gⱼⱼ) − gᵢⱼ sums to more than zero.
type judge struct {
	multiplier *matrix.Multiplier
	screen     *screen.Screen
	finder     cycle.Finder

	estimate   matrix.Dense // YᵀX
	u, v       matrix.Dense
	ones, half []float64 // the screen's weights, and ½gᵢᵢ
	order      []int
}

func newJudge(set isa.Set, n, p, m int) *judge {
	return &judge{
		multiplier: matrix.NewMultiplier(set), screen: screen.New(set),
		estimate: matrix.New(m, p), u: matrix.New(n, p),
		ones: slices.Repeat([]float64{1}, p), half: make([]float64, n), order: make([]int, 0, n),
	}
}

func (g *judge) recovers(d model.Draw) bool {
	g.multiplier.Mul(g.estimate, d.Y.T(), d.X.N())
	g.multiplier.Mul(g.u, d.Y.N(), g.estimate.N())
	g.v = d.Shuffled

	g.screen.Load(g.u, g.ones, g.v)
	g.screen.Quantise(screen.Mix{A: 1}, screen.Mix{B: 1})
	for i, own := range g.screen.AB {
		g.half[i] = own / 2
	}
	// Moved rows go first: they added nothing to YᵀX in their own favour, so they fail first.
	g.order = g.order[:0]
	for _, moved := range [...]bool{true, false} {
		for i, j := range d.Perm {
			if (i != j) == moved {
				g.order = append(g.order, i)
			}
		}
	}
	return g.finder.Search(g.screen, g.half, g.half, g.order, g)
}

// Costs implements cycle.Graph. It works from the rows' differences: taken from g,
// the swap of two close rows would cancel to nothing.
func (g *judge) Costs(i, j int) (forth, back float64) {
	u, v, stride := g.u.Data, g.v.Data[:len(g.u.Data)], g.u.Stride
	var swap, skew float64 // the sum and the difference of the two costs
	for range g.u.Cols {
		du, dv := u[i]-u[j], v[i]-v[j]
		swap += float64(du * dv)
		skew += float64(u[j]*dv) - float64(du*v[j])
		i, j = i+stride, j+stride
	}
	return float64((swap + skew) / 2), float64((swap - skew) / 2)
}

// Found implements cycle.Graph: one bad cycle settles the trial.
func (*judge) Found([]int) bool { return false }
