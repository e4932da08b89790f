package matrix

import "phaselab/internal/isa"

func roughKernelFor(set isa.Set) roughKernel {
	switch set {
	case isa.AVX512:
		return roughKernel{48, 8, roughAVX512, narrowAVX2}
	case isa.AVX2:
		return roughKernel{24, 4, roughAVX2, narrowAVX2}
	default:
		return roughKernel{}
	}
}

// narrowAVX2 rounds whole 4×4 squares with vectors, and the edges one entry at a time.
func narrowAVX2(dst []float32, stride int, src view) {
	rows, cols := src.rows&^3, src.cols&^3
	switch {
	case rows == 0 || cols == 0:
	case src.down == 1:
		narrowPlainAVX2(&dst[0], stride, 1, &src.data[0], src.across, rows, cols)
	default:
		narrowTransposedAVX2(&dst[0], stride, 1, &src.data[0], src.down, rows, cols)
	}
	edge := func(top, left, bottom, right int) {
		for j := left; j < right && top < bottom; j++ {
			for i := top; i < bottom; i++ {
				dst[i+j*stride] = float32(src.data[i*src.down+j*src.across])
			}
		}
	}
	edge(rows, 0, src.rows, cols)
	edge(0, cols, src.rows, src.cols)
}
