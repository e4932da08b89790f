package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	gapLanes   = 8
	tileRows   = 8
	panelCols  = 32
	panelBytes = 4 * panelCols // one word of every column of a panel
)

func screenKernels() {
	for _, t := range targets {
		t.moments()
		t.quantise()
		t.sweep()
		t.gaps()
	}
}

// eachVector runs body for each vector of rows up to n, with i its first row, and returns from the kernel.
func (t target) eachVector(i, n reg.Register, body func()) {
	XORQ(i, i)
	JMP(LabelRef("test"))
	Label("loop")
	body()
	ADDQ(Imm(uint64(t.bytes/8)), i)
	Label("test")
	CMPQ(i, n)
	JLT(LabelRef("loop"))
	leave()
}

func (t target) moments() {
	t.define("moments", "(aa, ab, bb, a, b []float64, weight float64)", "is moments for whole vectors of rows.")
	aa, ab, bb, a, b := base("aa"), base("ab"), base("bb"), base("a"), base("b")
	n, i := length("a"), GP64()
	weight, x, y, sum := t.vec(0), t.vec(1), t.vec(2), t.vec(3)
	VBROADCASTSD(Load(Param("weight"), reg.X0), weight)
	t.eachVector(i, n, func() {
		VMULPD(indexed(a, i), weight, x)
		VMOVUPD(indexed(b, i), y)
		for _, term := range [][3]reg.Register{{aa, x, x}, {ab, x, y}, {bb, y, y}} {
			VMULPD(term[1], term[2], sum)
			VADDPD(indexed(term[0], i), sum, sum)
			VMOVUPD(sum, indexed(term[0], i))
		}
	})
}

func (t target) gaps() {
	t.define("gaps", "(weights, ai, aj, bi, bj []float64) (square, withI, withJ float64)", "is gaps for at least one weight.")
	weights, n, l := base("weights"), length("weights"), GP64()
	ai, aj, bi, bj := base("ai"), base("aj"), base("bi"), base("bj")
	parts := 8 * gapLanes / t.bytes
	gap, term := t.vec(0), t.vec(1)
	sum := func(k, part int) int { return 2 + k*parts + part }
	for i := sum(0, 0); i < sum(3, 0); i++ {
		VXORPD(t.vec(i), t.vec(i), t.vec(i))
	}
	XORQ(l, l)
	Label("loop")
	for part := range parts {
		at := func(p reg.Register) Mem { return Mem{Base: p, Index: l, Scale: 8, Disp: part * t.bytes} }
		VMOVUPD(at(ai), gap)
		VSUBPD(at(aj), gap, gap)
		VMULPD(at(weights), gap, gap)
		for k, factor := range []Op{gap, at(bi), at(bj)} {
			VMULPD(factor, gap, term)
			VADDPD(term, t.vec(sum(k, part)), t.vec(sum(k, part)))
		}
	}
	ADDQ(Imm(gapLanes), l)
	CMPQ(l, n)
	JLT(LabelRef("loop"))
	for k := range 3 {
		upper := vector(sum(k, parts-1), 32)
		if t == avx512 {
			upper = reg.Y0
			VEXTRACTF64X4(Imm(1), t.vec(sum(k, 0)), upper)
		}
		VADDPD(upper, vector(sum(k, 0), 32), reg.Y0)
		VEXTRACTF128(Imm(1), reg.Y0, reg.X1)
		VADDPD(reg.X1, reg.X0, reg.X0)
		VHADDPD(reg.X0, reg.X0, vector(sum(k, 0), 16))
	}
	VZEROUPPER()
	for k := range 3 {
		Store(vector(sum(k, 0), 16), ReturnIndex(k))
	}
	RET()
}

func (t target) quantise() {
	t.define("quantise", "(dst []uint32, stride int, sizes []int32, src *[4][]float64, weights *[4]float64)", "is quantise for whole vectors of rows.")
	dst, sizes, i := base("dst"), base("sizes"), GP64()
	skip, n := word("stride"), length("sizes")
	SUBQ(Imm(panelCols), skip)
	src, weights := word("src"), word("weights")
	var columns [4]Mem
	for c := range columns {
		columns[c] = Mem{Base: GP64(), Index: i, Scale: 8}
		MOVQ(Mem{Base: src, Disp: 24 * c}, columns[c].Base)
		VBROADCASTSD(Mem{Base: weights, Disp: 8 * c}, t.vec(c))
	}
	t.eachVector(i, n, func() {
		for h := range 2 {
			VMULPD(columns[2*h], t.vec(2*h), t.vec(4))
			VMULPD(columns[2*h+1], t.vec(2*h+1), t.vec(5))
			VADDPD(t.vec(4), t.vec(5), t.vec(4))
			if t == avx512 {
				VCVTPD2DQ(t.vec(4), t.half(6+h))
			} else {
				VCVTPD2DQY(t.vec(4), t.half(6+h))
			}
		}
		low, high := t.half(6), t.half(7)
		size := Mem{Base: sizes, Index: i, Scale: 4}
		VPABSD(low, t.half(4))
		VPABSD(high, t.half(5))
		VPADDD(t.half(4), t.half(5), t.half(4))
		VPADDD(size, t.half(4), t.half(4))
		VMOVDQU(t.half(4), size)
		VPSLLD(Imm(16), high, high)
		VPBLENDW(Imm(0xaa), high, low, low)
		VMOVDQU(low, Mem{Base: dst, Index: i, Scale: 4})

		next := GP64()
		LEAQ(Mem{Base: i, Disp: t.bytes / 8}, next)
		TESTQ(U32(panelCols-1), next)
		JNE(LabelRef("samePanel"))
		LEAQ(Mem{Base: dst, Index: skip, Scale: 4}, dst)
		Label("samePanel")
	})
}

// The sums of a tile and a panel are held in registers: the whole panel at once on
// AVX-512, as two vectors a row, and a quarter at a time on AVX2, as one.
func (t target) rowVectors() int                { return t.bytes / 32 }
func (t target) panelSum(r, c int) reg.Register { return t.vec(r*t.rowVectors() + c) }
func (t target) spare(i int) reg.Register       { return t.vec(tileRows*t.rowVectors() + i) }

func (t target) sweep() {
	t.define("sweep", "(sums []int32, hits []uint64, tile, panels []uint32, stride int, cols []int32, thresholds *[8]int32, add bool)", "is sweep for at least one word and one panel.")
	sums, hits, tile, panel, cols := base("sums"), base("hits"), base("tile"), base("panels"), base("cols")
	tileEnd, left := length("tile"), length("cols")
	stride, thresholds, add := word("stride"), word("thresholds"), Load(Param("add"), GP8())
	LEAQ(Mem{Base: tile, Index: tileEnd, Scale: 4}, tileEnd)

	Label("panel")
	for col := 0; col < panelCols; col += t.rowVectors() * t.bytes / 4 {
		eachSum := func(do func(sum reg.Register, home Mem)) {
			for r := range tileRows {
				for c := range t.rowVectors() {
					do(t.panelSum(r, c), Mem{Base: sums, Disp: r*panelBytes + 4*col + c*t.bytes})
				}
			}
		}
		fresh, started := fmt.Sprint("fresh", col), fmt.Sprint("started", col)
		TESTB(add, add)
		JEQ(LabelRef(fresh))
		eachSum(func(sum reg.Register, home Mem) { VMOVUPS(home, sum) })
		JMP(LabelRef(started))
		Label(fresh)
		eachSum(func(sum reg.Register, _ Mem) { VXORPS(sum, sum, sum) })
		Label(started)
		t.multiplyPanel(tile, tileEnd, panel, col)
		eachSum(func(sum reg.Register, home Mem) { VMOVUPS(sum, home) })
		t.compare(hits, cols, thresholds, col)
	}
	ADDQ(U32(tileRows*panelBytes), sums)
	ADDQ(Imm(tileRows*panelCols/8), hits)
	ADDQ(U32(panelBytes), cols)
	LEAQ(Mem{Base: panel, Index: stride, Scale: 4}, panel)
	SUBQ(Imm(panelCols), left)
	JGT(LabelRef("panel"))
	leave()
}

// multiplyPanel adds the products of the tile and the part of the panel that starts at col to the sums.
func (t target) multiplyPanel(tile, tileEnd, panel reg.Register, col int) {
	u, v, splat, product := GP64(), GP64(), t.spare(2), t.spare(3)
	MOVQ(tile, u)
	MOVQ(panel, v)
	loop := fmt.Sprint("words", col)
	Label(loop)
	for c := range t.rowVectors() {
		VMOVUPS(Mem{Base: v, Disp: 4*col + c*t.bytes}, t.spare(c))
	}
	for r := range tileRows {
		VPBROADCASTD(Mem{Base: u, Disp: 4 * r}, splat)
		for c := range t.rowVectors() {
			if t == avx512 {
				VPDPWSSD(t.spare(c), splat, t.panelSum(r, c))
			} else {
				VPMADDWD(t.spare(c), splat, product)
				VPADDD(product, t.panelSum(r, c), t.panelSum(r, c))
			}
		}
	}
	ADDQ(Imm(4*tileRows), u)
	ADDQ(U32(panelBytes), v)
	CMPQ(u, tileEnd)
	JNE(LabelRef(loop))
}

// compare writes a bit for each sum, set if it and its column's term exceed its row's threshold.
func (t target) compare(hits, cols, thresholds reg.Register, col int) {
	threshold, masks := t.spare(2), []reg.Register{reg.K1, reg.K2}
	for c := range t.rowVectors() {
		VMOVUPS(Mem{Base: cols, Disp: 4*col + c*t.bytes}, t.spare(c))
	}
	for r := range tileRows {
		VPBROADCASTD(Mem{Base: thresholds, Disp: 4 * r}, threshold)
		for c := range t.rowVectors() {
			VPADDD(t.spare(c), t.panelSum(r, c), t.panelSum(r, c))
		}
		to := Mem{Base: hits, Disp: (r*panelCols + col) / 8}
		if t == avx512 {
			for c, mask := range masks {
				VPCMPGTD(threshold, t.panelSum(r, c), mask)
			}
			KUNPCKWD(masks[0], masks[1], masks[0])
			KMOVD(masks[0], to)
		} else {
			signs := GP32()
			VPCMPGTD(threshold, t.panelSum(r, 0), threshold)
			VMOVMSKPS(threshold, signs)
			MOVB(signs.As8(), to)
		}
	}
}
