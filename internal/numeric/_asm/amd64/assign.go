package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	blockCols = 32

	// Predicates of VCMPPD.
	less         = 1
	notLessEqual = 6 // true for NaN

	// heldVectors is the most results that a loop keeps in registers. SSE2 takes two passes over a block.
	heldVectors = 8
)

func assignKernels() {
	for _, t := range targets {
		t.lower()
		t.mark()
		t.subtract()
		t.rank()
	}
}

func (t target) blockVectors() int { return blockCols / t.lanes() }

// eachPass runs body for each part of a block that fits in the registers, from vector first on.
func (t target) eachPass(body func(first int, held []reg.VecVirtual)) {
	for first := 0; first < t.blockVectors(); first += heldVectors {
		held := make([]reg.VecVirtual, min(heldVectors, t.blockVectors()))
		for k := range held {
			held[k] = t.fresh()
		}
		body(first, held)
	}
}

// at addresses the kth vector from base.
func (t target) at(base reg.Register, k int) Mem { return Mem{Base: base, Disp: t.bytes * k} }

func (t target) load(base reg.Register, k int) reg.VecVirtual {
	x := t.fresh()
	t.move(t.at(base, k), x)
	return x
}

func (t target) broadcast(param string) reg.VecVirtual {
	x := t.fresh()
	t.splat(scalar(param), x)
	return x
}

// eachBlock emits a loop over the blocks of the parameter row and of a second slice.
func eachBlock(loop, second string, body func(row, other reg.Register)) {
	row, other := base("row"), base(second)
	left := length("row")
	JMP(LabelRef(loop + "Test"))
	Label(loop)
	body(row, other)
	ADDQ(U32(8*blockCols), row)
	ADDQ(U32(8*blockCols), other)
	Label(loop + "Test")
	SUBQ(U8(blockCols), left)
	JGE(LabelRef(loop))
}

func (t target) net(row, price reg.Register, k int) reg.VecVirtual {
	x := t.load(row, k)
	t.sub(t.at(price, k), x, x)
	return x
}

func (t target) lower() {
	t.define("lower", "(minima *[32]float64, row, price []float64)", "is lowerPortable for whole blocks.")
	out := word("minima")
	t.eachPass(func(first int, minima []reg.VecVirtual) {
		for k, least := range minima {
			t.move(t.at(out, first+k), least)
		}
		eachBlock(fmt.Sprint("block", first), "price", func(row, price reg.Register) {
			for k, least := range minima {
				t.least(least, t.net(row, price, first+k), least) // In this order, NaN and ties keep least.
			}
		})
		for k, least := range minima {
			t.move(least, t.at(out, first+k))
		}
	})
	t.leave()
}

func (t target) mark() {
	t.define("mark", "(marks []uint32, row, price []float64, limit float64)", "is markPortable for whole blocks.")
	out, limit := base("marks"), t.broadcast("limit")
	eachBlock("block", "price", func(row, price reg.Register) {
		marks := GP32()
		XORL(marks, marks)
		for k := range t.blockVectors() {
			net, bits := t.net(row, price, k), GP32()
			if t == avx512 {
				mask := K()
				VCMPPD(U8(notLessEqual), net, limit, mask)
				KMOVB(mask, bits)
			} else {
				below := t.fresh()
				t.compare(notLessEqual, limit, net, below)
				if t == sse2 {
					MOVMSKPD(below, bits)
				} else {
					VMOVMSKPD(below, bits)
				}
			}
			SHLL(U8(k*t.lanes()), bits)
			ORL(bits, marks)
		}
		MOVL(marks, Mem{Base: out})
		ADDQ(U8(4), out)
	})
	t.leave()
}

func (t target) subtract() {
	t.define("subtract", "(row, colTerm []float64, rowTerm float64)", "is subtractPortable for whole blocks.")
	rowTerm := t.broadcast("rowTerm")
	eachBlock("block", "colTerm", func(row, colTerm reg.Register) {
		for k := range t.blockVectors() {
			x := t.fresh()
			t.add(t.at(colTerm, k), rowTerm, x)
			t.sub(t.at(row, k), x, x)
			t.move(x, t.at(row, k))
		}
	})
	t.leave()
}

func (t target) rank() {
	t.define("rank", "(ranks *[32]int64, values *[32]float64)", "is rankPortable for whole blocks.")
	out, values := word("ranks"), word("values")
	t.eachPass(func(first int, ranks []reg.VecVirtual) {
		for _, rank := range ranks {
			t.zero(rank)
		}
		lane, other, loop := GP64(), t.fresh(), fmt.Sprint("lane", first)
		MOVQ(U32(blockCols-1), lane)
		Label(loop)
		t.splat(indexed(values, lane), other)
		for k, rank := range ranks {
			below := t.fresh()
			t.compare(less, other, t.at(values, first+k), below)
			t.subInt64(below, rank, rank)
		}
		DECQ(lane)
		JGE(LabelRef(loop))
		for k, rank := range ranks {
			t.move(rank, t.at(out, first+k))
		}
	})
	t.leave()
}
