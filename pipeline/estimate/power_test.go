package estimate

import (
	"math"
	"testing"
)

func TestPowerLawThroughTwoPoints(t *testing.T) {
	fit := FitPowerLaw([]float64{1, 10}, []Estimate{{Value: 3, SE: 0.09}, {Value: 300, SE: 12}})
	for _, pair := range [][2]float64{{fit.Exponent.Value, 2}, {fit.Exponent.SE, 0.05 / math.Ln10}, {fit.FactorAt(2).Value, 3}, {fit.FactorAt(2).SE, 0.075}} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("%+v: got %g, want %g", fit, pair[0], pair[1])
		}
	}
}

func TestExponentWithScatter(t *testing.T) {
	e := math.E
	s := FitPowerLaw([]float64{1, e, e * e}, []Estimate{{Value: 1}, {Value: 1}, {Value: 1 / (e * e * e)}}).ExponentWithScatter()
	low, high := s.Interval().Low, s.Interval().High
	// By hand: residuals −½, 1, −½, and Student's quantile at one degree of freedom.
	if se := math.Sqrt(0.75); math.Abs(s.Value+1.5)+math.Abs(s.SE-se) > 1e-12 || math.Abs((high-low)/2/se-12.7062) > 1e-4 {
		t.Errorf("got %+v, from %v to %v", s, low, high)
	}
	straight := FitPowerLaw([]float64{1, e, e * e}, []Estimate{{Value: 4, SE: 0.24}, {Value: 2, SE: 1}, {Value: 1, SE: 0.08}}).ExponentWithScatter()
	if math.Abs(straight.SE-0.05) > 1e-12 {
		t.Errorf("on a straight line: %+v", straight)
	}
}
