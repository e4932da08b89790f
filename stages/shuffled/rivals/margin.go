package rivals

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/matrix"
	"phaselab/stages/shuffled/rare"
)

// A margin is the law of what the truth scores above a rival, ⟨D, YᵀX⟩, given the window's vectors.
// The rows outside the window are what is left random. Vectors are columns, in a basis of their own span.
type margin struct {
	data
	window
	*matrix.Multiplier
	restUnmoved      float64   // the rows outside the window that Π did not move
	restMirrored     float64   // and those that are mirrored
	singular, spread []float64 // for each coordinate: λ, and the variance λ² + σ² of y

	latent         matrix.Dense // the rows of X, then those of W
	y, own         matrix.Dense // by row of the window
	mover, step    matrix.Dense // by move: yᵢ, and its true x less the rival's
	d              matrix.Dense // D = Σ mover·stepᵀ
	estimate       matrix.Dense // the mean of YᵀX
	pull           matrix.Dense // the covariance of YᵀX with the margin
	mean, variance float64

	weighted, yy, xx, yx, p, q, left, right matrix.Dense // scratch of chance
}

func (m *margin) setWindow(w window) {
	m.window = w
	m.restUnmoved = min(m.outside(), max(0, m.unmoved()-float64(w.unmovedRows)))
	m.restMirrored = min(m.outside(), max(0, m.mirrored()-float64(w.unmovedRows)))
}

// outside returns the number of rows outside the window.
func (m *margin) outside() float64 { return m.n - float64(len(m.rows)) }

// latents returns the number of independent normal vectors behind a window.
func (m *margin) latents() int {
	if m.noise == 0 {
		return m.xs
	}
	return m.xs + len(m.rows)
}

// span gives the basis so many coordinates for each level of the spectrum.
func (m *margin) span(coordinates func(level) int) {
	m.singular, m.spread = m.singular[:0], m.spread[:0]
	for _, l := range m.levels {
		for range coordinates(l) {
			m.singular, m.spread = append(m.singular, l.singular), append(m.spread, l.singular*l.singular+m.noise)
		}
	}
	size, moves := len(m.singular), len(m.moves)
	m.latent.Resize(size, m.latents())
	resize(size, len(m.rows), &m.y, &m.own)
	resize(size, moves, &m.mover, &m.step, &m.weighted)
	resize(size, size, &m.d, &m.estimate, &m.pull)
	resize(moves, moves, &m.yy, &m.xx, &m.yx, &m.p, &m.q, &m.left, &m.right)
}

func resize(rows, cols int, all ...*matrix.Dense) {
	for _, d := range all {
		d.Resize(rows, cols)
	}
}

// update works out the mean and variance from the latent vectors.
func (m *margin) update() {
	for i, r := range m.rows {
		floats.MulTo(m.y.Col(i), m.singular, m.latent.Col(r.truth))
		if m.noise > 0 {
			floats.AddScaled(m.y.Col(i), math.Sqrt(m.noise), m.latent.Col(m.xs+i))
		}
		copy(m.own.Col(i), m.latent.Col(r.own))
	}
	for i, mv := range m.moves {
		copy(m.mover.Col(i), m.y.Col(mv.row))
		floats.SubTo(m.step.Col(i), m.latent.Col(m.rows[mv.row].truth), m.latent.Col(mv.to))
	}
	m.Mul(m.d, m.mover.N(), m.step.T())
	m.Mul(m.estimate, m.y.N(), m.own.T())
	m.Copy(m.pull, m.d.T())
	rest := m.outside()
	for b, singular := range m.singular {
		m.estimate.Col(b)[b] += m.restUnmoved * singular
		pull, mirror := m.pull.Col(b), m.restMirrored*singular
		for a, d := range m.d.Col(b) {
			pull[a] = rest*m.spread[a]*d + mirror*m.singular[a]*pull[a]
		}
	}
	m.mean, m.variance = inner(m.d, m.estimate), inner(m.d, m.pull)
}

// z returns the mean in standard deviations.
func (m *margin) z() float64 { return m.mean / math.Sqrt(m.variance) }

// chance returns the probability that the margin is negative, from its first four cumulants.
func (m *margin) chance() float64 {
	// A row (x, y) outside adds Σ (moverᵢ·y)(stepᵢ·x). These are the covariances of those factors, yx for an unmoved row.
	m.weigh(m.spread)
	m.Mul(m.yy, m.weighted.T(), m.mover.N())
	m.weigh(m.singular)
	m.Mul(m.yx, m.weighted.T(), m.step.N())
	m.Mul(m.xx, m.step.T(), m.step.N())
	m.Mul(m.p, m.yy.N(), m.xx.N())
	m.Mul(m.q, m.yx.N(), m.yx.N())
	m.Mul(m.left, m.xx.N(), m.yx.N())
	m.Mul(m.right, m.yx.N(), m.yy.N())
	third := m.restUnmoved * (2*trace(m.q, m.yx) + 6*trace(m.p, m.yx))
	if m.cycle == 3 { // A cycle of L moved rows adds a term to the L-th cumulant, as an unmoved row does to each.
		third += (m.outside() - m.restUnmoved) * 2 * trace(m.q, m.yx)
	}
	anyRow := 6*trace(m.p, m.p) + 12*inner(m.left, m.right)
	mirroredRow := 6*trace(m.q, m.q) + 12*trace(m.p, m.q) + 12*trace(m.left, m.right)
	law := rare.WithCumulants(m.variance, third, m.outside()*anyRow+m.restMirrored*mirroredRow)
	return law.Below(law.Mean() - m.mean)
}

func (m *margin) weigh(weights []float64) {
	for i := range m.moves {
		floats.MulTo(m.weighted.Col(i), weights, m.mover.Col(i))
	}
}

// inner returns ⟨a, b⟩.
func inner(a, b matrix.Dense) (sum float64) {
	for j := range a.Cols {
		sum += floats.Dot(a.Col(j), b.Col(j))
	}
	return sum
}

// trace returns tr(ab).
func trace(a, b matrix.Dense) (sum float64) {
	for j := range a.Cols {
		for i, entry := range a.Col(j) {
			sum += entry * b.At(j, i)
		}
	}
	return sum
}
