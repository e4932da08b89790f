package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var shortOnes, byteSigns, notSign32 Mem

// byteKernels emits the screen's loops for rows of int8. SSE2 cannot multiply those, and AVX-512 differs only in its sweep.
func byteKernels() {
	shortOnes, byteSigns, notSign32 = ConstData("shortOnes", U32(0x00010001)), ConstData("byteSigns", U32(0x80808080)), ConstData("notSign32", U32(1<<31-1))
	avx2.sweep(true)
	avx512.sweep(true)
	roundBytes()
	measure()
}

// multiplyBytes sets the sums to the products of the patch's rows and columns. Each is two int16 until the end, which start from the column's first word.
func (p patch) multiplyBytes(tile, tileEnd, panel reg.Register) {
	eachSum := func(do func(sum reg.Register, c int)) {
		for r := range p.rows {
			for c := range p.vectors {
				do(p.total(r, c), c)
			}
		}
	}
	p.loadColumns(panel)
	eachSum(func(sum reg.Register, c int) { p.move(p.spare(c), sum) })
	p.addProducts(tile, tileEnd, panel, 1)
	p.splat32(shortOnes, p.spare(0))
	eachSum(func(sum reg.Register, _ int) { p.dotInt16(p.spare(0), sum, sum) })
}

// roundBytes takes pad32 entries, and so four words, at a time.
func roundBytes() {
	avx2.define("roundBytes", "(dst []uint32, step int, row []float32, scale float32, flip uint32)", "is a byteKernels' round.")
	first, step, row, left, dst := base("dst"), stride32("step"), base("row"), length("row"), GP64()
	scale, flip, offset, start := YMM(), XMM(), XMM(), XMM()
	VBROADCASTSS(scalar("scale"), scale)
	VMOVD(Load(Param("flip"), GP32()), flip)
	VPBROADCASTD(flip, flip)
	VBROADCASTSS(byteSigns, offset)
	VPXOR(start, start, start)
	LEAQ(Mem{Base: first, Index: step, Scale: 1}, dst)
	to := four(dst, step)

	Label("loop")
	low, high, words, share := YMM(), YMM(), XMM(), XMM()
	for k, half := range []reg.Register{low, high} {
		VMULPS(avx2.at(row, k), scale, half)
		VCVTPS2DQ(half, half)
	}
	VPACKSSDW(high, low, low)
	VEXTRACTI128(U8(1), low, words)
	VPACKSSWB(words, low.AsX(), words)
	VPMADDUBSW(words, offset, share)
	VPSUBW(share, start, start)
	VPXOR(flip, words, words)
	for lane, k := range []int{0, 2, 1, 3} { // the order in which packing leaves the words
		VEXTRACTPS(U8(lane), words, to[k])
	}
	LEAQ(Mem{Base: dst, Index: step, Scale: 4}, dst)
	ADDQ(U8(4*pad32), row)
	SUBQ(U8(pad32), left)
	JG(LabelRef("loop"))

	for _, lanes := range []U8{0b1110, 0b01} {
		VPSHUFD(lanes, start, share)
		VPADDW(share, start, start)
	}
	VMOVD(start, Mem{Base: first})
	avx2.leave()
}

func measure() {
	t := avx2
	t.define("measure", "(a, b []float32, tops *[4]float32) (aa, ab, bb float32)", "is a byteKernels' measure.")
	const parts = 2
	const aa, ab, bb, aTop, bTop, results = 0, 1, 2, 3, 4, 5
	a, b, left := base("a"), base("b"), length("a")
	x, y, mask := t.vec(0), t.vec(1), t.vec(2)
	first := func(result int) int { return 3 + result*parts }
	t.splat32(notSign32, mask)
	for i := first(0); i < first(results); i++ {
		t.zero(t.vec(i))
	}
	Label("loop")
	for part := range parts {
		t.move(t.at(a, part), x)
		t.move(t.at(b, part), y)
		for k, pair := range [][2]reg.Register{{x, x}, {x, y}, {y, y}} {
			VFMADD231PS(pair[0], pair[1], t.vec(first(k)+part))
		}
		for k, entries := range []reg.Register{x, y} {
			t.and(mask, entries, entries)
			VMAXPS(entries, t.vec(first(aTop+k)+part), t.vec(first(aTop+k)+part))
		}
	}
	ADDQ(U8(4*pad32), a)
	ADDQ(U8(4*pad32), b)
	SUBQ(U8(pad32), left)
	JG(LabelRef("loop"))
	tops := Mem{Base: word("tops")}
	raise := func(slot, by int) {
		VMAXSS(tops.Offset(4*slot), sse2.vec(by), sse2.vec(by))
		VMOVSS(sse2.vec(by), tops.Offset(4*slot))
	}
	for k, row := range []struct{ square, top int }{{first(aa), first(aTop)}, {first(bb), first(bTop)}} {
		t.fold32(VMAXPS, row.top, parts)
		raise(2*k, row.top)
		t.foldToPairs(VADDPS, row.square, parts)
		t.combineLanes(VMAXPS, otherPair, row.square, row.top)
		raise(2*k+1, row.top)
		t.combineLanes(VADDPS, otherPair, row.square, row.square)
	}
	t.fold32(VADDPS, first(ab), parts)
	t.clearUpperHalves()
	for k := range aTop {
		Store(sse2.vec(first(k)), ReturnIndex(k))
	}
	RET()
}
