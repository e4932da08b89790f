package estimate

import (
	"math"
	"testing"
)

func TestPowerLawThroughTwoPoints(t *testing.T) {
	fit := FitPowerLaw([]float64{1, 10}, []Estimate{{Value: 3, SE: 0.09}, {Value: 300, SE: 12}}, 2)
	for _, pair := range [][2]float64{{fit.Exponent.Value, 2}, {fit.Exponent.SE, 0.05 / math.Ln10}, {fit.Factor.Value, 3}, {fit.Factor.SE, 0.075}} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("%+v: got %g, want %g", fit, pair[0], pair[1])
		}
	}
}
