package linalg

import (
	"fmt"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/strip"
)

// SolveRight replaces b by b·L⁻ᵀ. It reads only the lower triangle of l.
func (w *Workspace) SolveRight(l, b matrix.Dense) {
	if order(l) != b.Cols {
		panic(fmt.Sprintf("linalg: a triangle of order %d cannot solve for %d unknowns", l.Rows, b.Cols))
	}
	if l.Rows <= leaf {
		w.solveLeaf(l, b)
		return
	}
	first, below, second := split(l)
	left, right := b.Block(0, 0, b.Rows, first.Rows), b.Block(0, first.Rows, b.Rows, second.Rows)
	w.SolveRight(first, left)
	w.AddMul(right, -1, left.N(), below.T())
	w.SolveRight(second, right)
}

func (w *Workspace) solveLeaf(l, b matrix.Dense) {
	w.loadUpper(l)
	for top := 0; top < b.Rows; top += strip.Height {
		part := b.Block(top, 0, min(strip.Height, b.Rows-top), b.Cols)
		w.strips.Load(w.Multiplier, part.N())
		w.substitute(w.strips.Strips[0], 0, b.Cols)
		w.Copy(part, w.strips.Strips[0].Dense(part.Rows).N())
	}
}

// Invert replaces the lower triangle l by its inverse, with zeros above the diagonal.
// A leading block of the result is the inverse of that block of l.
func (w *Workspace) Invert(l matrix.Dense) {
	if order(l) <= leaf {
		w.invertLeaf(l)
		return
	}
	first, below, second := split(l)
	w.Invert(first)
	w.Invert(second)
	l.Block(0, first.Rows, first.Rows, second.Rows).Clear()
	w.copied.Resize(below.Rows, below.Cols)
	w.Mul(w.copied, below.N(), first.N())
	below.Clear()
	w.AddMul(below, -1, second.N(), w.copied.N())
}

// invertLeaf solves for the rows of the identity, which gives those of L⁻ᵀ.
func (w *Workspace) invertLeaf(l matrix.Dense) {
	n := l.Rows
	w.loadUpper(l)
	w.copied.Resize(strip.Height, n)
	s := strip.Strip(w.copied.Data)
	for top := 0; top < n; top += strip.Height {
		count := min(strip.Height, n-top)
		clear(s)
		for i := range count {
			s.Col(top + i)[i] = 1
		}
		w.substitute(s, top, n)
		w.Copy(l.Block(0, top, n, count), s.Dense(count).T())
	}
}

func (w *Workspace) loadUpper(l matrix.Dense) {
	w.upper.Resize(l.Rows, l.Rows)
	w.Copy(w.upper, l.T())
}

// substitute replaces the columns of s up to end by those of s·L⁻ᵀ. The columns before first must be zero.
func (w *Workspace) substitute(s strip.Strip, first, end int) {
	for j := first; j < end; j++ {
		row := w.upper.Col(j)
		w.Product(&w.column, s.From(first), row[first:j])
		subtractAndDivide(s.Col(j), &w.column, row[j])
	}
}

func subtractAndDivide(dst, known *strip.Column, pivot float64) {
	inverse := 1 / pivot
	for i := range dst {
		dst[i] = (dst[i] - known[i]) * inverse
	}
}
