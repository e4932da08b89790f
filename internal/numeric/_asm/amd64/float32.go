package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// pad32 is the number of float32s that every column is padded to a multiple of.
const pad32 = 16

func (t target) add32(ops ...Op) { t.commuting(VADDPS, ADDPS, ops) }

// addProduct32 adds a·b to sum, and may overwrite spare. Only a bound rests on it, so it fuses where it can.
func (t target) addProduct32(a Op, b, sum, spare reg.Register) {
	if t != sse2 {
		VFMADD231PS(a, b, sum)
		return
	}
	t.commuting(VMULPS, MULPS, []Op{a, b, spare})
	ADDPS(spare, sum)
}

// stride32 loads a count of float32s, in bytes.
func stride32(name string) reg.Register {
	stride := word(name)
	SHLQ(U8(2), stride)
	return stride
}

func (t target) multiply32() {
	t.define("multiply32", "(a, b, c *float32, rows, depth, cols, stride, bDown, bAcross int, add bool)",
		fmt.Sprintf("is a kernel32's multiply for tiles of %d×%d.", 2*tileVectors*t.lanes(), t.cols()))
	byHeight(2*t.lanes(), func(vectors int, label string) {
		firstColumn, c, cols := word("b"), word("c"), word("cols")
		stride, across := stride32("stride"), stride32("bAcross")
		Label(label + "Next")
		t.clearSums(vectors)
		t.accumulate32(vectors, label+"Step", firstColumn, stride, across)
		eachSum := func(c reg.Register, do func(sum reg.Register, home Mem)) {
			for j := range t.cols() {
				for v := range vectors {
					do(t.sum(v, j), t.at(c, v))
				}
				ADDQ(stride, c)
			}
		}
		ifAdding(label+"Store", func() {
			old := GP64()
			MOVQ(c, old)
			eachSum(old, func(sum reg.Register, home Mem) { t.add32(home, sum, sum) })
		})
		eachSum(c, func(sum reg.Register, home Mem) { t.move(sum, home) })
		LEAQ(Mem{Base: firstColumn, Index: across, Scale: uint8(t.cols())}, firstColumn)
		SUBQ(U8(t.cols()), cols)
		JG(LabelRef(label + "Next"))
		t.leave()
	})
}

// accumulate32 adds a·b to the sums, one inner index at a time. One pointer serves four columns of b.
func (t target) accumulate32(vectors int, loop string, firstColumn, stride, across reg.Register) {
	a, depth, down := word("a"), word("depth"), stride32("bDown")
	var pointers []reg.Register
	for j := 0; j < t.cols(); j += 4 {
		pointer := GP64()
		if j == 0 {
			MOVQ(firstColumn, pointer)
		} else {
			LEAQ(Mem{Base: firstColumn, Index: across, Scale: uint8(j)}, pointer)
		}
		pointers = append(pointers, pointer)
	}
	columns, held := four(pointers[0], across), tileVectors
	if t == sse2 {
		held = lastVector
	}
	Label(loop)
	entries := t.loadColumn(a, vectors, held)
	for j := range t.cols() {
		column := columns[j%4]
		column.Base = pointers[j/4]
		t.splat32(column, t.bEntry())
		for v, entry := range entries {
			t.addProduct32(entry, t.bEntry(), t.sum(v, j), t.aVector(lastVector))
		}
	}
	PREFETCHT1(t.at(a, 2*tileVectors-1)) // the strip below
	ADDQ(stride, a)
	for _, pointer := range pointers {
		ADDQ(down, pointer)
	}
	DECQ(depth)
	JNZ(LabelRef(loop))
}

// dot32 has a sum for each of pad32 entries. The AVX2 one also serves AVX-512.
func (t target) dot32() {
	t.define("dot32", "(a, b []float32) float32", "is a kernel32's dot.")
	const entry, firstSum = 0, 1
	a, b, left, parts := base("a"), base("b"), length("a"), 4*pad32/t.bytes
	for part := range parts {
		t.zero(t.vec(firstSum + part))
	}
	Label("loop")
	for part := range parts {
		t.move(t.at(a, part), t.vec(entry))
		t.addProduct32(t.at(b, part), t.vec(entry), t.vec(firstSum+part), t.vec(entry))
	}
	ADDQ(U8(4*pad32), a)
	ADDQ(U8(4*pad32), b)
	SUBQ(U8(pad32), left)
	JG(LabelRef("loop"))
	t.fold32(t.add32, firstSum, parts)
	t.clearUpperHalves()
	Store(sse2.vec(firstSum), ReturnIndex(0))
	RET()
}

// fold32 combines the float32s of so many registers, in pairs, into the lowest of the first. It overwrites register 0.
func (t target) fold32(combine func(...Op), first, count int) {
	t.foldToPairs(combine, first, count)
	t.combineLanes(combine, otherPair, first, first)
}

// Shuffles of four lanes, which exchange the two of each pair and the two pairs.
const withinPair, otherPair = U8(0b10110001), U8(0b01001110)

// foldToPairs stops one step short of fold32, with the results of entries 0 and 1 of every four in lane 0, and of the others in lane 2.
func (t target) foldToPairs(combine func(...Op), first, count int) {
	for half := count / 2; half > 0; half /= 2 {
		for part := range half {
			combine(t.vec(first+half+part), t.vec(first+part), t.vec(first+part))
		}
	}
	if t == avx2 {
		t.upperHalf(first, 0)
		combine(sse2.vec(0), sse2.vec(first), sse2.vec(first))
	}
	t.combineLanes(combine, withinPair, first, first)
}

// combineLanes combines the four low lanes of a register with a shuffle of them. It overwrites register 0.
func (t target) combineLanes(combine func(...Op), shuffle U8, from, to int) {
	if t == sse2 {
		PSHUFD(shuffle, sse2.vec(from), sse2.vec(0))
	} else {
		VPSHUFD(shuffle, sse2.vec(from), sse2.vec(0))
	}
	combine(sse2.vec(0), sse2.vec(from), sse2.vec(to))
}
