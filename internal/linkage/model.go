package linkage

import (
	"math"
	"slices"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// A pairing gives each row of Y a row of X, or -1, and a weight in [0, 1].
type pairing struct {
	partner []int
	weight  []float64
}

// weighty lists the rows of Y that count in a fit, and their partners.
func (p pairing) weighty() (rows, partners []int) {
	for i, j := range p.partner {
		if j >= 0 && p.weight[i] > 1e-4 {
			rows, partners = append(rows, i), append(partners, j)
		}
	}
	return rows, partners
}

// A student is a spherical Student-t law, seen through squared lengths.
type student struct{ spread, power, logPeak, typical float64 }

func newStudent(dims int, freedom, variance float64) student {
	power, spread := (freedom+float64(dims))/2, freedom*variance
	above, _ := math.Lgamma(power)
	below, _ := math.Lgamma(freedom / 2)
	return student{spread, power, above - below - float64(dims)/2*math.Log(math.Pi*spread), float64(dims) * variance}
}

func (t student) logDensity(squared float64) float64 {
	return t.logPeak - t.power*math.Log(1+squared/t.spread)
}

// influence is the weight that a robust fit gives a residual; about 1 if typical.
func (t student) influence(squared float64) float64 {
	return min(1, (t.spread+t.typical)/(t.spread+squared))
}

// fitStudent maximises the weighted likelihood of squared lengths.
func fitStudent(dims int, squared, weight []float64) student {
	total := sum(weight) + 1e-300
	variance := max(vector.Dot(squared, weight)/total/float64(dims), 1e-30)
	var best student
	highest := math.Inf(-1)
	for _, freedom := range []float64{100, 30, 12, 6, 3, 1.5} {
		for range 8 {
			var above, below float64
			for i, q := range squared {
				u := weight[i] / (freedom + q/variance)
				above, below = above+u*q, below+u
			}
			variance = max(above/(below+1e-300)/float64(dims), 1e-30)
		}
		t, likelihood := newStudent(dims, freedom, variance), 0.0
		for i, q := range squared {
			likelihood += weight[i] * t.logDensity(q)
		}
		if likelihood <= highest {
			break
		}
		best, highest = t, likelihood
	}
	return best
}

// A model is a ridge regression of Y on X with Student-t noise. It scores each
// row of Y as if that row had been left out, so no pair vouches for itself.
// Its vectors are in coordinates where the fit's own scatter is the identity.
type model struct {
	y, residual matrix.Dense // by row of Y
	x, fitted   matrix.Dense // by row of X
	partner     []int
	rows        []omission
	fittedSize  []float64
	noise       student
	influence   []float64 // by row of Y, for the next fit
	ridge       float64   // on the coefficients, for the next fit
	unexplained float64   // the share of Y's variance that is noise, for the next fit
}

// An omission holds what takes one row's pair out of the fit, by the
// Sherman-Morrison formula for the coefficients and again for the covariance.
type omission struct {
	yy, ye, ee     float64 // products of the row and its residual
	shift, stretch float64
	logBase        float64 // turns the noise's log density into a log likelihood ratio
}

// distance is the squared residual of the row beside a row of X, given that
// row's fitted value f and its product h with the partner that was left out.
func (o *omission) distance(yf, ef, ff, h float64) float64 {
	c, along := o.shift*h, o.ye-ef
	r := along + c*o.ee
	return math.Abs(o.yy - 2*yf + ff + c*(along+r) + o.stretch*r*r)
}

func (m *model) distance(i, j int) float64 {
	f := m.fitted.Col(j)
	h := vector.Dot(m.x.Col(m.partner[i]), m.x.Col(j))
	return m.rows[i].distance(vector.Dot(m.y.Col(i), f), vector.Dot(m.residual.Col(i), f), m.fittedSize[j], h)
}

// logRatio compares "row i of Y came from a row of X at this distance" with
// "it came from anywhere".
func (m *model) logRatio(i int, distance float64) float64 {
	return m.rows[i].logBase + m.noise.logDensity(distance)
}

// logRatios scores the pairs of a matching; 0 where there is none.
func (m *model) logRatios(partner []int) []float64 {
	ratios := make([]float64, len(partner))
	for i, j := range partner {
		if j >= 0 {
			ratios[i] = m.logRatio(i, m.distance(i, j))
		}
	}
	return ratios
}

// leastNoise keeps the covariance of noiseless data positive.
const leastNoise = 1e-9

// fit regresses along p. The previous model, if any, sets how hard to shrink
// and which rows are outliers.
func (s *solver) fit(p pairing, previous *model) (*model, error) {
	dims, unexplained, weight := s.y.Rows, 0.0, slices.Clone(p.weight)
	crowding := float64(s.x.Rows+dims) / (sum(weight) + 1)
	if previous == nil {
		unexplained = clamp(crowding/2, 0.3, 0.85)
	} else {
		unexplained = previous.unexplained
		for i, j := range p.partner {
			if j == previous.partner[i] {
				weight[i] *= previous.influence[i]
			}
		}
	}
	rows, partners := pairing{p.partner, weight}.weighty()
	root := func(k int) float64 { return math.Sqrt(weight[rows[k]]) }
	noiseToSignal := unexplained / (1 - unexplained)
	ridge := s.xVariance * noiseToSignal
	if previous != nil {
		ridge = min(ridge, previous.ridge)
	}
	m := &model{partner: make([]int, s.y.Cols), rows: make([]omission, s.y.Cols), influence: filled(s.y.Cols, 1.0)}
	y, scatter := gather(s.y, rows, root), matrix.New(dims, dims)
	var slopes matrix.Dense
	if s.Estimator == Oracle {
		fitted := gather(s.x, partners, root)
		for k, v := range fitted.Data {
			y.Data[k] -= v
		}
		s.work.Gram(scatter, y.N())
	} else {
		gram := matrix.New(s.x.Rows, s.x.Rows)
		s.work.Gram(gram, gather(s.x, partners, root).N())
		if _, err := s.inverseRoot(gram, ridge); err != nil {
			return nil, err
		}
		m.x = product(s.work, gram.N(), s.x.N())
		slopes = product(s.work, y.N(), gather(m.x, partners, root).T())
		s.work.Gram(scatter, y.N())
		s.work.AddMul(scatter, -1, slopes.N(), slopes.T())
	}
	// A covariance from few pairs is shrunk harder, or its error would drown the signal.
	scarcity := float64(dims) / (sum(weight) + 1)
	logDet, err := s.inverseRoot(scatter, float64(dims)*noiseToSignal*(0.3+10*scarcity*min(1, 2*scarcity)))
	if err != nil {
		return nil, err
	}
	m.y = product(s.work, scatter.N(), s.y.N())
	if s.Estimator == Oracle {
		m.x, m.fitted = matrix.New(1, s.x.Cols), product(s.work, scatter.N(), s.x.N())
	} else {
		m.fitted = product(s.work, product(s.work, scatter.N(), slopes.N()).N(), m.x.N())
	}
	m.fittedSize, m.residual = squaredLengths(m.fitted), matrix.New(dims, s.y.Cols)
	for i := range m.rows {
		m.partner[i] = max(p.partner[i], 0)
		m.rows[i] = omission{yy: vector.SquaredNorm(m.y.Col(i)), logBase: -logDet - s.logMarginal[i]}
	}
	distances, belief := make([]float64, len(rows)), make([]float64, len(rows))
	for k, i := range rows {
		m.omit(i, weight[i])
		distances[k], belief[k] = m.distance(i, partners[k]), p.weight[i]
	}
	m.noise = fitStudent(dims, distances, belief)
	var noise, total, cross float64 // left-out residual², y² and their product
	for k, i := range rows {
		m.influence[i] = m.noise.influence(distances[k])
		u, o, x := belief[k]*m.influence[i], m.rows[i], m.x.Col(partners[k])
		noise, total = noise+u*distances[k], total+u*o.distance(0, 0, 0, 0)
		cross += u * (1 + o.shift*vector.SquaredNorm(x)) * o.ye * (1 + o.stretch*o.ee)
	}
	m.unexplained = clamp((noise+1e-300)/(total+1e-300), leastNoise, 0.95)
	// If y rises faster than its left-out prediction, the ridge was too strong.
	slope := clamp((total-cross)/(math.Abs(total-2*cross+noise)+1e-300), 0.5, 3)
	m.ridge = ridge / (slope * slope)
	s.discountClusters(m)
	return m, s.ctx.Err()
}

// discountClusters takes away the credit that a row of Y earns beside any row
// of X. Otherwise a fit to one cluster of Y would pass for a relation.
func (s *solver) discountClusters(m *model) {
	sample := make([]int, min(32, s.X.Rows))
	for k := range sample {
		sample[k] = (2*k + 1) * s.X.Rows / (2 * len(sample))
	}
	fitted := gather(m.fitted, sample, unscaled)
	yf, ef := product(s.work, fitted.T(), m.y.N()), product(s.work, fitted.T(), m.residual.N())
	h := product(s.work, gather(m.x, sample, unscaled).T(), gather(m.x, m.partner, unscaled).N())
	for i := range m.rows {
		distances := yf.Col(i)
		for k, j := range sample {
			distances[k] = m.rows[i].distance(distances[k], ef.At(k, i), m.fittedSize[j], h.At(k, i))
		}
		// The nearest may be the true partner, so it is left out.
		distances[slices.Index(distances, slices.Min(distances))] = math.Inf(1)
		if next := slices.Min(distances); m.logRatio(i, next) > 0 {
			total, peak := 0.0, m.noise.logDensity(next)
			for _, d := range distances {
				total += math.Exp(m.noise.logDensity(d) - peak)
			}
			m.rows[i].logBase -= max(0, m.logRatio(i, next)+math.Log(total/float64(len(sample)-1)))
		}
	}
}

// omit prepares row i, which was fitted with the given weight, to be left out.
func (m *model) omit(i int, weight float64) {
	y, e, o, j := m.y.Col(i), m.residual.Col(i), &m.rows[i], m.partner[i]
	for k, f := range m.fitted.Col(j) {
		e[k] = y[k] - f
	}
	o.ye, o.ee = vector.Dot(y, e), vector.SquaredNorm(e)
	o.shift = weight / max(1-weight*vector.SquaredNorm(m.x.Col(j)), 1e-12)
	left := max(1-o.shift*o.ee, 1e-12)
	o.stretch = o.shift / left
	o.logBase -= math.Log(left) / 2
}

// inverseRoot replaces a by the inverse Cholesky factor of a + ridge·I, and
// returns the factor's log determinant.
func (s *solver) inverseRoot(a matrix.Dense, ridge float64) (float64, error) {
	for k := range a.Rows {
		a.Set(k, k, a.At(k, k)*(1+1e-12)+ridge+1e-10*float64(s.y.Cols))
	}
	if err := s.work.Cholesky(a); err != nil {
		return 0, err
	}
	logDet := 0.0
	for k := range a.Rows {
		logDet += math.Log(a.At(k, k))
	}
	s.work.Invert(a)
	return logDet, nil
}
