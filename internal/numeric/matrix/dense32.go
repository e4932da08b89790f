package matrix

import "math"

// pad32 is a multiple of every kernel's float32 lanes and tile width.
const pad32 = 16

// Dense32 is a column-major matrix of float32, in storage of its own that is padded with zeros for the kernels.
// The zero value is an empty matrix.
type Dense32 struct {
	rows, cols, stride int
	data               []float32
}

// Dims returns the numbers of rows and columns.
func (d *Dense32) Dims() (rows, cols int) { return d.rows, d.cols }

// Col returns column j, sharing d's storage. Its capacity takes in the zeros up to a multiple of 16 entries.
func (d *Dense32) Col(j int) []float32 { return d.data[j*d.stride:][:d.rows:d.stride] }

// Resize gives d a new shape, reusing its storage. If that is the old shape it keeps its entries, and otherwise they are 0.
func (d *Dense32) Resize(rows, cols int) {
	if rows == d.rows && cols == d.cols {
		return
	}
	stride := roundUp(rows, pad32)
	if stride%(8*pad32) == 0 {
		stride += pad32 // or a row would crowd into a few sets of the cache
	}
	*d = Dense32{rows, cols, stride, Aligned(d.data, stride*roundUp(cols, pad32))}
	clear(d.data)
}

// Bytes32 bounds the memory of a Dense32.
func Bytes32(rows, cols int) float64 { return 4 * float64(rows+2*pad32) * float64(cols+pad32) }

// Narrow reshapes c and sets it to a, rounded. It panics unless HasMul32.
func (m *Multiplier) Narrow(c *Dense32, a Operand) {
	from := a.view()
	c.Resize(from.rows, from.cols)
	copyInStrips(m.kernel.single.narrow, c.data, c.stride, from)
}

// Dot32 returns the inner product of two columns of Dense32s of one height.
// It is within Dot32Error(len(a))·‖a‖‖b‖ of the true one, but for underflow. It panics unless HasMul32.
func (m *Multiplier) Dot32(a, b []float32) float64 {
	return float64(m.kernel.single.dot(a[:roundUp(len(a), pad32)], b[:roundUp(len(a), pad32)]))
}

// Dot32Error bounds the error of Dot32, which has at least eight sums and then adds those in pairs.
func Dot32Error(entries int) float64 { return float64(float64(entries/8+8) * Rounding32) }

// Length32 bounds the length of a column of so many entries, given its square by Dot32.
func Length32(square float64, entries int) float64 {
	return float64((1 + Dot32Error(entries)) * math.Sqrt(square))
}
