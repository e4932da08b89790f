package assign

import "phaselab/internal/numeric/isa"

func init() {
	kernelsFor[isa.NEON] = kernels{lowerNEON, markNEON, subtractNEON, rankNEON}
}
