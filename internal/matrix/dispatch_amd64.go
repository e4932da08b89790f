package matrix

import "phaselab/internal/isa"

func kernelFor(set isa.Set) kernel {
	switch set {
	case isa.AVX512:
		return kernel{rows: 24, cols: 8, pack: packAVX2, multiply: func(t *tile) {
			multiplyAVX512(&t.a[0], &t.b[0], &t.c[0], t.rows, t.depth, t.bStep, &t.bCols, &t.cCols, t.add)
		}}
	case isa.AVX2:
		return kernel{rows: 12, cols: 4, pack: packAVX2, multiply: func(t *tile) {
			multiplyAVX2(&t.a[0], &t.b[0], &t.c[0], t.rows, t.depth, t.bStep, &t.bCols, &t.cCols, t.add)
		}}
	default:
		return portable
	}
}

// packAVX2 packs whole 4×4 squares with vectors, and leaves the edges to packGo.
func packAVX2(dst []float64, stride int, alpha float64, src view) {
	rows, cols := src.rows&^3, src.cols&^3
	switch {
	case rows == 0 || cols == 0:
	case src.down == 1:
		packPlainAVX2(&dst[0], stride, alpha, &src.data[0], src.across, rows, cols)
	default:
		packTransposedAVX2(&dst[0], stride, alpha, &src.data[0], src.down, rows, cols)
	}
	if rows < src.rows {
		packGo(dst[rows:], stride, alpha, view{src.from(rows, 0), src.rows - rows, cols, src.down, src.across})
	}
	if cols < src.cols {
		packGo(dst[cols*stride:], stride, alpha, view{src.from(0, cols), src.rows, src.cols - cols, src.down, src.across})
	}
}
