package matrix

import "fmt"

// An Op says how a product reads a matrix.
type Op bool

// The ways to read a matrix.
const (
	Plain      Op = false
	Transposed Op = true
)

// An Operand is a factor of a product: a matrix or its transpose.
type Operand struct {
	Dense Dense
	Op    Op
}

// N returns d as a factor.
func (d Dense) N() Operand { return Operand{d, Plain} }

// T returns the transpose of d as a factor, sharing d's storage.
func (d Dense) T() Operand { return Operand{d, Transposed} }

// Dims returns the rows and columns of o as it is read.
func (o Operand) Dims() (rows, cols int) {
	if o.Op == Transposed {
		return o.Dense.Cols, o.Dense.Rows
	}
	return o.Dense.Rows, o.Dense.Cols
}

// Rows returns count rows of o, from top on.
func (o Operand) Rows(top, count int) Operand {
	if o.Op == Transposed {
		return o.Dense.Block(0, top, o.Dense.Rows, count).T()
	}
	return o.Dense.Block(top, 0, count, o.Dense.Cols).N()
}

// A view is a matrix whose entry (i, j) is data[i*down+j*across].
// One of the two steps is 1.
type view struct {
	data         []float64
	rows, cols   int
	down, across int
}

// view panics unless o's storage covers its shape: the kernels check no bounds.
func (o Operand) view() view {
	d := o.Dense
	if d.Rows < 0 || d.Cols < 0 ||
		d.Rows > 0 && d.Cols > 0 && (d.Stride < d.Rows || len(d.Data) < (d.Cols-1)*d.Stride+d.Rows) {
		panic(fmt.Sprintf("matrix: %d values at stride %d do not hold a %d×%d matrix", len(d.Data), d.Stride, d.Rows, d.Cols))
	}
	if o.Op == Transposed {
		return view{d.Data, d.Cols, d.Rows, d.Stride, 1}
	}
	return view{d.Data, d.Rows, d.Cols, 1, d.Stride}
}

// from returns the storage from entry (i, j) on.
func (v *view) from(i, j int) []float64 { return v.data[i*v.down+j*v.across:] }
