package linkage

import (
	"math"
	"slices"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// likely is the probability that a row needs to count as staying.
const likely = 0.9

// report turns a finding into a Result.
func (s *solver) report(f finding) Result {
	n, v := s.Y.Rows, s.judge(f)
	r := Result{Match: f.match, Trusted: v == sound, Confidence: make([]float64, n),
		Suspect: make([]bool, n), Stays: make([]bool, n), Ambiguous: make([]bool, n)}
	m, training := f.model, pairing{f.match, filled(n, 1.0)}
	if m != nil {
		r.Confidence, training = f.confidence(f.match, f.prior), f.training()
		wrong := 0.0
		for i, probability := range f.of(s.Start) {
			if s.Start[i] >= 0 {
				wrong += 1 - probability
				r.Suspect[i] = probability < 0.5
				r.Stays[i] = r.Trusted && f.match[i] == s.Start[i] && probability*f.anchor.certainty(i, s.Start[i]) >= likely
			}
			if training.partner[i] == m.partner[i] {
				// Only gross outliers are discounted, so that clean data give least squares.
				training.weight[i] *= min(1, 4*m.influence[i])
			}
		}
		r.Moved = wrong / float64(max(1, matched(s.Start)))
	} else if f.anchor != nil {
		m, r.Moved = f.anchor.model, 1-f.anchor.kept
	}
	xCoarse, yCoarse := coarse(s.X), coarse(s.Y)
	for i, j := range f.match {
		xTwin, yTwin := j >= 0 && s.twins.x[j] > 1, s.twins.y[i] > 1
		r.Ambiguous[i] = xTwin && (!xCoarse || !r.Stays[i]) || yTwin && (!yCoarse || !r.Stays[i])
		r.Confidence[i] *= f.anchor.certainty(i, j)
		if r.Ambiguous[i] || !r.Trusted {
			r.Confidence[i] = min(r.Confidence[i], 0.5)
		}
	}
	r.MisfitBefore, r.MisfitAfter = misfits(m, s.Start), misfits(m, f.match)
	if s.Estimator == Oracle {
		r.Coefficients, r.Intercept = s.Coefficients, make([]float64, s.Y.Cols)
		copy(r.Intercept, s.Intercept)
	} else {
		r.Coefficients, r.Intercept = s.regress(training)
	}
	r.Reason = s.explain(v, f, r)
	return r
}

func misfits(m *model, partner []int) []float64 {
	misfit := filled(len(partner), math.NaN())
	for i, j := range partner {
		if m != nil && j >= 0 {
			misfit[i] = math.Sqrt(m.distance(i, j) / m.noise.typical)
		}
	}
	return misfit
}

// regress is weighted least squares in the data's own units, with no shrinkage.
func (s *solver) regress(p pairing) (matrix.Dense, []float64) {
	coefficients := matrix.New(s.X.Cols, s.Y.Cols)
	rows, partners := p.weighty()
	if len(rows) == 0 {
		return coefficients, make([]float64, s.Y.Cols)
	}
	weight := make([]float64, len(rows))
	for k, i := range rows {
		weight[k] = p.weight[i]
	}
	x, y := standardise(s.work, pickRows(s.X, partners), weight), standardise(s.work, pickRows(s.Y, rows), weight)
	whitener, total := x.whitener(s.work, 0, len(rows)-1), sum(weight)
	if whitener.Rows > 0 {
		weighted := gather(y.rows, indices(len(rows)), func(k int) float64 { return weight[k] / total })
		cross := product(s.work, x.rows.N(), weighted.T())
		s.work.Mul(coefficients, whitener.T(), product(s.work, whitener.N(), cross.N()).N())
	}
	intercept := slices.Clone(y.mean)
	for c := range intercept {
		slopes := coefficients.Col(c)
		for k := range slopes {
			slopes[k] *= y.scale[c] / x.scale[k]
		}
		intercept[c] -= vector.Dot(slopes, x.mean)
	}
	return coefficients, intercept
}
