package preserving

import "phaselab/pipeline/random"

// Size is the order of every matrix here.
const Size = 3

type (
	vector [Size]float64
	square [Size]vector
)

var identity = square{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}

func (v vector) dot(w vector) float64 {
	return float64(v[0]*w[0]) + float64(v[1]*w[1]) + float64(v[2]*w[2])
}

func (a square) det() float64 {
	minor := func(i, j int) float64 { return float64(a[1][i]*a[2][j]) - float64(a[1][j]*a[2][i]) }
	return a[0].dot(vector{minor(1, 2), minor(2, 0), minor(0, 1)})
}

// plus returns a + factor·b.
func (a square) plus(factor float64, b square) square {
	for i, row := range b {
		for j, v := range row {
			a[i][j] += float64(factor * v)
		}
	}
	return a
}

// timesTransposed returns abᵀ.
func (a square) timesTransposed(b square) (c square) {
	for i := range a {
		for j := range b {
			c[i][j] = a[i].dot(b[j])
		}
	}
	return c
}

func (a square) transposed() square { return identity.timesTransposed(a) }

func outer(u, v vector) (a square) {
	for i := range u {
		for j := range v {
			a[i][j] = u[i] * v[j]
		}
	}
	return a
}

// noisy adds N(0, 1) to each entry.
func (a square) noisy(s *random.Stream) square {
	for i := range a {
		for j := range a[i] {
			a[i][j] += s.Normal()
		}
	}
	return a
}
