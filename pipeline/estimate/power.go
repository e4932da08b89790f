package estimate

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// A PowerLaw is a least-squares line through independent estimates on log scales: y ≈ factor·x^Exponent.
// Points count equally, since weights from noisy errors would bias the fit.
type PowerLaw struct {
	Exponent Estimate // with the error that sampling alone causes

	points    int
	meanLogX  float64
	meanLogY  Estimate
	scatterSE float64 // the exponent's error, judged by the residuals
}

// FitPowerLaw fits two or more points.
func FitPowerLaw(xs []float64, ys []Estimate) PowerLaw {
	count := float64(len(xs))
	var meanX, meanY float64
	for i, y := range ys {
		meanX, meanY = meanX+math.Log(xs[i])/count, meanY+math.Log(y.Value)/count
	}
	var xx, xy, yy, slopeVariance, meanVariance float64
	for i, y := range ys {
		dx, dy, se := math.Log(xs[i])-meanX, math.Log(y.Value)-meanY, y.SE/y.Value
		xx, xy, yy = xx+dx*dx, xy+dx*dy, yy+dy*dy
		slopeVariance, meanVariance = slopeVariance+dx*dx*se*se, meanVariance+se*se
	}
	return PowerLaw{
		Exponent: WithError(xy/xx, math.Sqrt(slopeVariance)/xx),
		points:   len(xs), meanLogX: meanX, meanLogY: WithError(meanY, math.Sqrt(meanVariance)/count),
		scatterSE: math.Sqrt(max(0, yy-xy*xy/xx) / (count - 2) / xx),
	}
}

// FactorAt returns the factor that fits best when the exponent is given.
func (p PowerLaw) FactorAt(exponent float64) Estimate {
	factor := math.Exp(p.meanLogY.Value - exponent*p.meanLogX)
	return WithError(factor, factor*p.meanLogY.SE)
}

// ExponentWithScatter takes its error from the scatter about the line, where that exceeds the error of sampling,
// and so allows for curvature. Its Band is Student's. It needs three points.
func (p PowerLaw) ExponentWithScatter() Estimate {
	e := WithError(p.Exponent.Value, max(p.Exponent.SE, p.scatterSE))
	half := e.SE * distuv.StudentsT{Sigma: 1, Nu: float64(p.points - 2)}.Quantile(0.975)
	e.Band = &Interval{e.Value - half, e.Value + half}
	return e
}
