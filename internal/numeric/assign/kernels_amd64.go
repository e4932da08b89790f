package assign

import "phaselab/internal/numeric/isa"

func kernelsFor(set isa.Set) kernels {
	switch set {
	case isa.AVX512:
		return kernels{lowerAVX512, markAVX512, subtractAVX512, rankAVX512}
	case isa.AVX2:
		return kernels{lowerAVX2, markAVX2, subtractAVX2, rankAVX2}
	default:
		return portable
	}
}
