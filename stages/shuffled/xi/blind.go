// Package xi samples Ξ, the extra cost of one wrong match, whose moments give the paper's predictions.
package xi

import (
	"context"
	"math"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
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
	averager, all := averager{Workspace: linalg.New(isa.Default())}, make([]Averages, b.Draws)
	draw := b.source()
	for t := range all {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d, w := draw(t)
		all[t] = averager.average(d, w)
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

// Seconds estimates the time on one core, which goes into products.
func (b Blind) Seconds() float64 {
	return 4e-10 * float64(b.Draws) * float64(b.N) * float64(b.P) * float64(max(b.P, b.M))
}

// Units returns the number of draws.
func (b Blind) Units() int { return b.Draws }
