// Command screen generates the kernels of phaselab/internal/numeric/screen.
// Each is described beside its Go twin, in that package's kernel.go.
package main

//go:generate go run . -out ../../screen/kernel_amd64.s -stubs ../../screen/kernel_amd64.go -pkg screen

import (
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

// A target is an instruction set, with the size of its vectors in bytes.
type target struct {
	name  string
	bytes int
}

func main() {
	for _, t := range []target{{"AVX2", 32}, {"AVX512", 64}} {
		t.moments()
		t.quantise()
		t.sweep()
		t.gaps()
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

func (t target) gaps() {
	t.begin("gaps", "func(weights, ai, aj, bi, bj []float64) (square, withI, withJ float64)")
	weights, n, l := base("weights"), Load(Param("weights").Len(), GP64()), GP64()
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
		if t.wide() {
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
