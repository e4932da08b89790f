package iid

import (
	"math"

	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/random"
)

// Rescaled is a Gaussian row times √(1/4) or √(7/4): its covariance is I, but its entries are not independent.
const Rescaled random.Design = "rescaled"

// fillRows draws Z, where X = ZΣ^(1/2). The empty design is Gaussian.
func fillRows(design random.Design, g random.Generator, key random.Key, z matrix.Dense) {
	switch design {
	case "":
		g.Normal(key, z.Data)
	case Rescaled:
		key = key.Named(string(design))
		g.Normal(key, z.Data)
		coins := key.Named("scales").Rand()
		scales := make([]float64, z.Rows)
		for i := range scales {
			scales[i] = math.Sqrt([]float64{0.25, 1.75}[coins.IntN(2)])
		}
		for j := range z.Cols {
			column := z.Col(j)
			for i, scale := range scales {
				column[i] *= scale
			}
		}
	default:
		design.FillEntries(g, key.Named(string(design)), z.Data)
	}
}
