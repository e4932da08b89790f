package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A packer holds the arguments that the two packing kernels share.
// Both use AVX2, also beside the AVX-512 tile. Strides are in bytes.
type packer struct {
	dst, dstStride, src, srcStride, alpha reg.Register
	size                                  int // of an entry of dst
}

func newPacker(name, doc string, size int) packer {
	avx2.define(map[int]string{8: "pack", 4: "narrow"}[size]+name,
		fmt.Sprintf("(dst *float%d, dstStride int, alpha float64, src *float64, srcStride, rows, cols int)", 8*size),
		"is a squarePacker's loop for a source whose "+doc+" are contiguous.")
	p := packer{word("dst"), word("dstStride"), word("src"), word("srcStride"), YMM(), size}
	SHLQ(U8(bits.TrailingZeros(uint(size))), p.dstStride)
	SHLQ(U8(3), p.srcStride)
	VBROADCASTSD(Load(Param("alpha"), XMM()), p.alpha)
	return p
}

// store writes four entries to dst.
func (p packer) store(column reg.VecVirtual, to Mem) {
	if p.size == 8 {
		VMOVUPD(column, to)
	} else {
		VCVTPD2PSY(column, column.AsX())
		VMOVUPS(column.AsX(), to)
	}
}

// four returns the addresses base, base+stride, base+2·stride and base+3·stride.
func four(base, stride reg.Register) [4]Mem {
	triple := GP64()
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, triple)
	return [4]Mem{
		{Base: base},
		{Base: base, Index: stride, Scale: 1},
		{Base: base, Index: stride, Scale: 2},
		{Base: base, Index: triple, Scale: 1},
	}
}

// overSquares emits a loop over the 4×4 squares of the panel, down each strip of columns in turn.
func (p packer) overSquares(transposed bool, body func(from, to [4]Mem)) {
	src, dst, cols := GP64(), GP64(), word("cols")
	from, to := four(src, p.srcStride), four(dst, p.dstStride)
	nextSquare := func(pointer, stride reg.Register, alongStride bool) {
		if alongStride {
			LEAQ(Mem{Base: pointer, Index: stride, Scale: 4}, pointer)
		} else {
			ADDQ(U8(32), pointer)
		}
	}
	Label("strip")
	MOVQ(p.src, src)
	MOVQ(p.dst, dst)
	rows := word("rows")
	Label("square")
	body(from, to)
	nextSquare(src, p.srcStride, transposed)
	ADDQ(U8(4*p.size), dst)
	SUBQ(U8(4), rows)
	JG(LabelRef("square"))
	nextSquare(p.src, p.srcStride, !transposed)
	nextSquare(p.dst, p.dstStride, true)
	SUBQ(U8(4), cols)
	JG(LabelRef("strip"))
	leave()
}

func packPlain(size int) {
	p := newPacker("Plain", "columns", size)
	p.overSquares(false, func(from, to [4]Mem) {
		for j := range 4 {
			column := YMM()
			VMULPD(from[j], p.alpha, column)
			p.store(column, to[j])
		}
	})
}

func packTransposed(size int) {
	p := newPacker("Transposed", "rows", size)
	p.overSquares(true, func(from, to [4]Mem) {
		for j := 0; j < 4; j += 2 {
			// Columns j and j+1 of rows 0 and 2, and of rows 1 and 3.
			halves := [2]reg.VecVirtual{YMM(), YMM()}
			for i, half := range halves {
				VMOVUPD(from[i].Offset(8*j), half.AsX())
				VINSERTF128(U8(1), from[i+2].Offset(8*j), half, half)
			}
			for i, interleave := range []func(...Op){VUNPCKLPD, VUNPCKHPD} {
				column := YMM()
				interleave(halves[1], halves[0], column)
				VMULPD(column, p.alpha, column)
				p.store(column, to[j+i])
			}
		}
	})
}
