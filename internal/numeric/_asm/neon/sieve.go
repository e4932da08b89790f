package main

func sieveKernels() {
	define("markBelow", "(marks *uint32, a, b, terms *int16, blocks int, factor, limit int16) uint64", "is markBelow.", markBelow)
}

func markBelow() {
	const vectors = 4 // in a block
	marks, a, b, terms := word("marks"), word("a"), word("b"), word("terms")
	halfFactor, limit, weights := newVector(), newVector(), constant(bitWeights)
	factor := newLoaded("MOVH", param("factor"))
	emit("LSR $1, %s", factor)
	emit("VDUP %s, %s.H8", factor, halfFactor)
	emit("VDUP %s, %s.H8", newLoaded("MOVH", param("limit")), limit)
	sums, part, signs, marked := newVectors(vectors), newVectors(vectors), newGeneral(), newGeneral()
	emit("MOVD $0, %s", marked)
	countDown(word("blocks"), 1, func() {
		loadNext(sums, a)
		sqdmulh16.each(sums, sums, all(halfFactor))
		for _, from := range []general{b, terms} {
			loadNext(part, from)
			add16.each(sums, sums, part)
		}
		cmgt16.each(sums, all(limit), sums)
		emit("FMOVS F%d, %s", gatherBits(sums, 16, weights), signs)
		emit("MOVW.P %s, 4(%s)", signs, marks)
		emit("CMPW $1, %s", signs) // carries unless it is 0
		emit("ADC %s, %[1]s", marked)
	})
	emit("MOVD %s, %s", marked, address(current.signature.Results().At(0)))
}
