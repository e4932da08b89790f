package matrix

import "phaselab/internal/numeric/isa"

func init() {
	pack := squarePacker[float64]{4, packPlainNEON, packTransposedNEON}.pack
	narrow := squarePacker[float32]{4, narrowPlainNEON, narrowTransposedNEON}.pack
	kernelFor[isa.NEON] = kernel{rows: 8, cols: 6, pack: pack, single: kernel32{8, 3, multiply32NEON, dot32NEON, narrow}, multiply: func(t *tile) {
		multiplyNEON(&t.a[0], &t.b[0], &t.c[0], t.rows, t.depth, t.bStep, &t.bCols, &t.cCols, t.add)
	}}
}
