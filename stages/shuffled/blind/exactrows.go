package blind

import (
	"phaselab/internal/numeric/matrix"
	"phaselab/stages/shuffled/model"
)

// exactBatch is the most rows to ask for at a time, which bounds the memory.
const exactBatch = 24

// exactRows forms a few rows of U in float64, as (yᵢYᵀ)X. That takes two passes over the data, and no product of full size.
type exactRows struct {
	picked            []int
	xs, ys, back      matrix.Dense // the rows of V, of Y and of YBᵀ
	unshuffled, gains matrix.Dense // those of YBᵀXᵀ and of YYᵀ
	us                matrix.Dense
}

// of returns the rows, until the next call.
func (e *exactRows) of(m *matrix.Multiplier, d model.LazyDraw, rows []int) matrix.Dense {
	e.gains.Resize(len(rows), d.X.Rows)
	if d.Noiseless {
		e.gainsWithoutY(m, d, rows)
	} else {
		y := d.Y()
		e.ys.Resize(len(rows), y.Cols)
		model.Shuffle(e.ys, y, rows)
		m.Mul(e.gains, e.ys.N(), y.T())
	}
	m.SetProduct(&e.us, e.gains.N(), d.X.N())
	return e.us
}

// gainsWithoutY uses that YYᵀ = ΠX·BBᵀ·XᵀΠᵀ.
func (e *exactRows) gainsWithoutY(m *matrix.Multiplier, d model.LazyDraw, rows []int) {
	e.picked = e.picked[:0]
	for _, i := range rows {
		e.picked = append(e.picked, d.Perm[i])
	}
	e.xs.Resize(len(rows), d.X.Cols)
	model.Shuffle(e.xs, d.X, e.picked)
	e.back.Resize(len(rows), d.X.Cols)
	if diagonal, full := d.B.Parts(); diagonal != nil {
		d.B.Apply(m, e.xs, e.xs) // a diagonal works in place
		d.B.Apply(m, e.back, e.xs)
	} else {
		e.ys.Resize(len(rows), full.Cols)
		d.B.Apply(m, e.ys, e.xs)
		m.Mul(e.back, e.ys.N(), full.T())
	}
	m.SetProduct(&e.unshuffled, e.back.N(), d.X.T())
	for i, j := range d.Perm {
		copy(e.gains.Col(i), e.unshuffled.Col(j))
	}
}
