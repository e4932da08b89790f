package screen

import "phaselab/internal/numeric/isa"

func init() {
	kernelsFor[isa.SSE2] = kernels{2, momentsSSE2, quantiseSSE2, sweepSSE2, gapsSSE2}
	kernelsFor[isa.AVX2] = kernels{4, momentsAVX2, quantiseAVX2, sweepAVX2, gapsAVX2}
	kernelsFor[isa.AVX512] = kernels{8, momentsAVX512, quantiseAVX512, sweepAVX512, gapsAVX512}
	byteKernelsFor[isa.AVX2] = byteKernels{measureAVX2, roundBytesAVX2, sweepBytesAVX2}
	byteKernelsFor[isa.AVX512] = byteKernels{measureAVX2, roundBytesAVX2, sweepBytesAVX512}
}
