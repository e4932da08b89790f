package sieve

import "phaselab/internal/numeric/isa"

func init() {
	kernelFor[isa.SSE2] = markBelowSSE2
	kernelFor[isa.AVX2] = markBelowAVX2
	kernelFor[isa.AVX512] = markBelowAVX2 // It already waits for the cache.
}
