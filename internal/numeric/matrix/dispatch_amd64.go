package matrix

import "phaselab/internal/numeric/isa"

var packAVX2 = squarePacker[float64]{packPlainAVX2, packTransposedAVX2}.pack

func kernelFor(set isa.Set) kernel {
	switch set {
	case isa.AVX512:
		return kernel{rows: 24, cols: 8, pack: packAVX2, multiply: func(t *tile) {
			multiplyAVX512(&t.a[0], &t.b[0], &t.c[0], t.rows, t.depth, t.bStep, &t.bCols, &t.cCols, t.add)
		}}
	case isa.AVX2:
		return kernel{rows: 12, cols: 4, pack: packAVX2, multiply: func(t *tile) {
			multiplyAVX2(&t.a[0], &t.b[0], &t.c[0], t.rows, t.depth, t.bStep, &t.bCols, &t.cCols, t.add)
		}}
	default:
		return portable
	}
}
