package estimate

import "math"

// A PowerLaw describes y ≈ Factor·x^Exponent.
type PowerLaw struct{ Exponent, Factor Estimate }

// FitPowerLaw fits the exponent of independent estimates by least squares on log scales, and
// the factor at the exponent given. Points count equally: weights from noisy errors would bias both.
func FitPowerLaw(xs []float64, ys []Estimate, exponent float64) PowerLaw {
	count := float64(len(xs))
	var centre float64
	for _, x := range xs {
		centre += math.Log(x) / count
	}
	var spread, slope, slopeVariance, level, levelVariance float64
	for i, y := range ys {
		dx, logY, se := math.Log(xs[i])-centre, math.Log(y.Value), y.SE/y.Value
		spread += dx * dx
		slope, slopeVariance = slope+dx*logY, slopeVariance+dx*dx*se*se
		level, levelVariance = level+logY, levelVariance+se*se
	}
	fit := PowerLaw{Exact(slope / spread), Exact(math.Exp(level/count - exponent*centre))}
	fit.Exponent.SE, fit.Factor.SE = math.Sqrt(slopeVariance)/spread, fit.Factor.Value*math.Sqrt(levelVariance)/count
	return fit
}
