package linalg

import (
	"fmt"
	"math"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/strip"
	"phaselab/internal/numeric/vector"
)

// RowBasis sets the columns of q to an orthonormal basis of the rows of x, by modified Gram-Schmidt.
// It returns ErrNotPositive if nothing is left of a row, so that x·xᵀ is singular.
func (w *Workspace) RowBasis(q, x matrix.Dense) error {
	if q.Rows != x.Cols || q.Cols != x.Rows {
		panic(fmt.Sprintf("linalg: %d×%d does not hold the rows of %d×%d", q.Rows, q.Cols, x.Rows, x.Cols))
	}
	w.strips.Load(w.Multiplier, x.N())
	for i, s := range w.strips.Strips {
		top := i * strip.Height
		for k := range min(top+strip.Height, x.Rows) {
			v := q.Col(k)
			if k < top {
				w.Product(&w.column, s, v)
			} else if err := w.normalizeRow(v, s, k-top); err != nil {
				return err
			}
			w.SubtractOuter(s, &w.column, v)
		}
	}
	return nil
}

// normalizeRow sets v to row i of s at length 1, and w.column to s·v.
func (w *Workspace) normalizeRow(v []float64, s strip.Strip, i int) error {
	s.Row(v, i)
	w.Product(&w.column, s, v)
	squared := w.column[i]
	if !IsPositive(squared) {
		return ErrNotPositive
	}
	scale := 1 / math.Sqrt(squared)
	vector.Scale(v, scale)
	vector.Scale(w.column[:], scale)
	return nil
}
