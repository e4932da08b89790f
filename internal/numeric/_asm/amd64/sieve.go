package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const sieveBlockBytes = 64

func sieveKernels() {
	sse2.markBelow()
	avx2.markBelow()
}

func (t target) markBelow() {
	t.define("markBelow", "(marks *uint32, a, b, terms *int16, blocks int, factor, limit int16) uint64", "is markBelow.")
	marks, a, b, terms, left := word("marks"), word("a"), word("b"), word("terms"), word("blocks")
	factor, limit := t.fresh(), t.fresh()
	t.splat16("factor", factor)
	t.splat16("limit", limit)
	offset, marked, signs := GP64(), GP64(), GP32()
	XORQ(offset, offset)
	XORQ(marked, marked)
	below := func(from int) reg.Register {
		sum, result := t.fresh(), t.fresh()
		t.mulHighInt16(Mem{Base: a, Index: offset, Scale: 1, Disp: from}, factor, sum)
		for _, part := range []reg.Register{b, terms} {
			t.addInt16(Mem{Base: part, Index: offset, Scale: 1, Disp: from}, sum, sum)
		}
		t.greaterInt16(sum, limit, result)
		return result
	}
	// pairSigns leaves a bit for each entry of two vectors.
	pairSigns := func(from int, to reg.Register) {
		low, high := below(from), below(from+t.bytes)
		if t == sse2 {
			PACKSSWB(high, low)
			PMOVMSKB(low, to)
			return
		}
		VPACKSSWB(high, low, low)
		VPERMQ(U8(0b11_01_10_00), low, low) // The halves were packed apart.
		VPMOVMSKB(low, to)
	}
	Label("block")
	pairSigns(0, signs)
	if t == sse2 {
		upper := GP32()
		pairSigns(sieveBlockBytes/2, upper)
		SHLL(Imm(16), upper)
		ORL(upper, signs)
	}
	MOVL(signs, Mem{Base: marks})
	NEGL(signs) // carries unless it is 0
	ADCQ(marked, marked)
	ADDQ(Imm(4), marks)
	ADDQ(Imm(sieveBlockBytes), offset)
	DECQ(left)
	JNE(LabelRef("block"))
	Store(marked, ReturnIndex(0))
	t.leave()
}

// splat16 copies an int16 argument to every lane.
func (t target) splat16(name string, to reg.Register) {
	if t != sse2 {
		VPBROADCASTW(scalar(name), to)
		return
	}
	MOVD(Load(Param(name), GP32()), to)
	PSHUFLW(U8(0), to, to)
	PSHUFD(U8(0), to, to)
}
