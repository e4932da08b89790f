package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tileVectors is the height of a full tile, in vectors.
const tileVectors = 3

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
	for _, size := range []int{8, 4} {
		packPlain(size)
		packTransposed(size)
	}
}

// cols is the width of a tile.
func (t target) cols() int { return t.lanes() }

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
		leave()
	})
}

func (t target) clearSums(vectors int) {
	for j := range t.cols() {
		for v := range vectors {
			VXORPD(t.sum(v, j), t.sum(v, j), t.sum(v, j))
		}
	}
}

// moveSums loads the sums from c or stores them to it. The last vector of each
// column is masked, since the tile may end inside it.
func (t target) moveSums(vectors int, laneNumbers Mem, store bool) {
	last, mask, live := vectors-1, t.aVector(0), word("rows")
	SUBQ(U8(last*t.lanes()), live)
	VMOVQ(live, mask.(reg.Vec).AsX())
	VPBROADCASTQ(mask.(reg.Vec).AsX(), mask)
	masked := func(from, to Op) { VMASKMOVPD(from, mask, to) }
	if t == avx512 {
		VPCMPGTQ(laneNumbers, mask, reg.K1)
		masked = func(from, to Op) { VMOVUPD(from, reg.K1, to) }
	} else {
		VPCMPGTQ(laneNumbers, mask, mask)
	}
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
				VMOVUPD(from, to)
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
	for v := range vectors {
		VMOVUPD(Mem{Base: a, Disp: v * t.bytes}, t.aVector(v))
	}
	for j, column := range columns {
		VBROADCASTSD(indexed(b, column), t.bEntry())
		t.addColumn(vectors, j)
	}
	PREFETCHT1(Mem{Base: b, Disp: 128}) // if b is transposed, a later tile's columns
	ADDQ(U32(tileVectors*t.bytes), a)
	LEAQ(indexed(b, bStep), b)
	DECQ(depth)
	JNZ(LabelRef(loop))
}

func (t target) addColumn(vectors, j int) {
	for v := range vectors {
		VFMADD231PD(t.aVector(v), t.bEntry(), t.sum(v, j))
	}
}

func (t target) peak() {
	t.define("peak", "(depth int)", "does the arithmetic of a full tile and no loads. It is the benchmarks' yardstick.")
	t.clearSums(tileVectors)
	for v := range tileVectors + 1 {
		VXORPD(t.aVector(v), t.aVector(v), t.aVector(v))
	}
	depth := word("depth")
	Label("step")
	for j := range t.cols() {
		t.addColumn(tileVectors, j)
	}
	DECQ(depth)
	JNZ(LabelRef("step"))
	leave()
}

// maxRun is the distance between the columns of b in a float32 tile.
const maxRun = 208

func (t target) multiply32() {
	t.define("multiply32", "(a, b *float32, c *float64, rows, depth, cStride int, add bool)",
		fmt.Sprintf("is a kernel32's multiply for a %d×%d tile.", 2*tileVectors*t.lanes(), t.cols()))
	byHeight(2*t.lanes(), func(vectors int, label string) {
		t.clearSums(vectors)
		a, b, depth := word("a"), word("b"), word("depth")
		Label(label + "Step")
		for v := range vectors {
			VMOVUPS(Mem{Base: a, Disp: v * t.bytes}, t.aVector(v))
		}
		for j := range t.cols() {
			VBROADCASTSS(Mem{Base: b, Disp: 4 * j * maxRun}, t.bEntry())
			for v := range vectors {
				VFMADD231PS(t.aVector(v), t.bEntry(), t.sum(v, j))
			}
		}
		ADDQ(U32(tileVectors*t.bytes), a)
		ADDQ(U8(4), b)
		DECQ(depth)
		JNZ(LabelRef(label + "Step"))

		ifAdding(label+"Set", func() { t.widenSums(vectors, true) })
		t.widenSums(vectors, false)
	})
}

// widenSums stores the sums in c as float64, or adds them to it, and returns from the kernel.
func (t target) widenSums(vectors int, add bool) {
	c, stride, wide := word("c"), word("cStride"), t.bEntry()
	extract := func(ops ...Op) { VEXTRACTF128(ops[0], ops[1], ops[2]) }
	if t == avx512 {
		extract = VEXTRACTF64X4
	}
	for j := range t.cols() {
		for part := range 2 * vectors {
			sum, entries := j*tileVectors+part/2, Mem{Base: c, Disp: part * t.bytes}
			if part%2 == 1 {
				extract(U8(1), t.vec(sum), t.half(sum))
			}
			VCVTPS2PD(t.half(sum), wide)
			if add {
				VADDPD(entries, wide, wide)
			}
			VMOVUPD(wide, entries)
		}
		LEAQ(indexed(c, stride), c)
	}
	leave()
}
