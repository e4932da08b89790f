// Package xi samples Ξ, the extra cost of one wrong match, whose moments give the paper's predictions.
package xi

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
)

// Blind draws the four parts Ξ₁ … Ξ₄ of (21), for Gaussian X and a diagonal B.
type Blind struct {
	Seed           uint64
	N, P, M, Moved int
	Spectrum       model.Spectrum
	Draws          int
}

// Averages are taken over all n² pairs (i, j) of one draw. The parts are over n, with ‖B‖²_F = 1
// and W scaled for snr = 1, so that at noise = 1/snr the weights are 1, √noise, √noise and noise.
type Averages struct {
	Mean    [4]float64
	Product [4][4]float64
}

// Run returns the averages of each draw.
func (b Blind) Run(ctx context.Context) ([]Averages, error) {
	multiplier, all := matrix.NewMultiplier(isa.Default()), make([]Averages, b.Draws)
	draw := b.source()
	for t := range all {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d, w := draw(t)
		all[t] = average(multiplier, d, w)
		all[t].scale(b.units())
	}
	return all, nil
}

// source returns the function that draws a noiseless data set and its W.
func (b Blind) source() func(trial int) (model.Draw, matrix.Dense) {
	law := model.Regression{N: b.N, P: b.P, M: b.M, Signal: model.Diagonal, Spectrum: b.Spectrum, Design: model.Gauss}
	source, w := model.NewSource(isa.Default(), b.Seed, law), matrix.New(b.N, b.M)
	return func(trial int) (model.Draw, matrix.Dense) {
		model.Gauss.Fill(random.Default(), random.NewKey(b.Seed).Named("xi").At(b.N).At(trial), w)
		return source.Draw(b.Moved, 0, trial), w
	}
}

// average uses that each part is uᵢ·(x_π(i) − xⱼ) for some uᵢ, so that the average over j
// needs only the mean and the scatter of X's rows.
func average(multiplier *matrix.Multiplier, d model.Draw, w matrix.Dense) Averages {
	n, p := d.X.Rows, d.X.Cols
	product := func(rows int, a, b matrix.Operand) matrix.Dense {
		c := matrix.New(rows, p)
		multiplier.Mul(c, a, b)
		return c
	}
	centred := matrix.New(n, p) // row i is x_π(i) less the mean row
	model.Shuffle(centred, d.X, d.Perm)
	for l := range p {
		column, mean := centred.Col(l), 0.0
		for _, x := range column {
			mean += x / float64(n)
		}
		floats.AddConst(-mean, column)
	}
	scatter := product(p, centred.T(), centred.N())
	sides := [2]matrix.Dense{d.Y, w}
	estimates := [2]matrix.Dense{product(w.Cols, d.Y.T(), d.X.N()), product(w.Cols, w.T(), d.X.N())}

	var a Averages
	var u [4]matrix.Dense
	var rowMeans [4][]float64
	for c := range u {
		u[c], rowMeans[c] = product(n, sides[c/2].N(), estimates[c%2].N()), make([]float64, n)
		for l := range p {
			x := centred.Col(l)
			for i, entry := range u[c].Col(l) {
				rowMeans[c][i] += float64(entry * x[i])
			}
		}
		for _, mean := range rowMeans[c] {
			a.Mean[c] += mean / float64(n)
		}
		spread := product(n, u[c].N(), scatter.N())
		for e := range c + 1 {
			a.Product[c][e] = (vector.Dot(rowMeans[c], rowMeans[e]) + vector.Dot(spread.Data, u[e].Data)/float64(n)) / float64(n)
			a.Product[e][c] = a.Product[c][e]
		}
	}
	return a
}

// units returns what each part is divided by.
func (b Blind) units() [4]float64 {
	_, energy := b.Spectrum.Weights(min(b.P, b.M))
	n, m := float64(b.N), float64(b.M)
	mixed := n * math.Sqrt(energy*m)
	return [4]float64{n * energy, mixed, mixed, n * m}
}

func (a *Averages) scale(units [4]float64) {
	for c, unit := range units {
		a.Mean[c] /= unit
		for e, other := range units {
			a.Product[c][e] /= unit * other
		}
	}
}

// Seconds estimates the time on one core, which goes into eleven products.
func (b Blind) Seconds() float64 {
	return 1e-9 * float64(b.Draws) * float64(b.N) * float64(b.P) * float64(max(b.P, b.M))
}

// Units returns the number of draws.
func (b Blind) Units() int { return b.Draws }
