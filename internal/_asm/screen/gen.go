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
		t.quantise()
		t.sweep()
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

func (t target) moments() {
	t.begin("moments", "func(aa, ab, bb, a, b []float64, weight float64)")
	aa, ab, bb, a, b := base("aa"), base("ab"), base("bb"), base("a"), base("b")
	n, i := Load(Param("a").Len(), GP64()), GP64()
	at := func(p reg.Register) Mem { return Mem{Base: p, Index: i, Scale: 8} }
	weight, x, y, sum := t.vec(0), t.vec(1), t.vec(2), t.vec(3)
	VBROADCASTSD(Load(Param("weight"), reg.X0), weight)
	XORQ(i, i)
	JMP(LabelRef("test"))

	Label("loop")
	VMULPD(at(a), weight, x)
	VMOVUPD(at(b), y)
	for _, term := range [][3]reg.Register{{aa, x, x}, {ab, x, y}, {bb, y, y}} {
		VMULPD(term[1], term[2], sum)
		VADDPD(at(term[0]), sum, sum)
		VMOVUPD(sum, at(term[0]))
	}
	ADDQ(Imm(uint64(t.bytes/8)), i)
	Label("test")
	CMPQ(i, n)
	JLT(LabelRef("loop"))
	VZEROUPPER()
	RET()
}

func (t target) quantise() {
	t.begin("quantise", "func(dst []uint32, stride, n int, src *[4][]float64, weights *[4]float64)")
	dst, i := base("dst"), GP64()
	skip, n := Load(Param("stride"), GP64()), Load(Param("n"), GP64())
	SUBQ(Imm(panelCols), skip)
	src, weights := Load(Param("src"), GP64()), Load(Param("weights"), GP64())
	var columns [4]Mem
	for c := range columns {
		columns[c] = Mem{Base: GP64(), Index: i, Scale: 8}
		MOVQ(Mem{Base: src, Disp: 24 * c}, columns[c].Base)
		VBROADCASTSD(Mem{Base: weights, Disp: 8 * c}, t.vec(c))
	}
	XORQ(i, i)
	JMP(LabelRef("test"))

	Label("loop")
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
	VPSLLD(Imm(16), high, high)
	VPBLENDW(Imm(0xaa), high, low, low)
	VMOVDQU(low, Mem{Base: dst, Index: i, Scale: 4})
	ADDQ(Imm(uint64(t.bytes/8)), i)
	TESTQ(U32(panelCols-1), i)
	JNE(LabelRef("test"))
	LEAQ(Mem{Base: dst, Index: skip, Scale: 4}, dst)
	Label("test")
	CMPQ(i, n)
	JLT(LabelRef("loop"))
	VZEROUPPER()
	RET()
}

// sweep holds a whole panel in registers on AVX-512, and a quarter at a time on AVX2.
func (t target) sweep() {
	t.begin("sweep", "func(tile, panels []uint32, rows *[8]int32, cols []int32, misses *[8]uint32) int")
	tile, panel, cols := base("tile"), base("panels"), base("cols")
	words, width := Load(Param("tile").Len(), GP64()), Load(Param("cols").Len(), GP64())
	rows, misses := Load(Param("rows"), GP64()), Load(Param("misses"), GP64())
	tileEnd, done, u, v := GP64(), GP64(), GP64(), GP64()
	all, mask := GP32(), GP32()
	LEAQ(Mem{Base: tile, Index: words, Scale: 4}, tileEnd)
	XORQ(done, done)

	vectors, lanes := t.bytes/32, t.bytes/4
	sum := func(r, c int) reg.Register { return t.vec(r*vectors + c) }
	spare := func(i int) reg.Register { return t.vec(tileRows*vectors + i) }
	splat, product := spare(2), spare(3)

	Label("panel")
	MOVL(U32(0xff), all)
	for col := 0; col < panelCols; col += vectors * lanes {
		for c := range vectors {
			VMOVUPS(Mem{Base: cols, Index: done, Scale: 4, Disp: 4*col + c*t.bytes}, spare(c))
		}
		for r := range tileRows {
			VPBROADCASTD(Mem{Base: rows, Disp: 4 * r}, splat)
			for c := range vectors {
				VPADDD(spare(c), splat, sum(r, c))
			}
		}
		MOVQ(tile, u)
		MOVQ(panel, v)
		loop := "words" + string(rune('A'+col/lanes))
		Label(loop)
		for c := range vectors {
			VMOVUPS(Mem{Base: v, Disp: 4*col + c*t.bytes}, spare(c))
		}
		for r := range tileRows {
			VPBROADCASTD(Mem{Base: u, Disp: 4 * r}, splat)
			for c := range vectors {
				if t.wide() {
					VPDPWSSD(spare(c), splat, sum(r, c))
				} else {
					VPMADDWD(spare(c), splat, product)
					VPADDD(product, sum(r, c), sum(r, c))
				}
			}
		}
		ADDQ(Imm(4*tileRows), u)
		ADDQ(U32(panelBytes), v)
		CMPQ(u, tileEnd)
		JNE(LabelRef(loop))
		if !t.wide() {
			for r := range tileRows {
				VMOVMSKPS(sum(r, 0), mask)
				MOVB(mask.As8(), Mem{Base: misses, Disp: 4*r + col/8})
				ANDL(mask, all)
			}
		}
	}
	if t.wide() {
		VPANDD(sum(0, 0), sum(0, 1), product)
		for r := 1; r < tileRows; r++ {
			VPTERNLOGD(Imm(0x80), sum(r, 0), sum(r, 1), product) // three-way and
		}
		VPMOVD2M(product, reg.K1)
		KORTESTW(reg.K1, reg.K1)
		JCC(LabelRef("hit"))
	} else {
		CMPL(all, U32(0xff))
		JNE(LabelRef("hit"))
	}
	MOVQ(v, panel)
	ADDQ(Imm(panelCols), done)
	CMPQ(done, width)
	JLT(LabelRef("panel"))

	Label("hit")
	if t.wide() {
		for r := range tileRows {
			VPMOVD2M(sum(r, 0), reg.K1)
			VPMOVD2M(sum(r, 1), reg.K2)
			KUNPCKWD(reg.K1, reg.K2, reg.K1)
			KMOVD(reg.K1, Mem{Base: misses, Disp: 4 * r})
		}
	}
	Store(done, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
