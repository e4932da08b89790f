package main

const (
	blockCols    = 32
	blockVectors = blockCols / 2
	partVectors  = 4 // loaded at a time
)

func assignKernels() {
	scan := func(name, signature string, body func()) {
		define(name, signature, "is "+name+"Portable for whole blocks.", body)
	}
	scan("lower", "(minima *[32]float64, row, price []float64)", lower)
	scan("mark", "(marks []uint32, row, price []float64, limit float64)", mark)
	scan("subtract", "(row, colTerm []float64, rowTerm float64)", subtract)
	scan("rank", "(ranks *[32]int64, values *[32]float64)", rank)
}

// A part is a few vectors of a block, from the argument row and from a second slice.
type part struct {
	first      int // among the block's vectors
	row, other []vector
	rowAt      general // where the block starts
}

// of returns the part's share of a whole block of vectors.
func (p part) of(block []vector) []vector { return block[p.first:][:partVectors] }

// overBlocks emits a loop that loads each part of each block for body, and runs finish after each block.
func overBlocks(second string, body func(p part), finish func()) {
	p := part{row: newVectors(partVectors), other: newVectors(partVectors), rowAt: base("row")}
	otherAt, left := base(second), length("row")
	unlessZero(left, func() {
		countDown(left, blockCols, func() {
			for ; p.first < blockVectors; p.first += partVectors {
				load(p.row, p.rowAt, p.first*vectorBytes)
				load(p.other, otherAt, p.first*vectorBytes)
				body(p)
			}
			finish()
			advance(p.rowAt, 8*blockCols)
			advance(otherAt, 8*blockCols)
		})
	})
}

func lower() {
	at, minima := word("minima"), newVectors(blockVectors)
	load(minima, at, 0)
	overBlocks("price", func(p part) {
		// FMINNM would be shorter, but it puts -0 below 0.
		net, below := p.row, p.other
		fsub.each(net, p.row, p.other)
		fcmgt.each(below, p.of(minima), net)
		bit.each(p.of(minima), net, below)
	}, func() {})
	store(minima, at, 0)
}

func mark() {
	marks, bits, limit := base("marks"), newGeneral(), broadcast("limit")
	reached, weights := newVectors(blockVectors), constant(bitWeights)
	overBlocks("price", func(p part) {
		fsub.each(p.row, p.row, p.other)
		fcmge.each(p.of(reached), p.row, all(limit))
	}, func() {
		emit("FMOVS F%d, %s", gatherBits(reached, 64, weights), bits)
		emit("MVNW %s, %[1]s", bits)
		emit("MOVW.P %s, 4(%s)", bits, marks)
	})
}

func subtract() {
	rowTerm := broadcast("rowTerm")
	overBlocks("colTerm", func(p part) {
		fadd.each(p.other, all(rowTerm), p.other)
		fsub.each(p.row, p.other, p.row)
		store(p.row, p.rowAt, p.first*vectorBytes)
	}, func() {})
}

// rank takes half of the values at a time, as all of them and their ranks would fill every register.
func rank() {
	const half = blockVectors / 2
	ranksAt, valuesAt := word("ranks"), word("values")
	ranks, values, below, other := newVectors(half), newVectors(half), newVectors(half), newVector()
	repeat(2, func() {
		load(values, valuesAt, 0)
		zero.each(ranks)
		otherAt := word("values")
		repeat(blockCols, func() {
			emit("VLD1R.P 8(%s), [%s.D2]", otherAt, other)
			fcmgt.each(below, values, all(other))
			sub.each(ranks, ranks, below) // a true mask is -1
		})
		store(ranks, ranksAt, 0)
		advance(valuesAt, half*vectorBytes)
		advance(ranksAt, half*vectorBytes)
	})
}
