package matrix

import "phaselab/internal/numeric/isa"

var (
	packNEON   = squarePacker[float64]{packPlainNEON, packTransposedNEON}.pack
	narrowNEON = squarePacker[float32]{narrowPlainNEON, narrowTransposedNEON}.pack
)

func kernelFor(set isa.Set) kernel {
	if set == isa.NEON {
		return kernel{rows: 8, cols: 6, pack: packNEON, multiply: func(t *tile) {
			multiplyNEON(&t.a[0], &t.b[0], &t.c[0], t.rows, t.depth, t.bStep, &t.bCols, &t.cCols, t.add)
		}}
	}
	return portable
}

func kernel32For(set isa.Set) kernel32 {
	if set == isa.NEON {
		return kernel32{24, 4, multiply32NEON, narrowNEON}
	}
	return kernel32{}
}
