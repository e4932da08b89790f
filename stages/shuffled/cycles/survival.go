package cycles

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/rare"
)

// A flat is a setting with B = I, in units of σ.
type flat struct {
	m   int
	snr float64
}

// A survivor is a drawn bad cycle that comes first among its own rows.
type survivor struct {
	weight float64 // its share of all the draws
	threat threat
}

// survivors draws bad k-cycles. The draws are a rule of integration: the same ones serve every setting and seed.
func (f flat) survivors(n, k int) []survivor {
	// With few columns the threshold is more sensitive to the count, and draws are cheap.
	draws := max(200, 8000*max(1, 8/f.m)/(k*k))
	generator, key := random.Default(), random.NewKey(0).Named("cycles").At(k)
	c := newBadCycle(f, k)
	normals := make([]float64, 2*k*min(f.m, 2*k+rare.SummedSquares))
	fresh := make([]float64, 2*f.drawnRows(n)*min(f.m, 2*k+1+rare.SummedSquares))
	var kept []survivor
	var total float64
	for i := range draws {
		generator.Normal(key.At(i), normals)
		weight := c.draw(normals, (float64(i)+0.5)/float64(draws))
		total += weight
		switch {
		case !c.comesFirst():
		case len(fresh) > 0:
			generator.Normal(key.Named("fresh").At(i), fresh)
			kept = append(kept, survivor{weight, c.drawnThreat(f.drawnRows(n), fresh)})
		default:
			kept = append(kept, survivor{weight, c.saddlepointThreat()})
		}
	}
	for i := range kept {
		kept[i].weight /= total
	}
	return kept
}

// survival returns wₖ, the chance that a bad cycle comes first among its own rows and any one of so many others.
func survival(survivors []survivor, others float64) (chance float64) {
	for _, s := range survivors {
		chance += s.weight * s.threat.sparedBy(others)
	}
	return chance
}

// A badCycle is k rows such that matching each yᵢ to sᵢ₊₁ beats the truth. The vectors
// are written in a basis of their own span, so a draw's cost does not grow with m.
type badCycle struct {
	flat
	k        int
	mix      []float64 // the circulant square root of the tilted covariance of the sᵢ
	z, s, y  [][]float64
	walks    rare.Walks
	openings []opening
	fresh    [][]float64 // one row's s and y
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
	c := &badCycle{flat: f, k: k, mix: make([]float64, k), z: grid(k, span), s: grid(k, span), y: grid(k, span), fresh: grid(2, span)}
	for j := range k {
		angle := math.Pi * float64(j) / float64(k)
		spread := math.Sqrt(f.snr / (1 + f.snr*math.Sin(angle)*math.Sin(angle)))
		for lag := range c.mix {
			c.mix[lag] += spread * math.Cos(2*angle*float64(lag)) / float64(k)
		}
	}
	return c
}

// draw takes the sᵢ from their law tilted by exp(−A/4), and the noise given that the cycle is bad,
// with its harmful part at the given quantile. It returns the importance weight.
func (c *badCycle) draw(normals []float64, quantile float64) float64 {
	k, each := c.k, len(normals)/(2*c.k)
	noise := c.y
	for i := range k {
		rare.Bartlett(c.z[i], c.m, i, normals[i*each:])
		rare.Bartlett(noise[i], c.m, k+i, normals[(k+i)*each:])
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
	bad := rare.NormalBelow(-length / 2)
	shift := (length*mathext.NormalQuantile(quantile*bad) - harm) / squares
	for i, s := range c.s {
		for d, next := range c.s[(i+1)%k] {
			c.y[i][d] = s[d] + noise[i][d] + shift*(s[d]-next)
		}
	}
	return bad * math.Exp(squares/8)
}

// comesFirst reports whether the cycle's rows hold no shorter bad cycle, and no worse one as long.
func (c *badCycle) comesFirst() bool {
	steps := c.walks.Steps(c.k)
	var gain float64
	for i, y := range c.y {
		gains := steps.Col(i)
		for j, s := range c.s {
			gains[j] = (squaredDistance(y, c.s[i]) - squaredDistance(y, s)) / 2
		}
		gains[i] = math.Inf(-1)
		gain += gains[(i+1)%c.k]
	}
	const rounding = 1e-9
	return c.walks.NoneBefore(c.k, gain+rounding)
}

func squaredDistance(a, b []float64) (sum float64) {
	for d := range a {
		sum += (a[d] - b[d]) * (a[d] - b[d])
	}
	return sum
}
