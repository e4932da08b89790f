package rare

import "math"

// SummedSquares is the most degrees of freedom of a χ² that is drawn as a sum of squares.
const SummedSquares = 16

// Bartlett writes the i-th of a list of standard normal m-vectors in the list's Gram-Schmidt basis, so
// that its cost does not grow with m. It reads at most min(m, i + SummedSquares) normal draws.
func Bartlett(dst []float64, m, i int, normals []float64) {
	clear(dst)
	copy(dst, normals[:min(i, m)])
	if i >= len(dst) {
		return
	}
	if freedom := m - i; freedom <= SummedSquares {
		for _, z := range normals[i:][:freedom] {
			dst[i] += z * z
		}
	} else {
		v := 2 / (9 * float64(freedom)) // Wilson and Hilferty's cube
		root := max(0, 1-v+normals[i]*math.Sqrt(v))
		dst[i] = float64(freedom) * root * root * root
	}
	dst[i] = math.Sqrt(dst[i])
}
