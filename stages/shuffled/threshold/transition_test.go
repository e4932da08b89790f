package threshold

import (
	"math"
	"testing"
)

func TestTransitionOfAnEvenSpread(t *testing.T) {
	critical := make([]float64, 101)
	for i := range critical {
		critical[i] = float64(200 - i)
	}
	shape, _ := Transition{Pool: Pool{Trials: 101}, Multiples: []float64{0.5, 1, 2}}.Run(t.Context(), [][]float64{critical})
	if shape.Median != 150 || math.Abs(shape.Width.Value-0.6) > 1e-12 || shape.Errors[0].Hits != 101 || shape.Errors[1].Hits != 51 || shape.Errors[2].Hits != 0 {
		t.Errorf("%+v", shape)
	}
}
