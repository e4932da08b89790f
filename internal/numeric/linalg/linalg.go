// Package linalg factors and solves on top of packages matrix and strip. The blocks
// do not depend on the kernel, so neither do the bits.
package linalg

import (
	"errors"
	"fmt"
	"math"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/strip"
)

const (
	leaf = 256 // the largest triangle that is handled without products
	// The rows of a symmetric product that are computed together. A low panel wastes less
	// beyond the diagonal, and a high one reads the other factor less often.
	lowPanel, highPanel = 24, 48
)

// ErrNotPositive reports a matrix that is not positive definite to working precision.
var ErrNotPositive = errors.New("the matrix is not positive definite")

// A Workspace holds a Multiplier and scratch. It is not for concurrent use.
// Its methods panic if the shapes disagree.
type Workspace struct {
	*matrix.Multiplier
	*strip.Kernels
	strips        strip.Matrix
	column        strip.Column
	upper, copied matrix.Dense // upper is the transpose of a leaf, whose rows are thus contiguous
}

// New returns a Workspace that uses the given kernels.
func New(set isa.Set) *Workspace {
	return &Workspace{Multiplier: matrix.NewMultiplier(set), Kernels: strip.For(set)}
}

// Gram sets c = a·aᵀ, in about half the time of a general product.
// For xᵀx, pass x.T().
func (w *Workspace) Gram(c matrix.Dense, a matrix.Operand) {
	n := order(c)
	c.Clear()
	w.AddGram(c, 1, a)
	const side = 8 // of the squares on the diagonal, which cannot be copied as a whole
	for top := 0; top < n; top += side {
		end := min(top+side, n)
		w.Copy(c.Block(0, top, top, end-top), c.Block(top, 0, end-top, top).T())
		for j := top; j < end; j++ {
			for i, v := range c.Col(j)[j:end] {
				c.Set(j, j+i, v)
			}
		}
	}
}

// AddGram adds alpha·a·aᵀ to the lower triangle of c, and spoils the upper.
func (w *Workspace) AddGram(c matrix.Dense, alpha float64, a matrix.Operand) {
	if height, _ := a.Dims(); height != order(c) {
		panic(fmt.Sprintf("linalg: %d rows do not give a %d×%d Gram matrix", height, c.Rows, c.Cols))
	}
	panel := lowPanel
	if c.Rows > leaf {
		panel = highPanel
	}
	for top := 0; top < c.Rows; top += panel {
		count := min(panel, c.Rows-top)
		above := a.Rows(0, top+count)
		above.Op = !above.Op
		w.AddMul(c.Block(top, 0, count, top+count), alpha, a.Rows(top, count), above)
	}
}

// Cholesky replaces a by the lower triangular L with L·Lᵀ = a, zeros included.
// Only the lower triangle of a matters. After an error, a is unspecified.
func (w *Workspace) Cholesky(a matrix.Dense) error {
	err := w.factor(a)
	clearUpper(a)
	return err
}

func (w *Workspace) factor(a matrix.Dense) error {
	if order(a) <= leaf {
		return w.factorLeaf(a)
	}
	first, below, second := split(a)
	if err := w.factor(first); err != nil {
		return err
	}
	w.SolveRight(first, below)
	w.AddGram(second, -1, below.N())
	return w.factor(second)
}

// factorLeaf finishes one strip of L after another. Each pivot comes from the row that it ends.
func (w *Workspace) factorLeaf(a matrix.Dense) error {
	w.strips.Load(w.Multiplier, a.N())
	w.upper.Resize(a.Rows, a.Rows)
	for i, s := range w.strips.Strips {
		top := i * strip.Height
		w.substitute(s, 0, top)
		for j := top; j < min(top+strip.Height, a.Rows); j++ {
			row := w.upper.Col(j)
			s.Row(row[:j], j-top)
			w.Product(&w.column, s, row[:j])
			pivot := s.Col(j)[j-top] - w.column[j-top]
			if !IsPositive(pivot) {
				return ErrNotPositive
			}
			row[j] = math.Sqrt(pivot)
			subtractAndDivide(s.Col(j), &w.column, row[j])
		}
	}
	w.Copy(a, w.upper.T())
	return nil
}

// IsPositive reports whether v can be a pivot: above zero, and finite.
func IsPositive(v float64) bool { return v > 0 && !math.IsInf(v, 1) }

// split cuts a triangle larger than a leaf into two, and the block between them.
func split(a matrix.Dense) (first, below, second matrix.Dense) {
	h := strip.Padded(a.Rows / 2)
	rest := a.Rows - h
	return a.Block(0, 0, h, h), a.Block(h, 0, rest, h), a.Block(h, h, rest, rest)
}

func order(a matrix.Dense) int {
	if a.Rows != a.Cols {
		panic(fmt.Sprintf("linalg: a %d×%d matrix is not square", a.Rows, a.Cols))
	}
	return a.Rows
}

func clearUpper(a matrix.Dense) {
	for j := range a.Cols {
		clear(a.Col(j)[:j])
	}
}
