package discrepancy

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/pipeline/estimate"
)

// A Slope is the power of d that a discrepancy follows.
type Slope struct {
	Value, SE float64
	points    int
}

// Fit draws a least-squares line through three or more points on log axes. Its error comes from their
// scatter about the line, which takes in curvature and the rounding of n, but is never below that of sampling.
func Fit(d []float64, points []estimate.Estimate) Slope {
	values := make([]float64, len(points))
	for i, p := range points {
		values[i] = p.Value
	}
	x, y := centredLogs(d), centredLogs(values)
	var xx, xy, squares, sampling float64
	for i := range x {
		xx, xy = xx+float64(x[i]*x[i]), xy+float64(x[i]*y[i])
	}
	slope := xy / xx
	for i := range x {
		miss, noise := y[i]-float64(slope*x[i]), x[i]/xx*points[i].SE/values[i]
		squares, sampling = squares+float64(miss*miss), sampling+float64(noise*noise)
	}
	return Slope{Value: slope, SE: math.Sqrt(max(squares/float64(len(x)-2)/xx, sampling)), points: len(x)}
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
