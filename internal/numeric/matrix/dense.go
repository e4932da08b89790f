// Package matrix multiplies dense float64 matrices near the processor's peak,
// with the same bits on every kernel and platform.
package matrix

import "slices"

// Dense is a column-major matrix: entry (i, j) is Data[i+j*Stride].
// Columns are contiguous because each is drawn from its own random stream.
type Dense struct {
	Rows, Cols, Stride int
	Data               []float64
}

// New returns a zero matrix.
func New(rows, cols int) Dense {
	var d Dense
	d.Resize(rows, cols)
	return d
}

// Resize gives d a new shape, reusing its storage. The entries are then unspecified.
func (d *Dense) Resize(rows, cols int) {
	size := rows * cols
	*d = Dense{Rows: rows, Cols: cols, Stride: rows, Data: slices.Grow(d.Data[:0], size)[:size]}
}

// At returns entry (i, j).
func (d Dense) At(i, j int) float64 { return d.Data[i+j*d.Stride] }

// Set stores entry (i, j).
func (d Dense) Set(i, j int, v float64) { d.Data[i+j*d.Stride] = v }

// Col returns column j, sharing d's storage.
func (d Dense) Col(j int) []float64 { return d.Data[j*d.Stride:][:d.Rows] }

// Clear sets every entry to zero.
func (d Dense) Clear() {
	for j := range d.Cols {
		clear(d.Col(j))
	}
}

// Block returns the rows×cols block whose corner is (i, j), sharing d's storage.
func (d Dense) Block(i, j, rows, cols int) Dense {
	if rows == 0 || cols == 0 {
		return Dense{Rows: rows, Cols: cols}
	}
	return Dense{Rows: rows, Cols: cols, Stride: d.Stride, Data: d.Data[i+j*d.Stride:][:(cols-1)*d.Stride+rows]}
}
