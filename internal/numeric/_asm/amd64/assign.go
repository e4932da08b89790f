package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	blockCols = 32

	// Predicates of VCMPPD.
	less            = 0x11
	notGreaterEqual = 0x19 // true for NaN
)

func assignKernels() {
	for _, t := range targets {
		t.lower()
		t.mark()
		t.subtract()
		t.rank()
	}
}

// fresh returns a new virtual register.
func (t target) fresh() reg.VecVirtual {
	if t == avx512 {
		return ZMM()
	}
	return YMM()
}

func (t target) blockVectors() int { return blockCols / t.lanes() }

// at addresses the kth vector from base.
func (t target) at(base reg.Register, k int) Mem { return Mem{Base: base, Disp: t.bytes * k} }

func (t target) load(base reg.Register, k int) reg.VecVirtual {
	x := t.fresh()
	VMOVUPD(t.at(base, k), x)
	return x
}

func (t target) broadcast(param string) reg.VecVirtual {
	x := t.fresh()
	VBROADCASTSD(Load(Param(param), XMM()), x)
	return x
}

// eachBlock emits a loop over the blocks of the parameter row and of a second slice.
func eachBlock(second string, body func(row, other reg.Register)) {
	row, other := base("row"), base(second)
	left := length("row")
	JMP(LabelRef("test"))
	Label("block")
	body(row, other)
	ADDQ(U32(8*blockCols), row)
	ADDQ(U32(8*blockCols), other)
	Label("test")
	SUBQ(U8(blockCols), left)
	JGE(LabelRef("block"))
}

func (t target) net(row, price reg.Register, k int) reg.VecVirtual {
	x := t.load(row, k)
	VSUBPD(t.at(price, k), x, x)
	return x
}

func (t target) lower() {
	t.define("lower", "(minima *[32]float64, row, price []float64)", "is lowerPortable for whole blocks.")
	out := word("minima")
	minima := make([]reg.VecVirtual, t.blockVectors())
	for k := range minima {
		minima[k] = t.load(out, k)
	}
	eachBlock("price", func(row, price reg.Register) {
		for k, least := range minima {
			VMINPD(least, t.net(row, price, k), least) // In this order, NaN and ties keep least.
		}
	})
	for k, least := range minima {
		VMOVUPD(least, t.at(out, k))
	}
	leave()
}

func (t target) mark() {
	t.define("mark", "(marks []uint32, row, price []float64, limit float64)", "is markPortable for whole blocks.")
	out, limit := base("marks"), t.broadcast("limit")
	eachBlock("price", func(row, price reg.Register) {
		marks := GP32()
		XORL(marks, marks)
		for k := range t.blockVectors() {
			net, bits := t.net(row, price, k), GP32()
			if t == avx512 {
				mask := K()
				VCMPPD(U8(notGreaterEqual), limit, net, mask)
				KMOVB(mask, bits)
			} else {
				VCMPPD(U8(notGreaterEqual), limit, net, net)
				VMOVMSKPD(net, bits)
			}
			SHLL(U8(k*t.lanes()), bits)
			ORL(bits, marks)
		}
		MOVL(marks, Mem{Base: out})
		ADDQ(U8(4), out)
	})
	leave()
}

func (t target) subtract() {
	t.define("subtract", "(row, colTerm []float64, rowTerm float64)", "is subtractPortable for whole blocks.")
	rowTerm := t.broadcast("rowTerm")
	eachBlock("colTerm", func(row, colTerm reg.Register) {
		for k := range t.blockVectors() {
			x := t.fresh()
			VADDPD(t.at(colTerm, k), rowTerm, x)
			VSUBPD(t.at(row, k), x, x)
			VMOVUPD(x, t.at(row, k))
		}
	})
	leave()
}

func (t target) rank() {
	t.define("rank", "(ranks *[32]int64, values *[32]float64)", "is rankPortable for whole blocks.")
	out, values := word("ranks"), word("values")
	ranks := make([]reg.VecVirtual, t.blockVectors())
	for k := range ranks {
		ranks[k] = t.fresh()
		VXORPD(ranks[k], ranks[k], ranks[k])
	}
	lane, other := GP64(), t.fresh()
	MOVQ(U32(blockCols-1), lane)
	Label("lane")
	VBROADCASTSD(indexed(values, lane), other)
	for k, rank := range ranks {
		below := t.fresh() // -1 where other is below the value
		if t == avx512 {
			mask := K()
			VCMPPD(U8(less), t.at(values, k), other, mask)
			VPMOVM2Q(mask, below)
		} else {
			VCMPPD(U8(less), t.at(values, k), other, below)
		}
		VPSUBQ(below, rank, rank)
	}
	DECQ(lane)
	JGE(LabelRef("lane"))
	for k, rank := range ranks {
		VMOVUPD(rank, t.at(out, k))
	}
	leave()
}
