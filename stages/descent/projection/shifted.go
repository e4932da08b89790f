package projection

import (
	"slices"

	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/strip"
)

// A shiftedGram holds M + cI for M = XXᵀ and many shifts c. In the basis where M is
// tridiagonal, each has factors LDLᵀ in which L has one band below its diagonal of ones.
type shiftedGram struct {
	gram        matrix.Dense
	tridiagonal linalg.Tridiagonal
	// These have a column for each shift: the band of −L, after a zero, and the diagonal of D⁻¹.
	carries, inverses matrix.Dense
	dets              []float64 // det(I + cM⁻¹), which may overflow
}

// factor sets g from x. The first shift must be 0, and the others positive.
func (g *shiftedGram) factor(work *linalg.Workspace, x matrix.Dense, shifts []float64) error {
	n := x.Rows
	g.gram.Resize(n, n)
	work.Gram(g.gram, x.N())
	work.Tridiagonalize(&g.tridiagonal, g.gram)
	g.carries.Resize(n, len(shifts))
	g.inverses.Resize(n, len(shifts))
	g.dets = slices.Grow(g.dets[:0], len(shifts))[:len(shifts)]
	carries, inverses, dets := g.carries.Data, g.inverses.Data, g.dets
	for k, c := range shifts {
		pivot := g.tridiagonal.Diagonal[0] + c
		carries[k*n], inverses[k*n] = 0, 1/pivot
		dets[k] = pivot * inverses[0]
	}
	// The shifts are the inner loop, as each row must wait for a division in the last.
	for above, beside := range g.tridiagonal.Beside {
		i := above + 1
		diagonal := g.tridiagonal.Diagonal[i]
		for k, c := range shifts {
			at := k*n + i
			carry := -beside * inverses[at-1]
			pivot := diagonal + c + float64(carry*beside)
			carries[at], inverses[at] = carry, 1/pivot
			dets[k] *= pivot * inverses[i]
		}
	}
	if slices.ContainsFunc(g.inverses.Col(0), func(v float64) bool { return !linalg.IsPositive(v) }) {
		return linalg.ErrNotPositive
	}
	return nil
}

// forms sets dst to xᵀ(M + cI)⁻¹x at shift k, for the rows x of a strip that has been rotated.
func (g *shiftedGram) forms(work *linalg.Workspace, dst *strip.Column, s strip.Strip, k int) {
	work.Recurrence(dst, s, g.carries.Col(k), g.inverses.Col(k))
}
