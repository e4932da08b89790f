package projection

import (
	"math"
	"slices"

	"phaselab/internal/numeric/elementary"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/strip"
)

// An integral averages each column's residual, its entry on the diagonal of I − X⁺X, over that column.
// If A is XXᵀ without it, the mean is
//
//	∫₀^∞ e^(−s) det(I + 2sτA⁻¹)^(−1/2) ds.
//
// All columns share nodes in c = 2sτ. With M = XXᵀ and r(c) = 1 − xᵀ(M + cI)⁻¹x, the residual of column x is r(0), and
//
//	det(I + cA⁻¹) = det(I + cM⁻¹) · r(c)/r(0).
type integral struct {
	lambda  float64
	nodes   []float64    // rising from 0, which has no weight
	weights strip.Matrix // a row for each column of X, a column for each node
	offsets []float64
	probe   int // the node at which the determinant's slope is taken

	// The results for each column. The trace is close to tr A⁻¹, and depends on A alone. The traces are padded to whole strips.
	residuals, means, traces []float64

	shifted shiftedGram
	columns strip.Matrix // Xᵀ
	forms   strip.Strip  // 1 − r, with a column for each node
	sums    strip.Column
}

// The nodes are c = exp(u − e^(−u)) at even steps of u, in which the trapezoid rule converges
// geometrically and few are spent near 0. These leave a relative error of about 10⁻⁶ in a mean,
// and under 10⁻⁴ in its distance from 1.
const (
	nodeStep  = 0.6
	firstStep = -2   // the first u, in steps
	nodeUnit  = 0.05 // the unit of c, times the smallest scale
	lastNode  = 40   // times the largest eigenvalue
	probeNode = 1e-4 // times λ
	// A trial stops at the first node past λ at which the integrand, for any column, is below this share of the mean.
	negligible = 1e-7
)

func newIntegral(work *linalg.Workspace, tau []float64, lambda float64) *integral {
	d, padded := len(tau), strip.Padded(len(tau))
	q := &integral{
		lambda: lambda, nodes: []float64{0}, offsets: make([]float64, d),
		residuals: make([]float64, d), means: make([]float64, d), traces: make([]float64, padded),
	}
	widths, unit := []float64{0}, nodeUnit*min(lambda, slices.Min(tau))
	for step, last := float64(firstStep), lastNode*slices.Max(tau); q.nodes[len(q.nodes)-1] < last; step++ {
		u := float64(step * nodeStep)
		c := unit * elementary.Exp(u-elementary.Exp(-u))
		q.nodes, widths = append(q.nodes, c), append(widths, nodeStep*c*(1+elementary.Exp(-u)))
	}
	q.probe, _ = slices.BinarySearch(q.nodes, probeNode*lambda)

	// The offsets make the rule exact where the determinant is e^(c/λ), as it nearly is.
	// A mean near 1 thus keeps the digits of its distance from 1, which the dual needs.
	weights := matrix.New(d, len(q.nodes))
	for j, t := range tau {
		q.offsets[j] = lambda / (t + lambda)
	}
	for k, c := range q.nodes {
		exact := elementary.Exp(-c / (2 * lambda))
		for j, t := range tau {
			weight := widths[k] / (2 * t) * elementary.Exp(-c/(2*t))
			weights.Set(j, k, weight)
			q.offsets[j] -= float64(weight * exact)
		}
	}
	q.weights.Load(work.Multiplier, weights.N())
	q.forms = make(strip.Strip, strip.Height*len(q.nodes))
	return q
}

// average sets the results for the columns of x.
func (q *integral) average(work *linalg.Workspace, x matrix.Dense) error {
	if err := q.shifted.factor(work, x, q.nodes); err != nil {
		return err
	}
	dets := q.shifted.dets[:q.liveNodes()]
	q.columns.Load(work.Multiplier, x.T())
	for i, s := range q.columns.Strips {
		work.Rotate(s, &q.shifted.tridiagonal)
		for k := range dets {
			q.shifted.forms(work, q.forms.Col(k), s, k)
		}
		// But for rounding, r(0) is positive and no r(c) is less.
		top, leverages, probed := i*strip.Height, q.forms.Col(0), q.forms.Col(q.probe)
		for j, h := range leverages {
			leverages[j] = min(h, 1-0x1p-53)
		}
		work.OverRoots(&q.sums, leverages, q.forms.From(1), q.weights.Strips[i].From(1), dets[1:], 1)
		for j := range min(strip.Height, x.Cols-top) {
			r := 1 - leverages[j]
			q.residuals[top+j], q.means[top+j] = r, q.offsets[top+j]+float64(math.Sqrt(r)*q.sums[j])
			q.traces[top+j] = (dets[q.probe]*max(1-probed[j], r)/r - 1) / q.nodes[q.probe]
		}
	}
	return nil
}

// liveNodes counts the nodes that matter. The logarithm of the determinant is convex in log c, so the integrand does not rise again.
func (q *integral) liveNodes() int {
	for k, c := range q.nodes {
		if bound := c / (negligible * q.lambda); c > q.lambda && q.shifted.dets[k] > bound*bound {
			return k
		}
	}
	return len(q.nodes)
}
