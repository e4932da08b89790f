package screen

import "phaselab/internal/numeric/isa"

func init() {
	kernelsFor[isa.NEON] = kernels{4, momentsNEON, quantiseNEON, sweepNEON, gapsNEON}
}
