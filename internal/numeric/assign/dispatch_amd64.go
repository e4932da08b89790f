package assign

import "phaselab/internal/numeric/isa"

func init() {
	kernelsFor[isa.SSE2] = kernels{lowerSSE2, markSSE2, subtractSSE2, rankSSE2}
	kernelsFor[isa.AVX2] = kernels{lowerAVX2, markAVX2, subtractAVX2, rankAVX2}
	kernelsFor[isa.AVX512] = kernels{lowerAVX512, markAVX512, subtractAVX512, rankAVX512}
}
