package linkage

import (
	"math"
	"slices"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// These set how hard a fit is shrunk. They decide how few right pairs are enough to learn from, and nothing is shown by them.
const (
	leastWeight = 1e-4 // a pair of less weight is not worth its time
	// The share of Y's variance that a first fit takes for noise, and that any fit may.
	leastFirstNoise, mostFirstNoise = 0.3, 0.85
	leastNoise, mostNoise           = 1e-9, 0.95
	// The ridge on the noise covariance, for each coordinate: a floor, and its growth as pairs get scarce.
	covarianceRidge, scarcityRidge = 0.3, 10
	leastSlope, mostSlope          = 0.5, 3 // bound one round's correction of the ridge
	clusterRivals                  = 32     // rows of X that show how well a row of Y fits by belonging to a cluster
)

// A pairing gives each row of Y a row of X, or -1, and a weight in [0, 1].
type pairing struct {
	partner []int
	weight  []float64
}

// A student is a spherical Student-t law, seen through squared lengths.
type student struct{ spread, power, logPeak, typical float64 }

func newStudent(dims int, freedom, variance float64) student {
	power, spread := (freedom+float64(dims))/2, freedom*variance
	logPeak := logFactorial(power-1) - logFactorial(freedom/2-1) - float64(dims)/2*math.Log(math.Pi*spread)
	return student{spread, power, logPeak, float64(dims) * variance}
}

func logFactorial(n float64) float64 {
	v, _ := math.Lgamma(n + 1)
	return v
}

func (t student) logDensity(squared float64) float64 {
	return t.logPeak - t.power*math.Log(1+squared/t.spread)
}

// robustWeight is the weight that a robust fit gives a residual; about 1 if typical.
func (t student) robustWeight(squared float64) float64 {
	return min(1, (t.spread+t.typical)/(t.spread+squared))
}

// fitStudent maximises the weighted likelihood of squared lengths, making the tails heavier while that helps.
func fitStudent(dims int, squared, weight []float64) student {
	const rounds, leastVariance = 8, 1e-30
	variance := max(vector.Dot(squared, weight)/(sum(weight)+tiny)/float64(dims), leastVariance)
	var best student
	highest := math.Inf(-1)
	for _, freedom := range []float64{100, 30, 12, 6, 3, 1.5} {
		for range rounds {
			var above, below float64
			for i, q := range squared {
				u := weight[i] / (freedom*variance + q)
				above, below = above+u*q, below+u
			}
			variance = max(above/(below+tiny)/float64(dims), leastVariance)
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

// A model is a ridge regression of Y on X with Student-t noise. It scores a pair as if both its rows
// had been left out, so that no pair vouches for itself and all rivals are on an equal footing.
// Its vectors are in coordinates where the fit's own scatter is the identity.
type model struct {
	y, residual           matrix.Dense // by row of Y
	x, fitted             matrix.Dense // by row of X
	partner               []int
	rows                  []omission
	fittedSize, inflation []float64 // by row of X; the inflation is 1/(1 - leverage)
	noise                 student
	// For the next fit:
	robustWeight []float64 // by row of Y
	ridge        float64   // on the coefficients
	unexplained  float64   // the share of Y's variance that is noise
}

// An omission holds what takes one row's pair out of the fit, by the
// Sherman-Morrison formula for the coefficients and again for the covariance.
type omission struct {
	yy, ye, ee     float64 // products of the row and its residual
	shift, stretch float64
	logBase        float64 // turns the noise's log density into a log likelihood ratio
	influence      float64 // the pair's share of the fit, in leverage and in scatter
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
	h := vector.Dot(m.x.Col(m.partner[i]), m.x.Col(j)) * m.inflation[j] * indicator(j != m.partner[i])
	return m.rows[i].distance(vector.Dot(m.y.Col(i), f), vector.Dot(m.residual.Col(i), f), m.fittedSize[j], h)
}

func (m *model) logDensity(i, j int) float64 { return m.noise.logDensity(m.distance(i, j)) }

// logRatio compares "row i of Y came from row j of X" with "it came from anywhere".
func (m *model) logRatio(i, j int) float64 { return m.rows[i].logBase + m.logDensity(i, j) }

// fit regresses along p. The previous model, if any, sets how hard to shrink and which rows are outliers.
func (s *solver) fit(p pairing, previous *model) *model {
	dims, weight := s.y.Rows, make([]float64, s.y.Cols)
	unexplained, ridge := clamp(float64(s.x.Rows+dims)/(sum(p.weight)+1)/2, leastFirstNoise, mostFirstNoise), math.Inf(1)
	if previous != nil {
		unexplained, ridge = previous.unexplained, previous.ridge
	}
	var rows, partners []int
	for i, j := range p.partner {
		if weight[i] = p.weight[i]; previous != nil && j == previous.partner[i] {
			weight[i] *= previous.robustWeight[i]
		}
		if j >= 0 && weight[i] > leastWeight {
			rows, partners = append(rows, i), append(partners, j)
		}
	}
	root := func(k int) float64 { return math.Sqrt(weight[rows[k]]) }
	noiseToSignal := unexplained / (1 - unexplained)
	ridge = min(ridge, s.xVariance*noiseToSignal)
	m := &model{partner: make([]int, s.y.Cols), rows: make([]omission, s.y.Cols), robustWeight: filled(s.y.Cols, 1.0)}
	y, scatter := gather(s.y, rows, root), matrix.New(dims, dims)
	if s.Estimator == Oracle {
		vector.AddScaled(y.Data, -1, gather(s.x, partners, root).Data)
	}
	s.work.Gram(scatter, y.N())
	var slopes matrix.Dense
	if s.Estimator != Oracle {
		gram := matrix.New(s.x.Rows, s.x.Rows)
		s.work.Gram(gram, gather(s.x, partners, root).N())
		s.inverseRoot(gram, ridge+jitter*float64(s.y.Cols))
		m.x = s.product(gram.N(), s.x.N())
		slopes = s.product(y.N(), gather(m.x, partners, root).T())
		s.work.AddMul(scatter, -1, slopes.N(), slopes.T())
	}
	scarcity := float64(dims) / (sum(weight) + 1)
	logDet := s.inverseRoot(scatter, float64(dims)*noiseToSignal*(covarianceRidge+scarcityRidge*scarcity*min(1, 2*scarcity))+jitter*float64(s.y.Cols))
	m.y = s.product(scatter.N(), s.y.N())
	if s.Estimator == Oracle {
		m.x, m.fitted = matrix.New(1, s.x.Cols), s.product(scatter.N(), s.x.N())
	} else {
		m.fitted = s.product(s.product(scatter.N(), slopes.N()).N(), m.x.N())
	}
	m.inflation, m.residual = filled(s.x.Cols, 1.0), matrix.New(dims, s.y.Cols)
	for i := range m.rows {
		m.partner[i] = max(p.partner[i], 0)
		m.rows[i] = omission{yy: vector.SquaredNorm(m.y.Col(i)), logBase: -logDet - s.logMarginal[i]}
	}
	for _, i := range rows {
		m.omit(i, weight[i])
	}
	for k, i := range rows { // each row of X gets the prediction that it would have without its own pair
		m.inflation[partners[k]] = m.rows[i].shift / weight[i]
		vector.AddScaled(m.fitted.Col(partners[k]), 1-m.inflation[partners[k]], m.residual.Col(i))
	}
	m.fittedSize = squaredLengths(m.fitted)
	m.learnNoise(rows, p.weight, ridge)
	s.discountClusters(m)
	return m
}

// omit prepares row i, which was fitted with the given weight, to be left out.
func (m *model) omit(i int, weight float64) {
	y, e, o, j := m.y.Col(i), m.residual.Col(i), &m.rows[i], m.partner[i]
	for k, f := range m.fitted.Col(j) {
		e[k] = y[k] - f
	}
	o.ye, o.ee = vector.Dot(y, e), vector.SquaredNorm(e)
	leverage := vector.SquaredNorm(m.x.Col(j))
	o.shift = weight / max(1-weight*leverage, jitter)
	o.influence = o.shift * (leverage + o.ee)
	left := max(1-o.shift*o.ee, jitter)
	o.stretch = o.shift / left
	o.logBase -= math.Log(left) / 2
}

// learnNoise fits the noise to the left-out residuals of the rows, and corrects the ridge for the next fit.
func (m *model) learnNoise(rows []int, weight []float64, ridge float64) {
	distances, belief := make([]float64, len(rows)), make([]float64, len(rows))
	for k, i := range rows {
		distances[k], belief[k] = m.distance(i, m.partner[i])+jitter*m.rows[i].yy, weight[i] // noise cannot be less than rounding
	}
	m.noise = fitStudent(m.y.Rows, distances, belief)
	var noise, total, cross float64 // left-out residual², y² and their product
	for k, i := range rows {
		m.robustWeight[i] = m.noise.robustWeight(distances[k])
		u, o := belief[k]*m.robustWeight[i], m.rows[i]
		noise, total = noise+u*distances[k], total+u*o.distance(0, 0, 0, 0)
		cross += u * m.inflation[m.partner[i]] * o.ye * (1 + o.stretch*o.ee)
	}
	m.unexplained = clamp((noise+tiny)/(total+tiny), leastNoise, mostNoise)
	// If y rises faster than its left-out prediction, the ridge was too strong.
	slope := clamp((total-cross)/(math.Abs(total-2*cross+noise)+tiny), leastSlope, mostSlope)
	m.ridge = ridge / (slope * slope)
}

// discountClusters takes away the credit that a row of Y earns beside any row
// of X. Otherwise a fit to one cluster of Y would pass for a relation.
func (s *solver) discountClusters(m *model) {
	whole := []block{{indices(s.X.Rows), indices(s.Y.Rows)}}
	s.sweep(m, sampled(m, whole, clusterRivals), func(r *scoredRow) {
		r.likelihood[slices.Index(r.xs, r.best)] = 0 // the nearest may be the true partner
		credit := m.rows[r.i].logBase + r.logPeak + math.Log(sum(r.likelihood)/float64(len(r.xs)-1))
		m.rows[r.i].logBase -= max(0, credit)
	})
}

// fitToMeans regresses each row of Y on the mean of its possible partners. That needs
// no right pair: the slopes come out right, and the doubt passes for noise.
func (s solver) fitToMeans(means matrix.Dense, previous *model) *model {
	s.x = joinColumns(s.x, means)
	return s.fit(pairing{indices(s.x.Cols)[s.X.Rows:], filled(s.Y.Rows, 1.0)}, previous)
}

// warmedUp refits until the ridge and the robust weights have settled.
func warmedUp(fit func(previous *model) *model) (m *model) {
	for range warmUp {
		m = fit(m)
	}
	return m
}

// fitAll fits every pair, so that no choice among them can flatter the fit.
func (s *solver) fitAll(partner []int) *model {
	return warmedUp(func(m *model) *model { return s.fit(pairing{partner, filled(len(partner), 1.0)}, m) })
}
