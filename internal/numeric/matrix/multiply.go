package matrix

import (
	"fmt"
	"unsafe"

	"phaselab/internal/numeric/isa"
)

// A block of the left factor is packed to stay in the second-level cache, while
// a few columns of the right factor stay in the first.
const (
	blockRows  = 240 // a multiple of every kernel's tile height
	blockDepth = 256
)

// A Multiplier computes products. Each entry is a sum of rounded products, added
// in the order of the inner index, so the bits do not depend on the kernel.
// It owns at most half a megabyte of scratch, and is not for concurrent use.
type Multiplier struct {
	kernel  kernel
	scratch []float64
	tile    tile
}

// NewMultiplier returns a Multiplier that uses the given kernels.
func NewMultiplier(set isa.Set) *Multiplier {
	return &Multiplier{kernel: kernelFor[set]}
}

// Mul sets c = a·b. It panics if the shapes disagree.
// No entry of c may be an entry of a or b.
func (m *Multiplier) Mul(c Dense, a, b Operand) {
	m.product(c, 1, a, b, false)
}

// SetProduct is Mul, but first gives c the product's shape.
func (m *Multiplier) SetProduct(c *Dense, a, b Operand) {
	rows, _ := a.Dims()
	_, cols := b.Dims()
	c.Resize(rows, cols)
	m.Mul(*c, a, b)
}

// AddMul adds (alpha·a)·b to c, under the same conditions as Mul.
func (m *Multiplier) AddMul(c Dense, alpha float64, a, b Operand) {
	m.product(c, alpha, a, b, true)
}

// Copy sets c = a, under the same conditions as Mul.
func (m *Multiplier) Copy(c Dense, a Operand) {
	from, to := a.view(), c.N().view()
	if from.rows != to.rows || from.cols != to.cols {
		panic(fmt.Sprintf("matrix: %d×%d does not fill %d×%d", from.rows, from.cols, to.rows, to.cols))
	}
	copyInStrips(m.kernel.pack, to.data, to.across, from)
}

// copyInStrips packs a few rows at a time, so that a transpose finds its lines still in the cache.
func copyInStrips[T float32 | float64](pack func([]T, int, float64, view), dst []T, stride int, from view) {
	const strip = 32
	for i := 0; i < from.rows && from.cols > 0; i += strip {
		pack(dst[i:], stride, 1, view{from.from(i, 0), min(strip, from.rows-i), from.cols, from.down, from.across})
	}
}

func (m *Multiplier) product(dst Dense, alpha float64, left, right Operand, add bool) {
	a, b, c := left.view(), right.view(), dst.N().view()
	if a.cols != b.rows || c.rows != a.rows || c.cols != b.cols {
		panic(fmt.Sprintf("matrix: %d×%d times %d×%d does not give %d×%d", a.rows, a.cols, b.rows, b.cols, c.rows, c.cols))
	}
	if c.rows == 0 || c.cols == 0 {
		return
	}
	if a.cols == 0 && !add {
		dst.Clear()
	}
	t, height, width := &m.tile, m.kernel.rows, m.kernel.cols
	for k := 0; k < a.cols; k += blockDepth {
		t.depth, t.add, t.bStep = min(blockDepth, a.cols-k), add || k > 0, b.down
		for top := 0; top < c.rows; top += blockRows {
			rows := min(blockRows, c.rows-top)
			packed := m.packBlock(alpha, &a, top, k, rows, t.depth)
			for j := 0; j < c.cols; j += width {
				t.b = b.from(k, j)
				t.setColumns(min(width, c.cols-j), b.across, c.across)
				for i := 0; i < rows; i += height {
					t.a, t.c, t.rows = packed[i*t.depth:], c.from(top+i, j), min(height, rows-i)
					m.kernel.multiply(t)
				}
			}
		}
	}
	*t = tile{} // Do not keep the caller's matrices alive.
}

// packBlock copies alpha times the rows×depth block of a at (top, left) into
// the scratch, as a run of column-major panels one tile high.
func (m *Multiplier) packBlock(alpha float64, a *view, top, left, rows, depth int) []float64 {
	height := m.kernel.rows
	m.scratch = Aligned(m.scratch, roundUp(rows, height)*depth)
	for i := 0; i < rows; i += height {
		panel := view{a.from(top+i, left), min(height, rows-i), depth, a.down, a.across}
		m.kernel.pack(m.scratch[i*depth:], height, alpha, panel)
	}
	return m.scratch
}

// Aligned returns n unspecified values, in s's storage if they fit. New storage
// starts a cache line, if the size of T allows, so that no vector load spans two.
func Aligned[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	const line = 64
	size := unsafe.Sizeof(s[0])
	s = make([]T, n+int(line/size))
	return s[-uintptr(unsafe.Pointer(&s[0]))%line/size:][:n]
}
