package matrix

import "phaselab/internal/numeric/isa"

var narrowAVX2 = squarePacker[float32]{narrowPlainAVX2, narrowTransposedAVX2}.pack

func kernel32For(set isa.Set) kernel32 {
	switch set {
	case isa.AVX512:
		return kernel32{48, 8, multiply32AVX512, narrowAVX2}
	case isa.AVX2:
		return kernel32{24, 4, multiply32AVX2, narrowAVX2}
	default:
		return kernel32{}
	}
}
