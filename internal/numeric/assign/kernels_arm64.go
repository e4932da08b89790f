package assign

import "phaselab/internal/numeric/isa"

func kernelsFor(set isa.Set) kernels {
	if set == isa.NEON {
		return kernels{lowerNEON, markNEON, subtractNEON, rankNEON}
	}
	return portable
}
