package assign

import (
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

// Dense is a stored cost matrix. Solve reads it in place.
type Dense struct {
	rows, cols int
	data       []float64
}

// NewDense wraps data, which holds the costs row after row.
func NewDense(rows, cols int, data []float64) Dense {
	if rows < 0 || cols < 0 || len(data) != rows*cols {
		panic("assign: data does not match the dimensions")
	}
	return Dense{rows, cols, data}
}

// Dims implements Costs.
func (d Dense) Dims() (rows, cols int) { return d.rows, d.cols }

// Rows implements Costs.
func (d Dense) Rows(first, count int, dst []float64) {
	copy(dst, d.data[first*d.cols:][:count*d.cols])
}

// T implements Costs.
func (d Dense) T() Costs { return transposed{d} }

// transposed reads the columns of a stored matrix as rows.
type transposed struct{ stored Dense }

func (t transposed) Dims() (rows, cols int) { return t.stored.cols, t.stored.rows }

func (t transposed) T() Costs { return t.stored }

func (t transposed) Rows(first, count int, dst []float64) {
	d := t.stored
	for i := range d.rows {
		for j, cost := range d.data[i*d.cols+first:][:count] {
			dst[j*d.rows+i] = cost
		}
	}
}

// Product is the matrix cost(i, j) = rowTerm[i] + colTerm[j] - uᵢ·vⱼ, computed
// on demand. It is not safe for concurrent use.
type Product struct {
	u, v             matrix.Dense
	rowTerm, colTerm []float64
	multiplier       *matrix.Multiplier
	kernels          kernels
}

// NewProduct takes uᵢ and vⱼ from the rows of u and v. A nil term is zero.
// It keeps its arguments without copying them.
func NewProduct(set isa.Set, u, v matrix.Dense, rowTerm, colTerm []float64) *Product {
	if rowTerm == nil {
		rowTerm = make([]float64, u.Rows)
	}
	if colTerm == nil {
		colTerm = make([]float64, v.Rows)
	}
	if u.Cols != v.Cols || len(rowTerm) != u.Rows || len(colTerm) != v.Rows {
		panic("assign: the factors and terms differ in shape")
	}
	return &Product{u, v, rowTerm, colTerm, matrix.NewMultiplier(set), kernelsFor[set]}
}

// Dims implements Costs.
func (p *Product) Dims() (rows, cols int) { return p.u.Rows, p.v.Rows }

// Rows implements Costs.
func (p *Product) Rows(first, count int, dst []float64) {
	// Rows laid end to end are the columns of the transposed product.
	tile := matrix.Dense{Rows: p.v.Rows, Cols: count, Stride: p.v.Rows, Data: dst[:count*p.v.Rows]}
	p.multiplier.Mul(tile, p.v.N(), p.u.Block(first, 0, count, p.u.Cols).T())
	for i := range count {
		p.kernels.subtractFromTerms(tile.Col(i), p.colTerm, p.rowTerm[first+i])
	}
}

// pick returns the matrix of the listed rows.
func (p *Product) pick(rows []int32) *Product {
	picked := *p
	picked.u, picked.rowTerm = matrix.New(len(rows), p.u.Cols), make([]float64, len(rows))
	for to, from := range rows {
		picked.rowTerm[to] = p.rowTerm[from]
		for k := range p.u.Cols {
			picked.u.Set(to, k, p.u.At(int(from), k))
		}
	}
	return &picked
}

// T implements Costs.
func (p *Product) T() Costs { return &Product{p.v, p.u, p.colTerm, p.rowTerm, p.multiplier, p.kernels} }
