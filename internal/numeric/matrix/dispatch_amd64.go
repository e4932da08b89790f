package matrix

import "phaselab/internal/numeric/isa"

func init() {
	pack := squarePacker[float64]{2, packPlainSSE2, packTransposedSSE2}.pack
	narrow := squarePacker[float32]{2, narrowPlainSSE2, narrowTransposedSSE2}.pack
	kernelFor[isa.SSE2] = kernel{rows: 6, cols: 4, pack: pack, single: kernel32{4, 3, multiply32SSE2, dot32SSE2, narrow}, multiply: func(t *tile) {
		multiplySSE2(&t.a[0], &t.b[0], &t.c[0], t.rows, t.depth, t.bStep, &t.bCols, &t.cCols, t.add)
	}}
	pack = squarePacker[float64]{4, packPlainAVX2, packTransposedAVX2}.pack
	narrow = squarePacker[float32]{4, narrowPlainAVX2, narrowTransposedAVX2}.pack
	kernelFor[isa.AVX2] = kernel{rows: 12, cols: 4, pack: pack, single: kernel32{8, 3, multiply32AVX2, dot32AVX2, narrow}, multiply: func(t *tile) {
		multiplyAVX2(&t.a[0], &t.b[0], &t.c[0], t.rows, t.depth, t.bStep, &t.bCols, &t.cCols, t.add)
	}}
	kernelFor[isa.AVX512] = kernel{rows: 24, cols: 8, pack: pack, single: kernel32{16, 3, multiply32AVX512, dot32AVX2, narrow}, multiply: func(t *tile) {
		multiplyAVX512(&t.a[0], &t.b[0], &t.c[0], t.rows, t.depth, t.bStep, &t.bCols, &t.cCols, t.add)
	}}
}
