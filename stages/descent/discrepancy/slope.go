package discrepancy

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/stages/estimate"
)

// A Slope is the power of d that a discrepancy follows.
type Slope struct {
	Value, SE float64
	points    int
}

// Fit draws a least-squares line through three or more points on log axes. Its error comes from their
// scatter about the line, and so takes in curvature and the rounding of n as well as sampling.
func Fit(d, values []float64) Slope {
	x, y := centredLogs(d), centredLogs(values)
	var xx, xy, squares float64
	for i := range x {
		xx, xy = xx+float64(x[i]*x[i]), xy+float64(x[i]*y[i])
	}
	slope := xy / xx
	for i := range x {
		miss := y[i] - float64(slope*x[i])
		squares += float64(miss * miss)
	}
	return Slope{Value: slope, SE: math.Sqrt(squares / float64(len(x)-2) / xx), points: len(x)}
}

// Interval returns the slope's 95% interval.
func (s Slope) Interval() (low, high float64) {
	half := float64(s.SE * distuv.StudentsT{Sigma: 1, Nu: float64(s.points - 2)}.Quantile((1+level)/2))
	return s.Value - half, s.Value + half
}

func centredLogs(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = math.Log(v)
	}
	mean := estimate.Mean(logs).Value
	for i := range logs {
		logs[i] -= mean
	}
	return logs
}
