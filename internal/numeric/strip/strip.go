// Package strip has vector kernels for work that goes one column at a time, where a matrix product would
// spend its time packing. Rows never mix and sums run in order, so every kernel gives the same bits.
package strip

import "phaselab/internal/numeric/matrix"

// Height is the number of rows in a strip.
const Height = 16

// A Column has an entry for each row of a strip.
type Column = [Height]float64

// A Strip holds Height rows of a matrix, column after column.
type Strip []float64

// Col returns column j, sharing s's storage.
func (s Strip) Col(j int) *Column { return (*Column)(s[j*Height:]) }

// From returns the columns from j on, sharing s's storage.
func (s Strip) From(j int) Strip { return s[j*Height:] }

// Dense returns the first rows of s, sharing its storage.
func (s Strip) Dense(rows int) matrix.Dense {
	return matrix.Dense{Rows: rows, Cols: len(s) / Height, Stride: Height, Data: s}
}

// Row copies the start of row i to dst.
func (s Strip) Row(dst []float64, i int) {
	for j := range dst {
		dst[j] = s[j*Height+i]
	}
}

// Padded rounds a number of rows up to whole strips.
func Padded(rows int) int { return (rows + Height - 1) / Height * Height }

// Part returns the entries of a padded vector that lie beside strip i.
func Part(v []float64, i int) *Column { return Strip(v).Col(i) }

// A Matrix is cut into strips. Rows of zeros fill up the last.
type Matrix struct {
	Strips []Strip
	data   []float64
}

// Load sets m = a, reusing m's storage.
func (m *Matrix) Load(copier *matrix.Multiplier, a matrix.Operand) {
	rows, cols := a.Dims()
	m.Strips, m.data = m.Strips[:0], matrix.Aligned(m.data, Padded(rows)*cols)
	for top := 0; top < rows; top += Height {
		s, count := Strip(m.data[top*cols:(top+Height)*cols:(top+Height)*cols]), min(Height, rows-top)
		if count < Height {
			clear(s)
		}
		copier.Copy(s.Dense(count), a.Rows(top, count))
		m.Strips = append(m.Strips, s)
	}
}
