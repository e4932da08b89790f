package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tileVectors is the height of a full tile, in vectors.
const tileVectors = 3

// lastVector of a column of a stays in memory when its register is needed for the products.
const lastVector = tileVectors - 1

func matrixKernels() {
	laneNumbers := GLOBL("laneNumbers", RODATA|NOPTR)
	for lane := range 8 {
		DATA(8*lane, U64(lane))
	}
	for _, t := range targets {
		t.multiply(laneNumbers)
		t.peak()
		t.multiply32()
	}
	for _, t := range []target{sse2, avx2} {
		t.dot32()
		for _, size := range []int{8, 4} {
			t.packPlain(size)
			t.packTransposed(size)
		}
	}
}

// cols is the width of a tile.
func (t target) cols() int { return max(t.lanes(), 4) }

// The registers hold the sums, then a column of a, then an entry of b.
func (t target) sum(v, j int) reg.Register  { return t.vec(j*tileVectors + v) }
func (t target) aVector(v int) reg.Register { return t.sum(v, t.cols()) }
func (t target) bEntry() reg.Register       { return t.aVector(tileVectors) }

// byHeight emits body for each height of a tile, in vectors of so many rows, and jumps to the least that covers the argument rows.
func byHeight(lanes int, body func(vectors int, label string)) {
	rows := word("rows")
	for vectors := 1; vectors < tileVectors; vectors++ {
		CMPQ(rows, U8(vectors*lanes))
		JLE(LabelRef(fmt.Sprint("tile", vectors)))
	}
	for vectors := tileVectors; vectors > 0; vectors-- {
		label := fmt.Sprint("tile", vectors)
		Label(label)
		body(vectors, label)
	}
}

// ifAdding emits body, which runs if the argument add is true, and then the label.
func ifAdding(label string, body func()) {
	add := word("add")
	TESTQ(add, add)
	JZ(LabelRef(label))
	body()
	Label(label)
}

func (t target) multiply(laneNumbers Mem) {
	t.define("multiply", "(a, b, c *float64, rows, depth, bStep int, bCols, cCols *[8]int, add bool)",
		fmt.Sprintf("is multiplyGo for a %d×%d tile.", tileVectors*t.lanes(), t.cols()))
	byHeight(t.lanes(), func(vectors int, label string) {
		t.clearSums(vectors)
		ifAdding(label+"Start", func() { t.moveSums(vectors, laneNumbers, false) })
		t.accumulate(vectors, label+"Step")
		t.moveSums(vectors, laneNumbers, true)
		t.leave()
	})
}

func (t target) clearSums(vectors int) {
	for j := range t.cols() {
		for v := range vectors {
			t.zero(t.sum(v, j))
		}
	}
}

// partialMove returns a function that loads or stores the first live lanes of a vector.
func (t target) partialMove(live reg.Register, laneNumbers Mem, store bool) func(from, to Op) {
	if t == sse2 {
		// The upper lane has the address of the last live entry. It is stored first, so the lower lane has the last word.
		return func(from, to Op) {
			if store {
				MOVHPD(from, lastOf(to.(Mem), live))
				MOVLPD(from, to)
			} else {
				MOVQ(from, to)
				MOVHPD(lastOf(from.(Mem), live), to)
			}
		}
	}
	mask := t.aVector(0)
	VMOVQ(live, mask.(reg.Vec).AsX())
	VPBROADCASTQ(mask.(reg.Vec).AsX(), mask)
	if t == avx512 {
		VPCMPGTQ(laneNumbers, mask, reg.K1)
		return func(from, to Op) { t.move(from, reg.K1, to) }
	}
	VPCMPGTQ(laneNumbers, mask, mask)
	return func(from, to Op) { VMASKMOVPD(from, mask, to) }
}

// lastOf addresses the last of count float64s that start at first.
func lastOf(first Mem, count reg.Register) Mem {
	start := GP64()
	LEAQ(first, start)
	return indexed(start, count).Offset(-8)
}

// moveSums loads the sums from c or stores them to it. The tile may end inside the last vector of each column.
func (t target) moveSums(vectors int, laneNumbers Mem, store bool) {
	last, live := vectors-1, word("rows")
	SUBQ(U8(last*t.lanes()), live)
	masked := t.partialMove(live, laneNumbers, store)
	c, cCols, column := word("c"), word("cCols"), GP64()
	for j := range t.cols() {
		MOVQ(Mem{Base: cCols, Disp: 8 * j}, column)
		for v := range vectors {
			entries := Mem{Base: c, Index: column, Scale: 8, Disp: v * t.bytes}
			var from, to Op = t.sum(v, j), entries
			if !store {
				from, to = to, from
				PREFETCHT0(entries.Offset(tileVectors * t.bytes)) // the tile below
			}
			if v == last {
				masked(from, to)
			} else {
				t.move(from, to)
			}
		}
	}
}

// accumulate adds a·b to the sums, one inner index at a time.
func (t target) accumulate(vectors int, loop string) {
	bCols := word("bCols")
	columns := make([]reg.Register, t.cols())
	for j := range columns {
		columns[j] = GP64()
		MOVQ(Mem{Base: bCols, Disp: 8 * j}, columns[j])
	}
	a, b, bStep, depth := word("a"), word("b"), word("bStep"), word("depth")
	Label(loop)
	entries := t.loadColumn(a, vectors, lastVector)
	for j, column := range columns {
		t.splat(indexed(b, column), t.bEntry())
		t.addColumn(entries, j)
	}
	PREFETCHT1(Mem{Base: b, Disp: 128}) // if b is transposed, a later tile's columns
	ADDQ(U32(tileVectors*t.bytes), a)
	LEAQ(indexed(b, bStep), b)
	DECQ(depth)
	JNZ(LabelRef(loop))
}

// loadColumn returns the vectors of a column of a, of which so many are held in registers.
func (t target) loadColumn(a reg.Register, vectors, held int) (entries []Op) {
	for v := range vectors {
		entries = append(entries, t.at(a, v))
		if v < held {
			t.move(entries[v], t.aVector(v))
			entries[v] = t.aVector(v)
		}
	}
	return entries
}

// addColumn adds entries times b's entry to column j of the sums. It does not fuse the two steps,
// as a processor without FMA could not give the same bits in any tolerable time.
func (t target) addColumn(entries []Op, j int) {
	product := t.aVector(lastVector)
	for v, entry := range entries {
		t.mul(entry, t.bEntry(), product)
		t.add(product, t.sum(v, j), t.sum(v, j))
	}
}

func (t target) peak() {
	t.define("peak", "(depth int)", "does the arithmetic of a full tile and no loads. It is the benchmarks' yardstick.")
	t.clearSums(tileVectors)
	for v := range tileVectors + 1 {
		t.zero(t.aVector(v))
	}
	depth := word("depth")
	Label("step")
	for j := range t.cols() {
		t.addColumn([]Op{t.aVector(0), t.aVector(1), t.aVector(0)}, j)
	}
	DECQ(depth)
	JNZ(LabelRef("step"))
	t.leave()
}
