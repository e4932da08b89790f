package screen

import "phaselab/internal/numeric/isa"

func kernelsFor(set isa.Set) kernels {
	switch set {
	case isa.AVX512:
		return kernels{8, momentsAVX512, quantiseAVX512, sweepAVX512, gapsAVX512}
	case isa.AVX2:
		return kernels{4, momentsAVX2, quantiseAVX2, sweepAVX2, gapsAVX2}
	default:
		return portable
	}
}
