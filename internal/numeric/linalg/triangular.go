package linalg

import (
	"fmt"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// Solve replaces b by L⁻¹b. Like the other solvers, it reads only the lower triangle of l.
func (w *Workspace) Solve(l, b matrix.Dense) {
	if fits(l, b.Rows) <= leaf {
		w.Mul(b, w.leafInverse(l).N(), w.copyOf(b).N())
		return
	}
	first, below, second := split(l)
	top, bottom := b.Block(0, 0, first.Rows, b.Cols), b.Block(first.Rows, 0, second.Rows, b.Cols)
	w.Solve(first, top)
	w.AddMul(bottom, -1, below.N(), top.N())
	w.Solve(second, bottom)
}

// SolveTransposed replaces b by L⁻ᵀb. After Solve, that gives (L·Lᵀ)⁻¹b.
func (w *Workspace) SolveTransposed(l, b matrix.Dense) {
	if fits(l, b.Rows) <= leaf {
		w.Mul(b, w.leafInverse(l).T(), w.copyOf(b).N())
		return
	}
	first, below, second := split(l)
	top, bottom := b.Block(0, 0, first.Rows, b.Cols), b.Block(first.Rows, 0, second.Rows, b.Cols)
	w.SolveTransposed(second, bottom)
	w.AddMul(top, -1, below.T(), bottom.N())
	w.SolveTransposed(first, top)
}

// SolveRight replaces b by b·L⁻ᵀ. It is Solve on the transpose of b, and the fastest of the three.
func (w *Workspace) SolveRight(l, b matrix.Dense) {
	if fits(l, b.Cols) <= leaf {
		w.Mul(b, w.copyOf(b).N(), w.leafInverse(l).T())
		return
	}
	first, below, second := split(l)
	left, right := b.Block(0, 0, b.Rows, first.Rows), b.Block(0, first.Rows, b.Rows, second.Rows)
	w.SolveRight(first, left)
	w.AddMul(right, -1, left.N(), below.T())
	w.SolveRight(second, right)
}

// Invert replaces the lower triangle l by its inverse, with zeros above the diagonal.
// A leading block of the result is the inverse of that block of l.
func (w *Workspace) Invert(l matrix.Dense) {
	clearUpper(l)
	w.invert(l)
}

func (w *Workspace) invert(l matrix.Dense) {
	if order(l) <= leaf {
		w.Copy(l, w.leafInverse(l).N())
		return
	}
	first, below, second := split(l)
	w.invert(first)
	w.invert(second)
	w.copied.Resize(below.Rows, below.Cols)
	w.Mul(w.copied, below.N(), first.N())
	below.Clear()
	w.AddMul(below, -1, second.N(), w.copied.N())
}

// leafInverse returns the inverse of a small triangle, in scratch.
func (w *Workspace) leafInverse(l matrix.Dense) matrix.Dense {
	w.inverse.Resize(l.Rows, l.Cols)
	clear(w.inverse.Data)
	for j := range l.Cols {
		x := w.inverse.Col(j)
		x[j] = 1
		for k := j; k < l.Cols; k++ {
			x[k] /= l.At(k, k)
			vector.AddScaled(x[k+1:], -x[k], l.Col(k)[k+1:])
		}
	}
	return w.inverse
}

// copyOf returns a copy of b, in scratch.
func (w *Workspace) copyOf(b matrix.Dense) matrix.Dense {
	w.copied.Resize(b.Rows, b.Cols)
	w.Copy(w.copied, b.N())
	return w.copied
}

// fits returns the order of l, which must be size.
func fits(l matrix.Dense, size int) int {
	if order(l) != size {
		panic(fmt.Sprintf("linalg: a triangle of order %d cannot solve for %d unknowns", l.Rows, size))
	}
	return size
}
