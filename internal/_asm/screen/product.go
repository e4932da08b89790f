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

// products loops over the panels, and returns the register that counts the columns done.
// Sums start from the column terms, plus the row terms unless rows is nil. It calls
// part after each part of a panel, with the part's first column, and whole after the panel.
func (t target) products(rows reg.Register, part func(col int), whole func()) reg.Register {
	tile, panel, cols := base("tile"), base("panels"), base("cols")
	words, width := Load(Param("tile").Len(), GP64()), Load(Param("cols").Len(), GP64())
	tileEnd, done, u, v := GP64(), GP64(), GP64(), GP64()
	splat, product := t.spare(2), t.spare(3)
	LEAQ(Mem{Base: tile, Index: words, Scale: 4}, tileEnd)
	XORQ(done, done)

	Label("panel")
	for col := 0; col < panelCols; col += t.vectors() * t.bytes / 4 {
		for c := range t.vectors() {
			VMOVUPS(Mem{Base: cols, Index: done, Scale: 4, Disp: 4*col + c*t.bytes}, t.spare(c))
		}
		for r := range tileRows {
			if rows != nil {
				VPBROADCASTD(Mem{Base: rows, Disp: 4 * r}, splat)
			}
			for c := range t.vectors() {
				if rows != nil {
					VPADDD(t.spare(c), splat, t.sum(r, c))
				} else {
					VMOVAPS(t.spare(c), t.sum(r, c))
				}
			}
		}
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
		part(col)
	}
	whole()
	MOVQ(v, panel)
	ADDQ(Imm(panelCols), done)
	CMPQ(done, width)
	JLT(LabelRef("panel"))
	return done
}

func (t target) sweep() {
	t.begin("sweep", "func(tile, panels []uint32, cols []int32, rows *[8]int32, misses *[8]uint32) int")
	rows, misses := Load(Param("rows"), GP64()), Load(Param("misses"), GP64())
	var done reg.Register
	if t.wide() {
		done = t.products(rows, func(int) {}, func() {
			all := t.spare(0)
			VPANDD(t.sum(0, 0), t.sum(0, 1), all)
			for r := 1; r < tileRows; r++ {
				VPTERNLOGD(Imm(0x80), t.sum(r, 0), t.sum(r, 1), all) // three-way and
			}
			VPMOVD2M(all, reg.K1)
			KORTESTW(reg.K1, reg.K1)
			JCC(LabelRef("hit"))
		})
		Label("hit")
		for r := range tileRows {
			VPMOVD2M(t.sum(r, 0), reg.K1)
			VPMOVD2M(t.sum(r, 1), reg.K2)
			KUNPCKWD(reg.K1, reg.K2, reg.K1)
			KMOVD(reg.K1, Mem{Base: misses, Disp: 4 * r})
		}
	} else {
		all, signs := GP32(), GP32()
		MOVL(U32(0xff), all)
		done = t.products(rows, func(col int) {
			for r := range tileRows {
				VMOVMSKPS(t.sum(r, 0), signs)
				MOVB(signs.As8(), Mem{Base: misses, Disp: 4*r + col/8})
				ANDL(signs, all)
			}
		}, func() {
			CMPL(all, U32(0xff))
			JNE(LabelRef("hit"))
		})
		Label("hit")
	}
	Store(done, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func (t target) peaks() {
	t.begin("peaks", "func(tile, panels []uint32, cols []int32, own, tops *[8]int32)")
	own, tops := Load(Param("own"), GP64()), Load(Param("tops"), GP64())
	lanes := t.bytes / 4
	counting := GLOBL("counting"+t.name, RODATA|NOPTR)
	for i := range lanes {
		DATA(4*i, U32(i))
	}
	// column holds each lane's column, and top(r) its largest sum so far for row r.
	splat, column, step, least := t.spare(2), t.spare(4), t.spare(5), t.spare(6)
	local := AllocLocal(tileRows * t.bytes)
	top := func(r int) Mem { return local.Offset(r * t.bytes) }
	fill := func(dst reg.Register, value uint32) {
		scalar := GP32()
		MOVL(U32(value), scalar)
		VMOVD(scalar, reg.X0)
		VPBROADCASTD(reg.X0, dst)
	}
	VMOVUPS(counting, column)
	fill(step, uint32(lanes))
	fill(least, 1<<31)
	for r := range tileRows {
		VMOVUPS(least, top(r))
	}

	t.products(nil, func(int) {
		for c := range t.vectors() {
			for r := range tileRows {
				rival := Op(top(r))
				if c > 0 {
					rival = t.sum(r, c-1)
				}
				VPBROADCASTD(Mem{Base: own, Disp: 4 * r}, splat)
				if t.wide() {
					VPCMPEQD(column, splat, reg.K1)
					VMOVAPS(least, reg.K1, t.sum(r, c))
				} else {
					VPCMPEQD(column, splat, splat)
					VBLENDVPS(splat, least, t.sum(r, c), t.sum(r, c))
				}
				VPMAXSD(rival, t.sum(r, c), t.sum(r, c))
			}
			VPADDD(step, column, column)
		}
		for r := range tileRows {
			VMOVUPS(t.sum(r, t.vectors()-1), top(r))
		}
	}, func() {})

	for r := range tileRows {
		VMOVUPS(top(r), reg.X0)
		for at := 16; at < t.bytes; at += 16 {
			VPMAXSD(top(r).Offset(at), reg.X0, reg.X0)
		}
		for _, swap := range []uint64{0x4e, 0xb1} { // halves, then neighbours
			VPSHUFD(Imm(swap), reg.X0, reg.X1)
			VPMAXSD(reg.X1, reg.X0, reg.X0)
		}
		VMOVD(reg.X0, Mem{Base: tops, Disp: 4 * r})
	}
	VZEROUPPER()
	RET()
}
