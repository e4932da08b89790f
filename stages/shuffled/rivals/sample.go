package rivals

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/rare"
)

// A sampler draws rivals that beat the truth, one shape at a time.
type sampler struct {
	tilt
	generator random.Generator
	normals   []float64
	// unmovedWorth is how likely an unmoved row is to be in a winner, as a share of a moved one. It only guides the draws.
	unmovedWorth float64

	white, fitted matrix.Dense
	rest          matrix.Dense // the random part of YᵀX
	scores        matrix.Dense // a column for each row of the window, and an entry for each x
	walks         rare.Walks
}

func newSampler(d data) *sampler {
	each := func() []matrix.Dense { return make([]matrix.Dense, len(d.levels)) }
	return &sampler{generator: random.Default(), tilt: tilt{
		margin: &margin{data: d, Multiplier: matrix.NewMultiplier(isa.Default())},
		mix:    each(), previous: each(), descent: each(),
	}}
}

// aim readies the sampler for a window, and returns roughly the chance that its rival wins.
func (s *sampler) aim(w window) float64 {
	s.setWindow(w)
	rough := s.centre()
	s.span(func(l level) int { return min(l.columns, s.latents()) })
	return max(smallest, rough)
}

// draw takes the window's vectors from the tilt, and returns the chance that the rival then wins, times their importance weight.
func (s *sampler) draw(key random.Key) float64 {
	var logWeight float64
	size, first := s.latents(), 0
	for a, l := range s.levels {
		span, each := min(l.columns, size), min(l.columns, size+rare.SummedSquares)
		s.normals = slices.Grow(s.normals[:0], each*size)[:each*size]
		s.generator.Normal(key.At(a), s.normals)
		s.white.Resize(span, size)
		for i := range size {
			rare.Bartlett(s.white.Col(i), l.columns, i, s.normals[i*each:])
		}
		mixed := s.latent.Block(first, 0, span, size)
		s.Mul(mixed, s.white.N(), s.mix[a].N())
		logWeight += float64(l.columns)*logDeterminant(s.mix[a]) + (inner(s.white, s.white)-inner(mixed, mixed))/2
		first += span
	}
	s.update()
	return math.Exp(logWeight) * s.chance()
}

// drawScores takes the rest of YᵀX given that the rival wins, with the margin at a quantile, and scores the window.
func (s *sampler) drawScores(key random.Key, quantile float64) {
	size := len(s.singular)
	s.rest.Resize(size, size)
	s.generator.Normal(key, s.rest.Data)
	s.mirror()
	target := math.Sqrt(s.variance) * mathext.NormalQuantile(quantile*rare.NormalBelow(-s.z()))
	floats.AddScaled(s.rest.Data, (target-inner(s.rest, s.d))/s.variance, s.pull.Data)
	floats.Add(s.rest.Data, s.estimate.Data)
	s.fitted.Resize(size, len(s.rows))
	s.scores.Resize(s.xs, len(s.rows))
	s.Mul(s.fitted, s.rest.T(), s.y.N())
	s.Mul(s.scores, s.latent.Block(0, 0, size, s.xs).T(), s.fitted.N())
}

// mirror gives standard normal entries the covariances of the rest of YᵀX.
func (s *sampler) mirror() {
	for b, second := range s.singular {
		column, spreadB := s.rest.Col(b), s.outside()*s.spread[b]
		var spreadA, shared, free float64
		for a, first := range s.singular[:b] {
			if a == 0 || first != s.singular[a-1] {
				spreadA = math.Sqrt(s.outside() * s.spread[a])
				shared = s.restMirrored * first * second / spreadA
				free = math.Sqrt(max(0, spreadB-shared*shared))
			}
			below := &s.rest.Data[b+a*s.rest.Stride]
			column[a], *below = spreadA*column[a], shared*column[a]+free**below
		}
		column[b] *= math.Sqrt(spreadB + s.restMirrored*second*second)
	}
}

// gain returns what a move adds to the truth's score.
func (s *sampler) gain(mv move) float64 {
	return s.scores.At(mv.to, mv.row) - s.scores.At(s.rows[mv.row].truth, mv.row)
}

// totalGain returns by how much the rival beats the truth.
func (s *sampler) totalGain() (sum float64) {
	for _, mv := range s.moves {
		sum += s.gain(mv)
	}
	return sum
}

// comesFirst reports whether the window holds no winning rival with fewer jumps, and no better one with as many.
func (s *sampler) comesFirst() bool {
	steps := s.walks.Steps(len(s.rows))
	for i := range s.rows {
		// A step from i to j is a jump of row i, and then the best run of stays that frees row j to jump.
		gains := steps.Col(i)
		for j, r := range slices.Backward(s.rows) {
			gains[j] = math.Inf(-1)
			if j != i {
				gains[j] = s.gain(move{i, r.truth})
			}
			if next := j + 1; next < len(s.rows) && s.rows[next].own == r.truth {
				gains[j] = max(gains[j], gains[next]+s.gain(move{next, r.truth}))
			}
		}
	}
	const rounding = 1e-9
	return s.walks.NoneBefore(len(s.runs), s.totalGain()+rounding*math.Sqrt(s.variance))
}

// exposure returns Σf over the stretches of the ring that one run from outside could close into an earlier rival.
// Two stretches make a winning ring with chance about f·f′, where f² is that of a stretch and a turned copy of it.
func (s *sampler) exposure() (sum float64) {
	r, unit, total := len(s.runs), s.jumpSpread(), s.totalGain()
	for from := range r {
		entry := s.latent.Col(s.runs[(from+r-1)%r][0].to)
		var gain float64
		for length := 1; length < r; length++ {
			run := s.runs[(from+length-1)%r]
			for _, mv := range run {
				gain += s.gain(mv)
			}
			exit := run[0]
			open := gain - s.scores.At(exit.to, exit.row)
			if length == r-1 { // the other rival has as many jumps, so it must gain more
				open -= total
			}
			spread := unit * floats.Norm(entry, 2) * floats.Norm(s.y.Col(exit.row), 2)
			sum += math.Sqrt(rare.NormalBelow(math.Sqrt2 * open / spread))
		}
	}
	return sum
}

// coupling returns the margin's correlation with a normal variable that stands for the state of YᵀX, which
// all rivals share. It makes two rivals win together as often as two margins that are turned at random.
func (s *sampler) coupling() float64 {
	var withTrace float64
	for a, singular := range s.singular {
		withTrace += singular * s.pull.At(a, a)
	}
	// These are the shares of the variance that come from the trace, and the other symmetric and the skew part.
	common := withTrace * withTrace / (s.variance * s.traceVariance())
	skew := (1 - trace(s.d, s.pull)/s.variance) / 2
	symmetric := 1 - skew - common
	p, _, _ := s.powers()
	const tightest = 0.9
	return math.Sqrt(min(tightest, common+s.z()*s.z()*(symmetric*symmetric+skew*skew)/(p*p)))
}
