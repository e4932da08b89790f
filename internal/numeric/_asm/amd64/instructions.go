package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The kernels are written in AVX's form: two sources, either of which survives, and then the destination.
// These methods spell that in SSE2 too, where the destination is a source and memory operands must be aligned.

func (t target) add(ops ...Op)          { t.commuting(VADDPD, ADDPD, ops) }
func (t target) mul(ops ...Op)          { t.commuting(VMULPD, MULPD, ops) }
func (t target) and(ops ...Op)          { t.commuting(VANDPD, ANDPD, ops) }
func (t target) or(ops ...Op)           { t.commuting(VORPD, ORPD, ops) }
func (t target) xor(ops ...Op)          { t.commuting(VXORPD, XORPD, ops) }
func (t target) addInt64(ops ...Op)     { t.commuting(VPADDQ, PADDQ, ops) }
func (t target) addInt32(ops ...Op)     { t.commuting(VPADDD, PADDL, ops) }
func (t target) addInt16(ops ...Op)     { t.commuting(VPADDW, PADDW, ops) }
func (t target) mulHighInt16(ops ...Op) { t.commuting(VPMULHW, PMULHW, ops) }
func (t target) dotInt16(ops ...Op)     { t.commuting(VPMADDWD, PMADDWL, ops) }

func (t target) sub(ops ...Op)          { t.ordered(VSUBPD, SUBPD, ops) }
func (t target) div(ops ...Op)          { t.ordered(VDIVPD, DIVPD, ops) }
func (t target) least(ops ...Op)        { t.ordered(VMINPD, MINPD, ops) }
func (t target) subInt64(ops ...Op)     { t.ordered(VPSUBQ, PSUBQ, ops) }
func (t target) greaterInt32(ops ...Op) { t.ordered(VPCMPGTD, PCMPGTL, ops) }
func (t target) greaterInt16(ops ...Op) { t.ordered(VPCMPGTW, PCMPGTW, ops) }
func (t target) shiftLeft(ops ...Op)    { t.ordered(VPSLLQ, PSLLQ, ops) }
func (t target) shiftRight(ops ...Op)   { t.ordered(VPSRLQ, PSRLQ, ops) }
func (t target) lowLanes(ops ...Op)     { t.ordered(VUNPCKLPD, UNPCKLPD, ops) }
func (t target) highLanes(ops ...Op)    { t.ordered(VUNPCKHPD, UNPCKHPD, ops) }

func (t target) move(ops ...Op)      { t.either(VMOVUPD, MOVUPS, ops...) }
func (t target) sqrt(ops ...Op)      { t.either(VSQRTPD, SQRTPD, ops...) }
func (t target) zero(x reg.Register) { t.xor(x, x, x) }

// compare sets each lane of dst to −1 if a and b are related by the predicate, and to 0 if not.
func (t target) compare(predicate U8, a, b Op, dst reg.Register) {
	if t == avx512 {
		mask := K()
		VCMPPD(predicate, b, a, mask)
		VPMOVM2Q(mask, dst)
		return
	}
	t.ordered(func(ops ...Op) { VCMPPD(predicate, ops[0], ops[1], ops[2]) }, func(b, a Op) { CMPPD(b, a, predicate) }, []Op{b, a, dst})
}

// splat copies a float64 to every lane, and splat32 any four bytes.
func (t target) splat(from Mem, to reg.Register) {
	if t != sse2 {
		VBROADCASTSD(from, to)
		return
	}
	MOVQ(from, to)
	UNPCKLPD(to, to)
}

func (t target) splat32(from Mem, to reg.Register) {
	if t != sse2 {
		VBROADCASTSS(from, to)
		return
	}
	MOVSS(from, to)
	PSHUFD(U8(0), to, to)
}

// upperHalf copies the upper half of register from to the lower half of register to.
func (t target) upperHalf(from, to int) {
	switch t {
	case sse2:
		MOVHLPS(t.vec(from), t.vec(to))
	case avx2:
		VEXTRACTF128(U8(1), t.vec(from), t.half(to))
	case avx512:
		VEXTRACTF64X4(U8(1), t.vec(from), t.half(to))
	}
}

// either emits an instruction whose two forms take the same operands.
func (t target) either(avx func(...Op), sse func(from, to Op), ops ...Op) {
	if t == sse2 {
		sse(ops[0], ops[1])
	} else {
		avx(ops...)
	}
}

// commuting is ordered for an instruction whose sources may change places, which often saves a move.
func (t target) commuting(avx func(...Op), sse func(from, to Op), ops []Op) {
	second, first, dst := ops[0], ops[1], ops[2]
	if t == sse2 && first != dst && (second == dst || IsMem(second)) {
		ops = []Op{first, second, dst}
	}
	t.ordered(avx, sse, ops)
}

func (t target) ordered(avx func(...Op), sse func(from, to Op), ops []Op) {
	if t != sse2 {
		avx(ops...)
		return
	}
	second, first, dst := ops[0], ops[1], ops[2]
	if IsMem(second) || second == dst && first != dst {
		saved := XMM()
		MOVUPS(second, saved)
		second = saved
	}
	if first != dst {
		MOVUPS(first, dst)
	}
	sse(second, dst)
}
