package cycles

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"phaselab/internal/numeric/isa"
	"phaselab/pipeline/random"
)

// A flat is a setting with B = I, in units of σ.
type flat struct {
	m   int
	snr float64
}

// summedSquares is the most degrees of freedom of a χ² that is drawn as a sum of squares.
const summedSquares = 16

// survival returns wₖ, the chance that a bad k-cycle is locally optimal. The draws
// are a rule of integration: the same ones serve every setting and seed.
func (f flat) survival(n, k int) float64 {
	draws := max(200, 8000/(k*k))
	generator, key := random.New(isa.Default()), random.NewKey(0).Named("cycles").At(k)
	c := newBadCycle(f, k)
	normals := make([]float64, 2*k*(2*k+summedSquares))
	fresh := make([]float64, 2*drawnRows*(2*k+1+min(f.m, summedSquares)))
	var kept, total float64
	for i := range draws {
		generator.Normal(key.At(i), normals)
		weight := c.draw(normals, (float64(i)+0.5)/float64(draws))
		total += weight
		switch {
		case !c.bestOfItsRows():
		case n == k:
			kept += weight
		case n <= drawnRows:
			generator.Normal(key.Named("fresh").At(i), fresh)
			kept += weight * c.unbeatenByDrawn(n-k, fresh)
		default:
			kept += weight * c.unbeatenBy(n-k)
		}
	}
	return kept / total
}

// A badCycle is k rows such that matching each yᵢ to sᵢ₊₁ beats the truth. The vectors
// are written in a basis of their own span, so a draw's cost does not grow with m.
type badCycle struct {
	flat
	k       int
	mix     []float64 // the circulant square root of the tilted covariance of the sᵢ
	z, s, y [][]float64
	paths   [][]float64
	fresh   [][]float64 // one row's s and y
	limits  []float64   // the cost of the detour through each row
}

func grid(rows, columns int) [][]float64 {
	g := make([][]float64, rows)
	for i := range g {
		g[i] = make([]float64, columns)
	}
	return g
}

func newBadCycle(f flat, k int) *badCycle {
	span := min(f.m, 2*k+2) // with room for a fresh row
	c := &badCycle{flat: f, k: k, mix: make([]float64, k), z: grid(k, span), s: grid(k, span), y: grid(k, span), paths: grid(k, k), fresh: grid(2, span), limits: make([]float64, k)}
	for j := range k {
		angle := math.Pi * float64(j) / float64(k)
		spread := math.Sqrt(f.snr / (1 + f.snr*math.Sin(angle)*math.Sin(angle)))
		for lag := range c.mix {
			c.mix[lag] += spread * math.Cos(2*angle*float64(lag)) / float64(k)
		}
	}
	return c
}

// bartlett writes the i-th of a list of standard normal m-vectors in the list's Gram-Schmidt basis.
func (c *badCycle) bartlett(dst []float64, i int, normals []float64) {
	clear(dst)
	copy(dst, normals[:i])
	if i >= len(dst) {
		return
	}
	if freedom := c.m - i; freedom <= summedSquares {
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

// draw takes the sᵢ from their law tilted by exp(−A/4), and the noise given that the cycle is bad,
// with its harmful part at the given quantile. It returns the importance weight.
func (c *badCycle) draw(normals []float64, quantile float64) float64 {
	k, each := c.k, len(normals)/(2*c.k)
	noise := c.y
	for i := range k {
		c.bartlett(c.z[i], i, normals[i*each:])
		c.bartlett(noise[i], k+i, normals[(k+i)*each:])
	}
	for i, s := range c.s {
		clear(s)
		for j, z := range c.z {
			mix := c.mix[(i+k-j)%k]
			for d, v := range z[:min(j+1, len(z))] {
				s[d] += mix * v
			}
		}
	}
	var squares, harm float64 // 2A and Σb
	for i, s := range c.s {
		for d, next := range c.s[(i+1)%k] {
			squares += (s[d] - next) * (s[d] - next)
			harm += noise[i][d] * (s[d] - next)
		}
	}
	length := math.Sqrt(squares)
	bad := normalBelow(-length / 2)
	shift := (length*mathext.NormalQuantile(quantile*bad) - harm) / squares
	for i, s := range c.s {
		for d, next := range c.s[(i+1)%k] {
			c.y[i][d] = s[d] + noise[i][d] + shift*(s[d]-next)
		}
	}
	return bad * math.Exp(squares/8)
}

func normalBelow(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// bestOfItsRows looks for a better assignment of the cycle's rows, by Floyd and Warshall's method.
func (c *badCycle) bestOfItsRows() bool {
	for i, row := range c.paths {
		for j := range row {
			var distance float64
			for d, s := range c.s[(j+1)%c.k] {
				distance += (c.y[i][d] - s) * (c.y[i][d] - s)
			}
			row[j] = distance
		}
		own := row[i]
		for j := range row {
			row[j] -= own
		}
	}
	for via, onward := range c.paths {
		for i, row := range c.paths {
			for j, rest := range onward {
				if path := row[via] + rest; path < row[j] {
					row[j] = path
				}
			}
			if row[i] < 0 {
				return false
			}
		}
	}
	return true
}
