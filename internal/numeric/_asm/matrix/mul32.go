package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// maxRun is the distance between the columns of b in a float32 tile.
const maxRun = 208

func (t target) multiply32() {
	TEXT("multiply32"+t.name, NOSPLIT, "func(a, b *float32, c *float64, rows, depth, cStride int, add bool)")
	Doc(fmt.Sprintf("multiply32%s is a kernel32's multiply for a %d×%d tile.", t.name, 2*tileVectors*t.lanes(), t.cols))
	Pragma("noescape")
	rows := param("rows")
	for vectors := 1; vectors < tileVectors; vectors++ {
		CMPQ(rows, U8(2*vectors*t.lanes()))
		JLE(LabelRef(fmt.Sprint("tile", vectors)))
	}
	for vectors := tileVectors; vectors > 0; vectors-- {
		label := fmt.Sprint("tile", vectors)
		Label(label)
		t.clearSums(vectors)
		a, b, depth := param("a"), param("b"), param("depth")
		Label(label + "Step")
		for v := range vectors {
			VMOVUPS(Mem{Base: a, Disp: v * t.bytes()}, t.aVector(v))
		}
		for j := range t.cols {
			VBROADCASTSS(Mem{Base: b, Disp: 4 * j * maxRun}, t.bEntry())
			for v := range vectors {
				VFMADD231PS(t.aVector(v), t.bEntry(), t.sum(v, j))
			}
		}
		ADDQ(U32(tileVectors*t.bytes()), a)
		ADDQ(U8(4), b)
		DECQ(depth)
		JNZ(LabelRef(label + "Step"))

		add := Load(Param("add"), GP64())
		TESTQ(add, add)
		JZ(LabelRef(label + "Set"))
		t.widenSums(vectors, true)
		Label(label + "Set")
		t.widenSums(vectors, false)
	}
}

// widenSums stores the sums in c as float64, or adds them to it, and returns from the kernel.
func (t target) widenSums(vectors int, add bool) {
	c, stride, wide := param("c"), param("cStride"), t.bEntry()
	half, extract := func(r reg.Register) Op { return r.(reg.Vec).AsX() }, func(ops ...Op) { VEXTRACTF128(ops[0], ops[1], ops[2]) }
	if t.spec == reg.S512 {
		half, extract = func(r reg.Register) Op { return r.(reg.Vec).AsY() }, VEXTRACTF64X4
	}
	for j := range t.cols {
		for part := range 2 * vectors {
			sum, entries := t.sum(part/2, j), Mem{Base: c, Disp: part * t.bytes()}
			if part%2 == 1 {
				extract(U8(1), sum, half(sum))
			}
			if VCVTPS2PD(half(sum), wide); add {
				VADDPD(entries, wide, wide)
			}
			VMOVUPD(wide, entries)
		}
		LEAQ(Mem{Base: c, Index: stride, Scale: 8}, c)
	}
	VZEROUPPER()
	RET()
}
