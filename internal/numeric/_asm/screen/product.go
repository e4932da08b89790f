package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The sums of a tile and a panel are held in registers: the whole panel at once on
// AVX-512, as two vectors a row, and a quarter at a time on AVX2, as one.
func (t target) vectors() int              { return t.bytes / 32 }
func (t target) sum(r, c int) reg.Register { return t.vec(r*t.vectors() + c) }
func (t target) spare(i int) reg.Register  { return t.vec(tileRows*t.vectors() + i) }

func (t target) sweep() {
	t.begin("sweep", "func(sums []int32, hits []uint64, tile, panels []uint32, stride int, cols []int32, thresholds *[8]int32, add bool)")
	sums, hits, tile, panel, cols := base("sums"), base("hits"), base("tile"), base("panels"), base("cols")
	tileEnd, left := Load(Param("tile").Len(), GP64()), Load(Param("cols").Len(), GP64())
	stride, thresholds, add := Load(Param("stride"), GP64()), Load(Param("thresholds"), GP64()), Load(Param("add"), GP8())
	LEAQ(Mem{Base: tile, Index: tileEnd, Scale: 4}, tileEnd)

	Label("panel")
	for col := 0; col < panelCols; col += t.vectors() * t.bytes / 4 {
		eachSum := func(do func(sum reg.Register, home Mem)) {
			for r := range tileRows {
				for c := range t.vectors() {
					do(t.sum(r, c), Mem{Base: sums, Disp: r*panelBytes + 4*col + c*t.bytes})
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
		t.multiply(tile, tileEnd, panel, col)
		eachSum(func(sum reg.Register, home Mem) { VMOVUPS(sum, home) })
		t.compare(hits, cols, thresholds, col)
	}
	ADDQ(U32(tileRows*panelBytes), sums)
	ADDQ(Imm(tileRows*panelCols/8), hits)
	ADDQ(U32(panelBytes), cols)
	LEAQ(Mem{Base: panel, Index: stride, Scale: 4}, panel)
	SUBQ(Imm(panelCols), left)
	JGT(LabelRef("panel"))
	VZEROUPPER()
	RET()
}

// multiply adds the products of the tile and the part of the panel that starts at col to the sums.
func (t target) multiply(tile, tileEnd, panel reg.Register, col int) {
	u, v, splat, product := GP64(), GP64(), t.spare(2), t.spare(3)
	MOVQ(tile, u)
	MOVQ(panel, v)
	loop := fmt.Sprint("words", col)
	Label(loop)
	for c := range t.vectors() {
		VMOVUPS(Mem{Base: v, Disp: 4*col + c*t.bytes}, t.spare(c))
	}
	for r := range tileRows {
		VPBROADCASTD(Mem{Base: u, Disp: 4 * r}, splat)
		for c := range t.vectors() {
			if t.wide() {
				VPDPWSSD(t.spare(c), splat, t.sum(r, c))
			} else {
				VPMADDWD(t.spare(c), splat, product)
				VPADDD(product, t.sum(r, c), t.sum(r, c))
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
	for c := range t.vectors() {
		VMOVUPS(Mem{Base: cols, Disp: 4*col + c*t.bytes}, t.spare(c))
	}
	for r := range tileRows {
		VPBROADCASTD(Mem{Base: thresholds, Disp: 4 * r}, threshold)
		for c := range t.vectors() {
			VPADDD(t.spare(c), t.sum(r, c), t.sum(r, c))
		}
		to := Mem{Base: hits, Disp: (r*panelCols + col) / 8}
		if t.wide() {
			for c, mask := range masks {
				VPCMPGTD(threshold, t.sum(r, c), mask)
			}
			KUNPCKWD(masks[0], masks[1], masks[0])
			KMOVD(masks[0], to)
		} else {
			signs := GP32()
			VPCMPGTD(threshold, t.sum(r, 0), threshold)
			VMOVMSKPS(threshold, signs)
			MOVB(signs.As8(), to)
		}
	}
}
