// Package linalg factors and solves on top of package matrix. Nearly all the work is
// in products, and the blocks do not depend on the kernel, so neither do the bits.
package linalg

import (
	"errors"
	"fmt"
	"math"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

const (
	leaf      = 12 // the largest triangle that is handled without products
	gramPanel = 48 // the rows of a symmetric product that are computed together
)

// ErrNotPositive reports a matrix that is not positive definite to working precision.
var ErrNotPositive = errors.New("the matrix is not positive definite")

// A Workspace holds a Multiplier and scratch. It is not for concurrent use.
// Its methods panic if the shapes disagree.
type Workspace struct {
	*matrix.Multiplier
	inverse, copied matrix.Dense
}

// New returns a Workspace that uses the given kernels.
func New(set isa.Set) *Workspace { return &Workspace{Multiplier: matrix.NewMultiplier(set)} }

// Gram sets c = a·aᵀ, in about half the time of a general product.
// For xᵀx, pass x.T().
func (w *Workspace) Gram(c matrix.Dense, a matrix.Operand) {
	n := order(c)
	c.Clear()
	w.addGram(c, 1, a)
	for j := range n {
		for i, v := range c.Col(j)[j:] {
			c.Set(j, j+i, v)
		}
	}
}

// addGram adds alpha·a·aᵀ to the lower triangle of c, and spoils the upper.
func (w *Workspace) addGram(c matrix.Dense, alpha float64, a matrix.Operand) {
	height := a.Dense.Rows
	if a.Op == matrix.Transposed {
		height = a.Dense.Cols
	}
	if height != c.Rows {
		panic(fmt.Sprintf("linalg: %d rows do not give a %d×%d Gram matrix", height, c.Rows, c.Cols))
	}
	for top := 0; top < c.Rows; top += gramPanel {
		count := min(gramPanel, c.Rows-top)
		above := rows(a, 0, top+count)
		above.Op = !above.Op
		w.AddMul(c.Block(top, 0, count, top+count), alpha, rows(a, top, count), above)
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
		return factorLeaf(a)
	}
	first, below, second := split(a)
	if err := w.factor(first); err != nil {
		return err
	}
	w.SolveRight(first, below)
	w.addGram(second, -1, below.N())
	return w.factor(second)
}

func factorLeaf(a matrix.Dense) error {
	for j := range a.Cols {
		col := a.Col(j)[j:]
		for k := range j {
			vector.AddScaled(col, -a.At(j, k), a.Col(k)[j:])
		}
		if !(col[0] > 0) || math.IsInf(col[0], 1) {
			return ErrNotPositive
		}
		root := math.Sqrt(col[0])
		for i := range col {
			col[i] /= root
		}
	}
	return nil
}

// rows returns count rows of a, from top on.
func rows(a matrix.Operand, top, count int) matrix.Operand {
	if a.Op == matrix.Transposed {
		return a.Dense.Block(0, top, a.Dense.Rows, count).T()
	}
	return a.Dense.Block(top, 0, count, a.Dense.Cols).N()
}

// split cuts a triangle larger than a leaf into two, and the block between them.
func split(a matrix.Dense) (first, below, second matrix.Dense) {
	h := (a.Rows/2 + leaf - 1) / leaf * leaf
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
