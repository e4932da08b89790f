package xi

import (
	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
	"phaselab/stages/shuffled/model"
)

// An averager takes the Averages of draws, and reuses its storage.
//
// With A₀ = Y, A₁ = W and Eₖ = AₖᵀX, part 2s + k is uᵢ·(x_π(i) − xⱼ), where U = AₛEₖ. So its average over j needs only
// the mean and the scatter S of X's rows. U is never formed: the trace of USU′ᵀ is ⟨EₖSEₖ′ᵀ, AₛᵀAₛ′⟩, whose matrices are small.
type averager struct {
	*linalg.Workspace
	centred, scatter, fitted, spread matrix.Dense
	estimates                        [2]matrix.Dense
	ofSides, ofEstimates             [2][2]matrix.Dense // AₛᵀAₛ′ and EₖSEₖ′ᵀ
}

func (g *averager) average(d model.Draw, w matrix.Dense) (a Averages) {
	n, sides := float64(d.X.Rows), [2]matrix.Dense{d.Y, w}
	g.centre(d)
	g.multiply(d.X, sides)
	var rowMeans [4][]float64 // over j
	for k, estimate := range g.estimates {
		g.SetProduct(&g.fitted, g.centred.N(), estimate.T())
		for s, side := range sides {
			rowMeans[2*s+k] = rowProducts(side, g.fitted)
		}
	}
	for c, means := range rowMeans {
		for _, mean := range means {
			a.Mean[c] += mean / n
		}
		for e := range c + 1 {
			trace := vector.Dot(g.ofSides[c/2][e/2].Data, g.ofEstimates[c%2][e%2].Data)
			a.Product[c][e] = (vector.Dot(means, rowMeans[e]) + trace/n) / n
			a.Product[e][c] = a.Product[c][e]
		}
	}
	return a
}

// centre sets row i of centred to x_π(i) less the mean row, and finds their scatter.
func (g *averager) centre(d model.Draw) {
	g.centred.Resize(d.X.Rows, d.X.Cols)
	model.Shuffle(g.centred, d.X, d.Perm)
	for l := range d.X.Cols {
		sum := 0.0
		for _, x := range g.centred.Col(l) {
			sum += x
		}
		floats.AddConst(-sum/float64(d.X.Rows), g.centred.Col(l))
	}
	g.scatter.Resize(d.X.Cols, d.X.Cols)
	g.Gram(g.scatter, g.centred.T())
}

// multiply forms the small matrices.
func (g *averager) multiply(x matrix.Dense, sides [2]matrix.Dense) {
	m := sides[0].Cols
	for k, side := range sides {
		g.ofSides[k][k].Resize(m, m)
		g.Gram(g.ofSides[k][k], side.T())
		g.SetProduct(&g.estimates[k], side.T(), x.N())
		g.SetProduct(&g.spread, g.estimates[k].N(), g.scatter.N())
		for other := range k + 1 {
			g.SetProduct(&g.ofEstimates[k][other], g.spread.N(), g.estimates[other].T())
		}
	}
	g.SetProduct(&g.ofSides[1][0], sides[1].T(), sides[0].N())
	g.ofEstimates[0][1].Resize(m, m)
	g.Copy(g.ofEstimates[0][1], g.ofEstimates[1][0].T())
}

// rowProducts returns the inner product of each row of a with that of b.
func rowProducts(a, b matrix.Dense) []float64 {
	sums := make([]float64, a.Rows)
	for l := range a.Cols {
		left, right := a.Col(l)[:len(sums)], b.Col(l)[:len(sums)]
		for i := range sums {
			sums[i] += float64(left[i] * right[i])
		}
	}
	return sums
}
