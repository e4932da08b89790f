package strip

import "phaselab/internal/numeric/isa"

func init() {
	kernelsFor[isa.SSE2] = &Kernels{productSSE2, subtractOuterSSE2, recurrenceSSE2, fractionsSSE2, overRootsSSE2}
	kernelsFor[isa.AVX2] = &Kernels{productAVX2, subtractOuterAVX2, recurrenceAVX2, fractionsAVX2, overRootsAVX2}
	kernelsFor[isa.AVX512] = kernelsFor[isa.AVX2]
}
