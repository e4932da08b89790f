package rivals

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/matrix"
	"phaselab/stages/shuffled/rare"
)

// A tilt is the law from which a window's vectors are drawn: in each level of the spectrum, independent
// normal vectors mixed by an upper triangular matrix. It is centred on the likeliest way for the rival to win.
type tilt struct {
	*margin
	mix []matrix.Dense

	previous, descent                     []matrix.Dense
	byLatent, byMover, byStep, byY, byOwn matrix.Dense // gradients of z
}

// centre finds the mix by descent, and returns about the chance that the rival wins.
// It need not converge: the importance weights correct any mix.
func (t *tilt) centre() float64 {
	const steps, enough = 40, 0.02
	size := t.latents()
	t.span(func(level) int { return size })
	for a := range t.levels {
		resize(size, size, &t.mix[a], &t.previous[a], &t.descent[a])
		clear(t.mix[a].Data)
		for i := range size {
			t.mix[a].Set(i, i, 1)
		}
	}
	cost, rate := t.cost(), 1.0
	for step := 0; step < steps && t.setDescent() > enough; step++ {
		t.mix, t.previous = t.previous, t.mix
		for rate = min(1, 2*rate); ; rate /= 2 {
			for a, mix := range t.mix {
				t.Copy(mix, t.previous[a].N())
				t.AddMul(mix, -rate, t.descent[a].N(), t.previous[a].N())
			}
			if next := t.cost(); next < cost || rate < 1e-6 {
				cost = next
				break
			}
		}
	}
	return math.Exp(-cost)
}

// cost sets the vectors to the tilt's mean Gram matrix. It returns the tilt's divergence from
// the true law, less the log of the chance that the rival then wins.
func (t *tilt) cost() (cost float64) {
	for a, mix := range t.mix {
		columns, size := float64(t.levels[a].columns), mix.Rows
		for i := range size {
			floats.ScaleTo(t.latent.Col(i)[a*size:][:size], math.Sqrt(columns), mix.Col(i))
		}
		cost += columns * ((inner(mix, mix)-float64(size))/2 - logDeterminant(mix))
	}
	t.update()
	return cost - logTail(t.z())
}

func logDeterminant(triangle matrix.Dense) (sum float64) {
	for i := range triangle.Rows {
		sum += math.Log(triangle.At(i, i))
	}
	return sum
}

// farTail is a z beyond which Φ(−z) is close to underflow.
const farTail = 30

// logTail returns log Φ(−z), also where that underflows.
func logTail(z float64) float64 {
	if z > farTail {
		return -z*z/2 - math.Log(z*math.Sqrt(2*math.Pi))
	}
	return math.Log(rare.NormalBelow(-z))
}

// setDescent finds the relative change of the mix that lowers the cost fastest, and returns the slope along it.
func (t *tilt) setDescent() (slope float64) {
	t.setGradient()
	z := t.z()
	hazard := math.Exp(-z*z/2-logTail(z)) / math.Sqrt(2*math.Pi)
	for a, descent := range t.descent {
		columns, mix := float64(t.levels[a].columns), t.mix[a]
		t.Mul(descent, mix.N(), mix.T())
		t.AddMul(descent, hazard/math.Sqrt(columns), t.byLatent.Block(a*mix.Rows, 0, mix.Rows, mix.Cols).N(), mix.T())
		for j := range descent.Cols {
			column := descent.Col(j)
			clear(column[j+1:])
			column[j] = (column[j] - 1) / 2
			slope += columns * (floats.Dot(column, column) + column[j]*column[j])
		}
	}
	return slope
}

// setGradient differentiates z with respect to the latent vectors. It spoils the margin's estimate.
func (t *tilt) setGradient() {
	size, perSpread := len(t.singular), 1/math.Sqrt(t.variance)
	resize(size, len(t.moves), &t.byMover, &t.byStep)
	resize(size, len(t.rows), &t.byY, &t.byOwn)
	t.byLatent.Resize(size, t.latents())
	byD := t.estimate
	floats.AddScaled(byD.Data, -t.mean/t.variance, t.pull.Data)
	t.Mul(t.byMover, byD.N(), t.step.N())
	t.Mul(t.byStep, byD.T(), t.mover.N())
	t.Mul(t.byY, t.d.N(), t.own.N())
	t.Mul(t.byOwn, t.d.T(), t.y.N())
	clear(t.byLatent.Data)
	for i, mv := range t.moves {
		floats.Add(t.byY.Col(mv.row), t.byMover.Col(i))
		floats.Add(t.byLatent.Col(t.rows[mv.row].truth), t.byStep.Col(i))
		floats.Sub(t.byLatent.Col(mv.to), t.byStep.Col(i))
	}
	for i, r := range t.rows {
		byY := t.byY.Col(i)
		if t.noise > 0 {
			floats.ScaleTo(t.byLatent.Col(t.xs+i), math.Sqrt(t.noise), byY)
		}
		floats.Mul(byY, t.singular)
		floats.Add(t.byLatent.Col(r.truth), byY)
		floats.Add(t.byLatent.Col(r.own), t.byOwn.Col(i))
	}
	floats.Scale(perSpread, t.byLatent.Data)
}
