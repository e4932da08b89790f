package screen

import "phaselab/internal/isa"

func kernelsFor(set isa.Set) kernels {
	switch set {
	case isa.AVX512:
		return kernels{8, momentsAVX512, formAVX512, quantiseAVX512, sweepAVX512, peaksAVX512}
	case isa.AVX2:
		return kernels{4, momentsAVX2, formAVX2, quantiseAVX2, sweepAVX2, peaksAVX2}
	default:
		return portable
	}
}
