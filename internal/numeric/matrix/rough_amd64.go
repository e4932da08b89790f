package matrix

import "phaselab/internal/numeric/isa"

var narrowAVX2 = squarePacker[float32]{narrowPlainAVX2, narrowTransposedAVX2}.pack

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
