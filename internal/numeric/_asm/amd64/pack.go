package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A packer holds the arguments that the two packing kernels share.
// The AVX2 ones also serve the AVX-512 tile. They copy squares one vector wide, and strides are in bytes.
type packer struct {
	target
	dst, dstStride, src, srcStride, alpha reg.Register
	size                                  int // of an entry of dst
}

func (t target) newPacker(name, doc string, size int) packer {
	t.define(map[int]string{8: "pack", 4: "narrow"}[size]+name,
		fmt.Sprintf("(dst *float%d, dstStride int, alpha float64, src *float64, srcStride, rows, cols int)", 8*size),
		"is a squarePacker's loop for a source whose "+doc+" are contiguous.")
	p := packer{t, word("dst"), word("dstStride"), word("src"), word("srcStride"), t.fresh(), size}
	SHLQ(U8(bits.TrailingZeros(uint(size))), p.dstStride)
	SHLQ(U8(3), p.srcStride)
	p.splat(scalar("alpha"), p.alpha)
	return p
}

// store writes a vector's entries to dst.
func (p packer) store(column reg.VecVirtual, to Mem) {
	switch {
	case p.size == 8:
		p.move(column, to)
	case p.target == sse2:
		CVTPD2PS(column, column)
		MOVQ(column, to)
	default:
		VCVTPD2PSY(column, column.AsX())
		p.move(column.AsX(), to)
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

// overSquares emits a loop over the squares of the panel, down each strip of columns in turn.
func (p packer) overSquares(transposed bool, body func(from, to [4]Mem)) {
	src, dst, cols := GP64(), GP64(), word("cols")
	from, to := four(src, p.srcStride), four(dst, p.dstStride)
	nextSquare := func(pointer, stride reg.Register, alongStride bool) {
		if alongStride {
			LEAQ(Mem{Base: pointer, Index: stride, Scale: uint8(p.lanes())}, pointer)
		} else {
			ADDQ(U8(p.bytes), pointer)
		}
	}
	Label("strip")
	MOVQ(p.src, src)
	MOVQ(p.dst, dst)
	rows := word("rows")
	Label("square")
	body(from, to)
	nextSquare(src, p.srcStride, transposed)
	ADDQ(U8(p.lanes()*p.size), dst)
	SUBQ(U8(p.lanes()), rows)
	JG(LabelRef("square"))
	nextSquare(p.src, p.srcStride, !transposed)
	nextSquare(p.dst, p.dstStride, true)
	SUBQ(U8(p.lanes()), cols)
	JG(LabelRef("strip"))
	p.leave()
}

func (t target) packPlain(size int) {
	p := t.newPacker("Plain", "columns", size)
	p.overSquares(false, func(from, to [4]Mem) {
		for j := range p.lanes() {
			column := p.fresh()
			p.mul(from[j], p.alpha, column)
			p.store(column, to[j])
		}
	})
}

func (t target) packTransposed(size int) {
	p := t.newPacker("Transposed", "rows", size)
	p.overSquares(true, func(from, to [4]Mem) {
		for j := 0; j < p.lanes(); j += 2 {
			// Columns j and j+1 of the even rows, and of the odd ones.
			halves := [2]reg.VecVirtual{p.fresh(), p.fresh()}
			for i, half := range halves {
				p.move(from[i].Offset(8*j), half.AsX())
				if t == avx2 {
					VINSERTF128(U8(1), from[i+2].Offset(8*j), half, half)
				}
			}
			for i, interleave := range []func(...Op){p.lowLanes, p.highLanes} {
				column := p.fresh()
				interleave(halves[1], halves[0], column)
				p.mul(column, p.alpha, column)
				p.store(column, to[j+i])
			}
		}
	})
}
