package random

import "phaselab/internal/numeric/isa"

func uniform(set isa.Set, s *xoshiro, dst []float64, scale float64) {
	if set == isa.NEON {
		uniformNEON((*[4][lanes]uint64)(s), dst, scale)
	} else {
		uniformGo(s, dst, scale)
	}
}

func boxMuller(set isa.Set, values []float64) {
	if set == isa.NEON {
		boxMullerNEON(values)
	} else {
		boxMullerGo(values)
	}
}
