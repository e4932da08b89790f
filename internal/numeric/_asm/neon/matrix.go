package main

import (
	"fmt"
	"slices"
)

func matrixKernels() {
	define("multiply", "(a, b, c *float64, rows, depth, bStep int, bCols, cCols *[8]int, add bool)",
		"is multiplyGo for an 8×6 tile.", multiply)
	define("multiply32", "(a, b, c *float32, rows, depth, cols, stride, bDown, bAcross int, add bool)",
		"is a kernel32's multiply for tiles of 24×4.", multiply32)
	define("dot32", "(a, b []float32) float32", "is a kernel32's dot.", dot32)
	for _, p := range []packer{{"pack", 8}, {"narrow", 4}} {
		p.define("Plain", "columns", false)
		p.define("Transposed", "rows", true)
	}
}

// A tile is the registers of a product: 24 sums, by column, then a column of a and a few for entries of b and their products.
type tile struct {
	sums [][]vector
	a, b []vector
}

func newTile(vectors, cols int) tile {
	return tile{slices.Collect(slices.Chunk(newVectors(vectors*cols), vectors)), newVectors(vectors), newVectors(8 - vectors)}
}

// byHeight emits body for the top step vectors of the tile, for twice as many, and so on,
// and runs the first that covers the rows.
func (t tile) byHeight(rows general, lanes, step int, body func(top tile)) {
	for vectors := step; vectors < len(t.a); vectors += step {
		top, taller := tile{a: t.a[:vectors], b: t.b}, newLabel("taller")
		for _, column := range t.sums {
			top.sums = append(top.sums, column[:vectors])
		}
		emit("CMP $%d, %s", vectors*lanes, rows)
		emit("BGT %s", taller)
		body(top)
		emit("RET")
		place(taller)
	}
	body(t)
}

func (t tile) clear() { zero.each(slices.Concat(t.sums...)) }

// addRounded adds the column of a times an entry of b to sums. It does not fuse the two steps, as no other kernel does.
func (t tile) addRounded(sums []vector, entry vector) {
	for v, sum := range sums {
		product := t.b[2+v%2]
		fmulBy(product, t.a[v], entry)
		fadd(sum, sum, product)
	}
}

func (t tile) addFused32(sums []vector, entry vector) { fmla32By.each(sums, t.a, all(entry)) }

// addOuter adds the product of the column at a and a row of b, whose entries loadEntry fetches.
func (t tile) addOuter(a general, multiplyAdd func(sums []vector, entry vector), loadEntry func(j int, to vector)) {
	load(t.a, a, 0)
	for j, column := range t.sums {
		entry := t.b[j%2]
		loadEntry(j, entry)
		multiplyAdd(column, entry)
	}
}

func multiply() {
	full := newTile(4, 6)
	a, b, c, rows, depth, bStep := word("a"), word("b"), word("c"), word("rows"), word("depth"), stride("bStep", 8)
	bCols, cCols, adding := word("bCols"), word("cCols"), flag("add")
	var columns []general // of c or of b, in bytes
	for range full.sums {
		columns = append(columns, newGeneral())
	}
	locate := func(table general, then string) {
		for j, column := range columns {
			emit("MOVD %d(%s), %s", 8*j, table, column)
			emit(then, column)
		}
	}
	// The tile may end in the middle of its last vector.
	moveSums := func(t tile, whole func([]vector, general, int), half string) {
		locate(cCols, "ADD %s<<3, "+c.String()+", %[1]s")
		last := len(t.a) - 1
		ifSet(rows, func() {
			for j, sums := range t.sums {
				whole(sums[:last], columns[j], 0)
				emit(half, last*vectorBytes, columns[j], sums[last])
			}
		}, func() {
			for j, sums := range t.sums {
				whole(sums, columns[j], 0)
			}
		})
	}
	full.byHeight(rows, 2, 1, func(t tile) {
		ifSet(adding, func() { moveSums(t, load, "FMOVD %d(%s), F%d") }, t.clear)
		locate(bCols, "LSL $3, %s")
		countDown(depth, 1, func() {
			t.addOuter(a, t.addRounded, func(j int, to vector) { emit("FMOVD (%s)(%s), F%d", b, columns[j], to) })
			advance(a, len(full.a)*vectorBytes)
			emit("ADD %s, %s", bStep, b)
		})
		moveSums(t, store, "FMOVD F%[3]d, %[1]d(%[2]s)")
	})
}

func multiply32() {
	full := newTile(6, 4)
	firstColumn, c, rows, cols, adding := word("b"), word("c"), word("rows"), word("cols"), flag("add")
	step, down, across := stride("stride", 4), stride("bDown", 4), stride("bAcross", 4)
	a, b, depth, entry := newGeneral(), newGeneral(), newGeneral(), newGeneral()
	full.byHeight(rows, 4, 2, func(t tile) {
		countDown(cols, len(t.sums), func() {
			t.clear()
			emit("MOVD %s, %s", address(param("a")), a)
			emit("MOVD %s, %s", address(param("depth")), depth)
			emit("MOVD %s, %s", firstColumn, b)
			countDown(depth, 1, func() {
				at := b
				t.addOuter(a, t.addFused32, func(j int, to vector) {
					if j > 0 {
						emit("ADD %s, %s, %s", across, at, entry)
						at = entry
					}
					emit("FMOVS (%s), F%d", at, to)
				})
				emit("ADD %s, %s", step, a)
				emit("ADD %s, %s", down, b)
			})
			for _, sums := range t.sums {
				unlessZero(adding, func() {
					load(t.a, c, 0)
					fadd32.each(sums, sums, t.a)
				})
				store(sums, c, 0)
				emit("ADD %s, %s", step, c)
				emit("ADD %s, %s", across, firstColumn)
			}
		})
	})
}

func dot32() {
	a, b, x, y, sums := base("a"), base("b"), newVectors(4), newVectors(4), newVectors(4)
	zero.each(sums)
	countDown(length("a"), 4*len(sums), func() {
		loadNext(x, a)
		loadNext(y, b)
		fmla32.each(sums, x, y)
	})
	total := faddp32.fold(faddp32.fold(fadd32.fold(fadd32.fold(sums))))[0]
	emit("FMOVS F%d, %s", total, address(current.signature.Results().At(0)))
}

// A packer copies 4×4 squares, down each strip of four columns in turn.
type packer struct {
	name string
	size int // of an entry of dst
}

func (p packer) define(suffix, contiguous string, transposed bool) {
	signature := fmt.Sprintf("(dst *float%d, dstStride int, alpha float64, src *float64, srcStride, rows, cols int)", 8*p.size)
	define(p.name+suffix, signature, "is a squarePacker's loop for a source whose "+contiguous+" are contiguous.", func() {
		dst, dstStride, src, srcStride := word("dst"), stride("dstStride", p.size), word("src"), stride("srcStride", 8)
		alpha, line := broadcast("alpha"), newGeneral()
		overLines := func(first, stride general, square []vector, do func(two []vector, at general)) {
			for i, at := 0, first; i < 4; i, at = i+1, line {
				do(square[2*i:][:2], at)
				if i < 3 {
					emit("ADD %s, %s, %s", stride, at, line)
				}
			}
		}
		nextSquare := func(pointer general, alongStride bool) {
			if alongStride {
				emit("ADD %s<<2, %s", srcStride, pointer)
			} else {
				advance(pointer, 32)
			}
		}
		countDown(word("cols"), 4, func() {
			from, to, square := copyOf(src), copyOf(dst), newVectors(8)
			countDown(word("rows"), 4, func() {
				overLines(from, srcStride, square, func(two []vector, at general) { load(two, at, 0) })
				fmul.each(square, square, all(alpha))
				if transposed {
					square = transpose(square)
				}
				overLines(to, dstStride, square, p.store)
				nextSquare(from, transposed)
				advance(to, 4*p.size)
			})
			nextSquare(src, !transposed)
			emit("ADD %s<<2, %s", dstStride, dst)
		})
	})
}

// store writes four entries, rounding them to float32 if dst holds those.
func (p packer) store(column []vector, to general) {
	if p.size == 4 {
		fcvtn(column[0], column[0])
		fcvtn2(column[0], column[1])
		column = column[:1]
	}
	store(column, to, 0)
}

// transpose returns the columns of a square, given its rows. Each is two vectors.
func transpose(rows []vector) []vector {
	columns := newVectors(8)
	for j := range 4 {
		for half := range 2 {
			[]instruction{zip1, zip2}[j%2](columns[2*j+half], rows[4*half+j/2], rows[4*half+2+j/2])
		}
	}
	return columns
}
