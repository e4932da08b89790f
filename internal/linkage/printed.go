package linkage

import (
	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/assign"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// predict returns the oracle's X·B + intercept, transposed.
func (s *solver) predict() matrix.Dense {
	fitted := s.product(s.Coefficients.T(), s.X.T())
	for j := 0; j < fitted.Cols && s.Intercept != nil; j++ {
		vector.AddScaled(fitted.Col(j), 1, s.Intercept)
	}
	return fitted
}

// matchAsPrinted maximises the sum of yᵢ·fⱼ, as estimators (9) and (18) do; for Alternating it returns Start. Oracle also charges half
// of each squared length, which makes it least squares; that changes nothing unless there are spare rows to choose among.
func (s *solver) matchAsPrinted() []int {
	var y, fitted matrix.Dense
	switch rows, partners := paired(s.Start); {
	case s.Estimator == Oracle:
		y, fitted = s.transpose(s.Y), s.predict()
	case s.Estimator == Paper && rows != nil: // B is XᵀY, and the model has no intercept
		x := s.transpose(mapColumns(s.X, centre))
		y = s.transpose(mapColumns(s.Y, centre))
		fitted = s.product(s.product(pick(y, rows).N(), pick(x, partners).T()).N(), x.N())
	default:
		return s.Start
	}
	partner := filled(s.Y.Rows, -1)
	for _, b := range s.blocks {
		if len(b.x) == len(b.y) && y.Rows == 1 { // on a line, sorting is optimal, and a general solver is at its slowest
			ys := sortedBy(b.y, y.Data)
			for rank, j := range sortedBy(b.x, fitted.Data) {
				partner[ys[rank]] = j
			}
			continue
		}
		u, v := pick(y, b.y), pick(fitted, b.x)
		uTerm, vTerm := squaredLengths(u), squaredLengths(v)
		vector.Scale(uTerm, indicator(s.Estimator == Oracle)/2)
		vector.Scale(vTerm, indicator(s.Estimator == Oracle)/2)
		s.assignBlock(partner, b, assign.NewProduct(isa.Default(), s.transpose(u), s.transpose(v), uTerm, vTerm))
	}
	return partner
}

func centre(to, from []float64) {
	copy(to, from)
	floats.AddConst(-sum(from)/float64(len(from)), to)
}
