package sieve

import "phaselab/internal/numeric/isa"

func init() { kernelFor[isa.NEON] = markBelowNEON }
