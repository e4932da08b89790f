package matrix

import "phaselab/internal/numeric/isa"

// maxTileCols is the width of the widest kernel.
const maxTileCols = 8

// A kernel is the part of a product that depends on the instruction set.
type kernel struct {
	rows, cols int // the shape of a full tile
	multiply   func(t *tile)
	pack       func(dst []float64, stride int, alpha float64, src view)
	single     kernel32 // zero if the set has none
}

// kernelFor holds the Go loops, to which each architecture's dispatch file adds its own.
var kernelFor = map[isa.Set]kernel{isa.Portable: {rows: 4, cols: 2, multiply: multiplyGo, pack: packGo[float64]}}

// A tile is the piece of a product that a kernel holds in registers.
type tile struct {
	a, b, c      []float64        // a is a packed panel; b and c are the caller's storage
	rows, depth  int              // the shape of a, less its padding
	bStep        int              // the distance between rows of b
	bCols, cCols [maxTileCols]int // where each column starts
	add          bool             // whether sums start from c or from zero
}

// setColumns locates the columns. A narrow tile repeats its last one: the kernel
// then stores the same sums twice, and needs no special case at the right edge.
func (t *tile) setColumns(cols, bAcross, cAcross int) {
	for j := range maxTileCols {
		col := min(j, cols-1)
		t.bCols[j], t.cCols[j] = col*bAcross, col*cAcross
	}
}

// multiplyGo computes a 4×2 tile.
func multiplyGo(t *tile) {
	left, right := t.c[t.cCols[0]:][:t.rows], t.c[t.cCols[1]:][:t.rows]
	var l, r [4]float64
	if t.add {
		copy(l[:], left)
		copy(r[:], right)
	}
	// Go keeps scalars in registers, but not arrays.
	l0, l1, l2, l3, r0, r1, r2, r3 := l[0], l[1], l[2], l[3], r[0], r[1], r[2], r[3]
	bLeft, bRight := t.b[t.bCols[0]:], t.b[t.bCols[1]:]
	for a, at := t.a[:4*t.depth], 0; len(a) >= 4; a, at = a[4:], at+t.bStep {
		x, y := bLeft[at], bRight[at]
		l0, r0 = l0+float64(a[0]*x), r0+float64(a[0]*y)
		l1, r1 = l1+float64(a[1]*x), r1+float64(a[1]*y)
		l2, r2 = l2+float64(a[2]*x), r2+float64(a[2]*y)
		l3, r3 = l3+float64(a[3]*x), r3+float64(a[3]*y)
	}
	copy(left, []float64{l0, l1, l2, l3})
	copy(right, []float64{r0, r1, r2, r3})
}

// packGo writes alpha·src to dst, column-major with the given stride.
func packGo[T float32 | float64](dst []T, stride int, alpha float64, src view) {
	for i := range src.rows {
		for j := range src.cols {
			dst[i+j*stride] = T(alpha * src.data[i*src.down+j*src.across])
		}
	}
}

// A squarePacker holds the vector forms of packGo, for a source whose columns are contiguous
// and for one whose rows are. Rows and cols must be positive multiples of side.
type squarePacker[T float32 | float64] struct {
	side              int // of a square; a power of two
	plain, transposed func(dst *T, dstStride int, alpha float64, src *float64, srcStride, rows, cols int)
}

// pack packs whole squares with vectors, and leaves the edges to packGo.
func (p squarePacker[T]) pack(dst []T, stride int, alpha float64, src view) {
	rows, cols := src.rows&^(p.side-1), src.cols&^(p.side-1)
	switch {
	case rows == 0 || cols == 0:
	case src.down == 1:
		p.plain(&dst[0], stride, alpha, &src.data[0], src.across, rows, cols)
	default:
		p.transposed(&dst[0], stride, alpha, &src.data[0], src.down, rows, cols)
	}
	if rows < src.rows {
		packGo(dst[rows:], stride, alpha, view{src.from(rows, 0), src.rows - rows, cols, src.down, src.across})
	}
	if cols < src.cols {
		packGo(dst[cols*stride:], stride, alpha, view{src.from(0, cols), src.rows, src.cols - cols, src.down, src.across})
	}
}
