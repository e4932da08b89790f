// Package vector has gonum's floats.Dot, AddScaled and Scale with the same bits on every
// platform: sums run in order, and no product is fused.
package vector

// Dot returns the inner product of a and b.
func Dot(a, b []float64) float64 {
	var sum float64
	for i, v := range a {
		sum += float64(v * b[i])
	}
	return sum
}

// SquaredNorm returns the inner product of x with itself.
func SquaredNorm(x []float64) float64 { return Dot(x, x) }

// AddScaled adds factor·src to dst.
func AddScaled(dst []float64, factor float64, src []float64) {
	for i, v := range src {
		dst[i] += float64(factor * v)
	}
}

// Mean returns the mean of one or more vectors.
func Mean(vectors [][]float64) []float64 {
	mean := make([]float64, len(vectors[0]))
	for _, v := range vectors {
		AddScaled(mean, 1/float64(len(vectors)), v)
	}
	return mean
}

// Scale multiplies dst by factor.
func Scale(dst []float64, factor float64) {
	for i := range dst {
		dst[i] *= factor
	}
}
