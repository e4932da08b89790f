package screen

import "phaselab/internal/numeric/isa"

func kernelsFor(set isa.Set) kernels {
	if set == isa.NEON {
		return kernels{4, momentsNEON, quantiseNEON, sweepNEON, gapsNEON}
	}
	return portable
}
