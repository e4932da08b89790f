package random

import "phaselab/internal/numeric/isa"

func uniform(set isa.Set, s *xoshiro, dst []float64, scale float64) {
	switch set {
	case isa.AVX512:
		uniformAVX512((*[4][lanes]uint64)(s), dst, scale)
	case isa.AVX2:
		uniformAVX2((*[4][lanes]uint64)(s), dst, scale)
	case isa.SSE2:
		uniformSSE2((*[4][lanes]uint64)(s), dst, scale)
	default:
		uniformGo(s, dst, scale)
	}
}

func boxMuller(set isa.Set, values []float64) {
	switch set {
	case isa.AVX512:
		boxMullerAVX512(values)
	case isa.AVX2:
		boxMullerAVX2(values)
	case isa.SSE2:
		boxMullerSSE2(values)
	default:
		boxMullerGo(values)
	}
}
