// Command screen generates the kernels of phaselab/internal/screen.
// Each is described beside its Go twin, in that package's kernel.go.
package main

//go:generate go run . -out ../../screen/kernel_amd64.s -stubs ../../screen/kernel_amd64.go -pkg screen

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tileRows   = 8
	panelCols  = 32
	panelBytes = 4 * panelCols // one word of every column of a panel
)

// A target is an instruction set, with the size of its vectors in bytes.
type target struct {
	name  string
	bytes int
}

func main() {
	for _, t := range []target{{"AVX2", 32}, {"AVX512", 64}} {
		t.moments()
		t.form()
		t.quantise()
		t.sweep()
		t.peaks()
	}
	Generate()
}

func (t target) wide() bool { return t.bytes == 64 }

// vec and half return register i at full and at half width.
func (t target) vec(i int) reg.Register  { return vector(i, t.bytes) }
func (t target) half(i int) reg.Register { return vector(i, t.bytes/2) }

func vector(i, bytes int) reg.Register {
	spec := map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[bytes]
	return reg.Vector.Lookup(reg.Index(i), spec)
}

func (t target) begin(name, signature string) {
	TEXT(name+t.name, NOSPLIT, signature)
	Pragma("noescape")
}

func base(name string) reg.Register { return Load(Param(name).Base(), GP64()) }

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
	VZEROUPPER()
	RET()
}

func (t target) moments() {
	t.begin("moments", "func(aa, ab, bb, a, b []float64, weight float64)")
	aa, ab, bb, a, b := base("aa"), base("ab"), base("bb"), base("a"), base("b")
	n, i := Load(Param("a").Len(), GP64()), GP64()
	at := func(p reg.Register) Mem { return Mem{Base: p, Index: i, Scale: 8} }
	weight, x, y, sum := t.vec(0), t.vec(1), t.vec(2), t.vec(3)
	VBROADCASTSD(Load(Param("weight"), reg.X0), weight)
	t.eachVector(i, n, func() {
		VMULPD(at(a), weight, x)
		VMOVUPD(at(b), y)
		for _, term := range [][3]reg.Register{{aa, x, x}, {ab, x, y}, {bb, y, y}} {
			VMULPD(term[1], term[2], sum)
			VADDPD(at(term[0]), sum, sum)
			VMOVUPD(sum, at(term[0]))
		}
	})
}

func (t target) form() {
	t.begin("form", "func(dst, a, b []float64, aa, ab float64)")
	dst, a, b := base("dst"), base("a"), base("b")
	n, i := Load(Param("a").Len(), GP64()), GP64()
	at := func(p reg.Register) Mem { return Mem{Base: p, Index: i, Scale: 8} }
	aa, ab, x, y, sum := t.vec(0), t.vec(1), t.vec(2), t.vec(3), t.vec(4)
	VBROADCASTSD(Load(Param("aa"), reg.X0), aa)
	VBROADCASTSD(Load(Param("ab"), reg.X1), ab)
	t.eachVector(i, n, func() {
		VMOVUPD(at(a), x)
		VMULPD(x, aa, sum)
		VMULPD(at(b), ab, y)
		VADDPD(y, sum, sum)
		VMULPD(x, sum, sum)
		VADDPD(at(dst), sum, sum)
		VMOVUPD(sum, at(dst))
	})
}

func (t target) quantise() {
	t.begin("quantise", "func(dst []uint32, stride int, sizes []int32, src *[4][]float64, weights *[4]float64)")
	dst, sizes, i := base("dst"), base("sizes"), GP64()
	skip, n := Load(Param("stride"), GP64()), Load(Param("sizes").Len(), GP64())
	SUBQ(Imm(panelCols), skip)
	src, weights := Load(Param("src"), GP64()), Load(Param("weights"), GP64())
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
			if t.wide() {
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
