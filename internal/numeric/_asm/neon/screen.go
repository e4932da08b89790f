package main

const (
	tileRows   = 8
	panelCols  = 32
	panelBytes = 4 * panelCols // one word of each of a panel's rows
	screenRows = 4             // that moments and quantise take at a time
	gapLanes   = 8
)

func screenKernels() {
	define("moments", "(aa, ab, bb, a, b []float64, weight float64)", "is moments for a multiple of 4 rows.", moments)
	define("quantise", "(dst []uint32, stride int, sizes []int32, src *[4][]float64, weights *[4]float64)",
		"is quantise for a multiple of 4 rows.", quantise)
	define("sweep", "(sums []int32, hits []uint64, tile, panels []uint32, stride int, cols []int32, thresholds *[8]int32, add bool)",
		"is sweep for at least one word and one panel.", sweep)
	define("gaps", "(weights, ai, aj, bi, bj []float64) (square, withI, withJ float64)", "is gaps for at least one weight.", gaps)
}

// loadNext loads vectors and moves the pointer past them.
func loadNext(vectors []vector, from general) {
	load(vectors, from, 0)
	advance(from, len(vectors)*vectorBytes)
}

func moments() {
	a, b, left, weight := base("a"), base("b"), length("a"), broadcast("weight")
	x, y, product, sum := newVectors(screenRows/2), newVectors(screenRows/2), newVectors(screenRows/2), newVectors(screenRows/2)
	totals := []general{base("aa"), base("ab"), base("bb")}
	unlessZero(left, func() {
		countDown(left, screenRows, func() {
			loadNext(x, a)
			loadNext(y, b)
			fmul.each(x, all(weight), x)
			for k, factors := range [][2][]vector{{x, x}, {x, y}, {y, y}} {
				load(sum, totals[k], 0)
				fmul.each(product, factors[0], factors[1])
				fadd.each(sum, sum, product)
				store(sum, totals[k], 0)
				advance(totals[k], 8*screenRows)
			}
		})
	})
}

func quantise() {
	const sliceBytes = 24
	dst, panelStride, sizes, left := base("dst"), stride("stride", 4), base("sizes"), length("sizes")
	src, weightsAt, weights := word("src"), word("weights"), newVectors(4)
	emit("VLD4R (%s), [%s.D2, %s.D2, %s.D2, %s.D2]", weightsAt, weights[0], weights[1], weights[2], weights[3])
	var sources []general
	for k := range weights {
		sources = append(sources, newGeneral())
		emit("MOVD %d(%s), %s", k*sliceBytes, src, sources[k])
	}
	// rounded returns the next four weighted sums of sources k and k+1, as int32.
	rounded := func(k int) vector {
		terms := [][]vector{newVectors(screenRows / 2), newVectors(screenRows / 2)}
		for i, term := range terms {
			loadNext(term, sources[k+i])
			fmul.each(term, all(weights[k+i]), term)
		}
		fadd.each(terms[0], terms[0], terms[1])
		fcvtns.each(terms[0], terms[0])
		return uzp1[32].fold(terms[0])[0]
	}
	unlessZero(left, func() {
		panel := newLabel("panel")
		place(panel)
		to := copyOf(dst)
		emit("ADD %s, %s", panelStride, dst)
		done := newLabel("done")
		repeat(panelCols/screenRows, func() {
			entries, size, total := []vector{rounded(0), rounded(2)}, newVectors(2), newVectors(1)
			abs32.each(size, entries)
			sli32(16)(entries[0], entries[1])
			emit("FMOVQ.P F%d, %d(%s)", entries[0], vectorBytes, to)
			load(total, sizes, 0)
			add32.each(total, total, add32.fold(size))
			emit("FMOVQ.P F%d, %d(%s)", total[0], vectorBytes, sizes)
			emit("SUBS $%d, %s", screenRows, left)
			emit("BEQ %s", done)
		})
		emit("B %s", panel)
		place(done)
	})
}

// sweep holds the sums of the tile and a strip of eight columns in 16 registers, two for each row.
func sweep() {
	const stripCols, stripBytes = 8, 4 * 8
	words, strip := newVectors(2), newVectors(2) // first, for smlalBy
	sums, thresholds, weights := newVectors(2*tileRows), newVectors(tileRows), constant(bitWeights)
	sumsAt, hits, panel, panelStride, cols := base("sums"), base("hits"), base("panels"), stride("stride", 4), base("cols")
	thresholdsAt, adding, nextWord := word("thresholds"), flag("add"), newGeneral()
	for _, threshold := range thresholds {
		emit("VLD1R.P 4(%s), [%s.S4]", thresholdsAt, threshold)
	}
	emit("MOVD $%d, %s", panelBytes, nextWord)
	moveSums := func(move func([]vector, general, int)) {
		for r := range tileRows {
			move(sums[2*r:][:2], sumsAt, r*panelBytes)
		}
	}
	countDown(length("cols"), panelCols, func() {
		repeat(panelCols/stripCols, func() {
			ifSet(adding, func() { moveSums(load) }, func() { zero.each(sums) })
			u, v := base("tile"), copyOf(panel)
			countDown(length("tile"), tileRows, func() {
				loadNext(words, u)
				// This load parts the low entries of eight words from the high ones.
				emit("VLD2.P (%s)(%s), [%s.H8, %s.H8]", v, nextWord, strip[0], strip[1])
				for entry, columns := range strip {
					for i, sum := range sums {
						r := i / 2
						smlalBy(i%2, 2*(r%4)+entry)(sum, columns, words[r/4])
					}
				}
			})
			moveSums(store)

			comment("Compare, which gives a byte of hits for each row.")
			loadNext(strip, cols)
			add32.each(sums, sums, strip)
			for i, sum := range sums {
				cmgt32(sum, sum, thresholds[i/2])
			}
			found := newGeneral()
			emit("FMOVD F%d, %s", gatherBits(sums, 32, weights), found)
			for r := range tileRows {
				if r > 0 {
					emit("LSR $8, %s", found)
				}
				emit("MOVB %s, %d(%s)", found, r*panelCols/8, hits)
			}
			advance(sumsAt, stripBytes)
			advance(panel, stripBytes)
			advance(hits, 1)
		})
		comment("The strips have passed one row of each. Move on to the next panel.")
		advance(sumsAt, (tileRows-1)*panelBytes)
		advance(hits, (tileRows-1)*panelCols/8)
		emit("SUB %s, %s", nextWord, panel)
		emit("ADD %s, %s", panelStride, panel)
	})
}

func gaps() {
	group := func() []vector { return newVectors(gapLanes / 2) }
	weights, ai, aj, bi, bj := base("weights"), base("ai"), base("aj"), base("bi"), base("bj")
	gap, x, sums := group(), group(), [][]vector{group(), group(), group()}
	for _, sum := range sums {
		zero.each(sum)
	}
	countDown(length("weights"), gapLanes, func() {
		loadNext(gap, ai)
		loadNext(x, aj)
		fsub.each(gap, gap, x)
		loadNext(x, weights)
		fmul.each(gap, x, gap)
		fmul.each(x, gap, gap)
		fadd.each(sums[0], sums[0], x)
		for k, b := range []general{bi, bj} {
			loadNext(x, b)
			fmul.each(x, gap, x)
			fadd.each(sums[1+k], sums[1+k], x)
		}
	})
	for k, sum := range sums {
		fadd.each(sum[:2], sum[:2], sum[2:])
		fadd(sum[0], sum[0], sum[1])
		faddp(sum[0], sum[0])
		emit("FMOVD F%d, %s", sum[0], address(current.signature.Results().At(k)))
	}
}
