//go:build !amd64 && !arm64

package random

import "phaselab/internal/numeric/isa"

func uniform(_ isa.Set, s *xoshiro, dst []float64, scale float64) { uniformGo(s, dst, scale) }

func boxMuller(_ isa.Set, values []float64) { boxMullerGo(values) }
