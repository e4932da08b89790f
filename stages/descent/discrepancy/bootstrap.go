package discrepancy

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

const (
	level     = 0.95
	resamples = 199 // so that the quantile is an order statistic
)

// A norm is the operator norm of a gap. It is NaN if it cannot be found.
type norm func(gap []float64) float64

func (p Plan) norm() norm {
	if p.Full() {
		return symmetricNorm(p.Spectrum.D)
	}
	return diagonalNorm
}

func diagonalNorm(diagonal []float64) float64 {
	return max(slices.Max(diagonal), -slices.Min(diagonal))
}

func symmetricNorm(d int) norm {
	var eigen mat.EigenSym
	full := mat.NewSymDense(d, nil)
	return func(triangle []float64) float64 {
		for j := range d {
			for i, v := range triangle[:d-j] {
				full.SetSym(j, j+i, v)
			}
			triangle = triangle[d-j:]
		}
		if !eigen.Factorize(full, false) {
			return math.NaN()
		}
		return diagonalNorm(eigen.RawValues())
	}
}

// bootstrap resamples equal batches. The half-width is the 95% quantile of the norm of the resampled
// mean minus the mean. It bounds the error of the whole matrix, and so allows for the way that noise
// raises a norm.
func bootstrap(key random.Key, batches [][]float64, norm norm) (Result, error) {
	count, rng := float64(len(batches)), key.Rand()
	mean, resampled := vector.Mean(batches), make([]float64, len(batches[0]))
	values, deviations := make([]float64, resamples), make([]float64, resamples)
	for i := range resamples {
		clear(resampled)
		for range batches {
			vector.AddScaled(resampled, 1/count, batches[rng.IntN(len(batches))])
		}
		values[i] = norm(resampled)
		vector.AddScaled(resampled, -1, mean)
		deviations[i] = norm(resampled)
	}
	slices.Sort(deviations)

	// A bootstrap of few batches is too narrow: it divides by their count, and takes their spread as known.
	unbiased := math.Sqrt(count / (count - 1))
	student := distuv.StudentsT{Sigma: 1, Nu: count - 1}.Quantile((1+level)/2) / distuv.UnitNormal.Quantile((1+level)/2)
	r := Result{Value: norm(mean), Half: unbiased * student * deviations[level*(resamples+1)-1], SE: unbiased * estimate.Mean(values).Std}
	if math.IsNaN(r.Value + r.SE + deviations[0]) { // Sorting puts NaN first.
		return r, errors.New("the norm of the trials' mean is not a number")
	}
	return r, nil
}
