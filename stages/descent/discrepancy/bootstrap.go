package discrepancy

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/strip"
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
	var reduced linalg.Tridiagonal
	work, full := linalg.New(isa.Default()), matrix.New(d, d)
	return func(triangle []float64) float64 {
		for j := range d {
			for i, v := range triangle[:d-j] {
				full.Set(j, j+i, v)
				full.Set(j+i, j, v)
			}
			triangle = triangle[d-j:]
		}
		work.Tridiagonalize(&reduced, full)
		if !(gonum.Implementation{}).Dsterf(d, reduced.Diagonal, reduced.Beside) {
			return math.NaN()
		}
		return diagonalNorm(reduced.Diagonal)
	}
}

// A bootstrap resamples equal batches.
type bootstrap struct {
	key     random.Key
	norm    norm
	count   int
	mean    []float64
	batches strip.Matrix // a column for each
}

func newBootstrap(key random.Key, batches matrix.Dense, norm norm) *bootstrap {
	b := &bootstrap{key: key, norm: norm, count: batches.Cols, mean: make([]float64, batches.Rows)}
	for j := range b.count {
		vector.AddScaled(b.mean, 1/float64(b.count), batches.Col(j))
	}
	b.batches.Load(matrix.NewMultiplier(isa.Default()), batches.N())
	return b
}

// norms returns the norm of each resampled mean, less the given multiple of the mean. The resamples are the same in every call.
func (b *bootstrap) norms(less float64) []float64 {
	rng, kernels := b.key.Rand(), strip.For(isa.Default())
	norms, weights, resampled := make([]float64, resamples), make([]float64, b.count), make([]float64, strip.Padded(len(b.mean)))
	for r := range norms {
		for j := range weights {
			weights[j] = -less
		}
		for range weights {
			weights[rng.IntN(b.count)]++
		}
		vector.Scale(weights, 1/float64(b.count))
		for i, s := range b.batches.Strips {
			kernels.Product(strip.Part(resampled, i), s, weights)
		}
		norms[r] = b.norm(resampled[:len(b.mean)])
	}
	return norms
}

// A bootstrap of few batches is too narrow: it divides by their count, and takes their spread as known.
func (b *bootstrap) unbiased() float64 { return math.Sqrt(float64(b.count) / float64(b.count-1)) }

func (b *bootstrap) student() float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(b.count - 1)}.Quantile((1+level)/2) / distuv.UnitNormal.Quantile((1+level)/2)
}

// band returns the norm of the mean, and as its half-width the 95% quantile of the norm of the resampled mean
// minus the mean. That bounds the error of the whole matrix, and so allows for the way that noise raises a norm.
func (b *bootstrap) band() (value, half float64, err error) {
	value, deviations := b.norm(b.mean), b.norms(1)
	slices.Sort(deviations)
	if math.IsNaN(value + deviations[0]) { // Sorting puts NaN first.
		err = errors.New("the norm of the trials' mean is not a number")
	}
	return value, b.unbiased() * b.student() * deviations[level*(resamples+1)-1], err
}

// standardError is that of the norm of the mean.
func (b *bootstrap) standardError() float64 { return b.unbiased() * estimate.Mean(b.norms(0)).Std }
