package strip

import "phaselab/internal/numeric/isa"

func init() {
	kernelsFor[isa.NEON] = &Kernels{productNEON, subtractOuterNEON, recurrenceNEON, fractionsNEON, overRootsNEON}
}
