package iid

import (
	"fmt"
	"math"

	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/random"
)

// A Law is that of the rows of Z, where X = ZΣ^(1/2). Each has mean 0 and covariance I.
type Law string

// The laws. All but Rescaled have independent entries.
const (
	Gaussian   Law = ""
	Rademacher Law = "rademacher" // At a small n or d, Z may be singular, which is an error.
	Uniform    Law = "uniform"
	Rescaled   Law = "rescaled" // a Gaussian row times √(1/4) or √(7/4)
)

func (l Law) check() error {
	switch l {
	case Gaussian, Rademacher, Uniform, Rescaled:
		return nil
	}
	return fmt.Errorf("there is no law of rows %q", l)
}

func (l Law) fill(g random.Generator, key random.Key, z matrix.Dense) {
	if l != Gaussian {
		key = key.Named(string(l))
	}
	switch l {
	case Gaussian:
		g.Normal(key, z.Data)
	case Uniform:
		g.Uniform(key, z.Data)
	case Rademacher:
		g.Uniform(key, z.Data)
		for i, v := range z.Data {
			z.Data[i] = math.Copysign(1, v)
		}
	case Rescaled:
		g.Normal(key, z.Data)
		coins := key.Named("scales").Rand()
		for i := range z.Rows {
			scale := math.Sqrt([]float64{0.25, 1.75}[coins.IntN(2)])
			for j := range z.Cols {
				z.Set(i, j, scale*z.At(i, j))
			}
		}
	}
}
