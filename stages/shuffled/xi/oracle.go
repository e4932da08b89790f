package xi

import (
	"context"
	"math"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
)

// Oracle draws independent copies of (10), for a diagonal B with the spectrum's values as they stand.
type Oracle struct {
	Seed     uint64
	M        int
	Spectrum model.Spectrum
	Sigma    float64
	Thetas   []float64
	Draws    int
}

// OracleMoments are sample means with their standard errors.
type OracleMoments struct {
	Mean, Variance estimate.Estimate
	Generating     []estimate.Estimate // E exp(−θΞ) at each θ
}

// Run draws.
func (o Oracle) Run(ctx context.Context) (OracleMoments, error) {
	generator, key := random.Default(), random.NewKey(o.Seed).Named("oracle xi")
	xi, x, y, w := make([]float64, o.Draws), make([]float64, o.Draws), make([]float64, o.Draws), make([]float64, o.Draws)
	for l := range o.M {
		generator.Normal(key.Named("x").At(l), x)
		generator.Normal(key.Named("y").At(l), y)
		generator.Normal(key.Named("w").At(l), w)
		lambda := o.Spectrum.At(l)
		for t := range xi {
			xi[t] += float64((float64(lambda*x[t]) + float64(o.Sigma*w[t])) * lambda * (x[t] - y[t]))
		}
	}
	expect := func(f func(xi float64) float64) estimate.Estimate {
		for t := range xi {
			x[t] = f(xi[t])
		}
		return estimate.Mean(x).WithoutStd()
	}
	m := OracleMoments{Mean: estimate.Mean(xi).WithoutStd()}
	m.Variance = expect(func(xi float64) float64 { return (xi - m.Mean.Value) * (xi - m.Mean.Value) })
	for _, theta := range o.Thetas {
		// The last bit of math.Exp depends on the platform, but nothing is decided by it.
		m.Generating = append(m.Generating, expect(func(xi float64) float64 { return math.Exp(-theta * xi) }))
	}
	return m, ctx.Err()
}

// Seconds estimates the time on one core.
func (o Oracle) Seconds() float64 { return 1e-8 * float64(o.Draws) * float64(o.M+len(o.Thetas)) }

// Units returns the number of draws.
func (o Oracle) Units() int { return o.Draws }
