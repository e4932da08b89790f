// Command matrix writes the vector kernels of internal/numeric/matrix.
package main

//go:generate go run . -out ../../matrix/kernels_amd64.s -stubs ../../matrix/kernels_amd64.go -pkg matrix

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tileVectors is the height of a full tile, in vectors.
const tileVectors = 3

// A target is an instruction set.
type target struct {
	name string
	spec reg.Spec
	cols int // the width of a tile
}

func main() {
	laneNumbers := GLOBL("laneNumbers", RODATA|NOPTR)
	for lane := range 8 {
		DATA(8*lane, U64(lane))
	}
	for _, t := range []target{{"AVX2", reg.S256, 4}, {"AVX512", reg.S512, 8}} {
		t.multiply(laneNumbers)
		t.peak()
		t.multiply32()
	}
	for _, size := range []int{8, 4} {
		packPlain(size)
		packTransposed(size)
	}
	Generate()
}

func (t target) bytes() int { return int(t.spec.Size()) }
func (t target) lanes() int { return t.bytes() / 8 }

// The registers hold the sums, then a column of a, then an entry of b.
func (t target) vector(i int) reg.Register  { return reg.Vector.Lookup(reg.Index(i), t.spec) }
func (t target) sum(v, j int) reg.Register  { return t.vector(j*tileVectors + v) }
func (t target) aVector(v int) reg.Register { return t.sum(v, t.cols) }
func (t target) bEntry() reg.Register       { return t.aVector(tileVectors) }

func param(name string) reg.Register { return Load(Param(name), GP64()) }

func (t target) multiply(laneNumbers Mem) {
	TEXT("multiply"+t.name, NOSPLIT, "func(a, b, c *float64, rows, depth, bStep int, bCols, cCols *[8]int, add bool)")
	Doc(fmt.Sprintf("multiply%s is multiplyGo for a %d×%d tile.", t.name, tileVectors*t.lanes(), t.cols))
	Pragma("noescape")
	rows := param("rows")
	for vectors := 1; vectors < tileVectors; vectors++ {
		CMPQ(rows, U8(vectors*t.lanes()))
		JLE(LabelRef(fmt.Sprint("tile", vectors)))
	}
	for vectors := tileVectors; vectors > 0; vectors-- {
		label := fmt.Sprint("tile", vectors)
		Label(label)
		t.clearSums(vectors)
		add := Load(Param("add"), GP64())
		TESTQ(add, add)
		JZ(LabelRef(label + "Start"))
		t.moveSums(vectors, laneNumbers, false)
		Label(label + "Start")
		t.accumulate(vectors, label+"Step")
		t.moveSums(vectors, laneNumbers, true)
		VZEROUPPER()
		RET()
	}
}

func (t target) clearSums(vectors int) {
	for j := range t.cols {
		for v := range vectors {
			VXORPD(t.sum(v, j), t.sum(v, j), t.sum(v, j))
		}
	}
}

// moveSums loads the sums from c or stores them to it. The last vector of each
// column is masked, since the tile may end inside it.
func (t target) moveSums(vectors int, laneNumbers Mem, store bool) {
	last, mask, live := vectors-1, t.aVector(0), param("rows")
	SUBQ(U8(last*t.lanes()), live)
	VMOVQ(live, mask.(reg.Vec).AsX())
	VPBROADCASTQ(mask.(reg.Vec).AsX(), mask)
	masked := func(from, to Op) { VMASKMOVPD(from, mask, to) }
	if t.spec == reg.S512 {
		VPCMPGTQ(laneNumbers, mask, reg.K1)
		masked = func(from, to Op) { VMOVUPD(from, reg.K1, to) }
	} else {
		VPCMPGTQ(laneNumbers, mask, mask)
	}
	c, cCols, column := param("c"), param("cCols"), GP64()
	for j := range t.cols {
		MOVQ(Mem{Base: cCols, Disp: 8 * j}, column)
		for v := range vectors {
			entries := Mem{Base: c, Index: column, Scale: 8, Disp: v * t.bytes()}
			var from, to Op = t.sum(v, j), entries
			if !store {
				from, to = to, from
				PREFETCHT0(entries.Offset(tileVectors * t.bytes())) // the tile below
			}
			if v == last {
				masked(from, to)
			} else {
				VMOVUPD(from, to)
			}
		}
	}
}

// accumulate adds a·b to the sums, one inner index at a time.
func (t target) accumulate(vectors int, loop string) {
	bCols := param("bCols")
	columns := make([]reg.Register, t.cols)
	for j := range columns {
		columns[j] = GP64()
		MOVQ(Mem{Base: bCols, Disp: 8 * j}, columns[j])
	}
	a, b, bStep, depth := param("a"), param("b"), param("bStep"), param("depth")
	Label(loop)
	for v := range vectors {
		VMOVUPD(Mem{Base: a, Disp: v * t.bytes()}, t.aVector(v))
	}
	for j, column := range columns {
		VBROADCASTSD(Mem{Base: b, Index: column, Scale: 8}, t.bEntry())
		t.addColumn(vectors, j)
	}
	PREFETCHT1(Mem{Base: b, Disp: 128}) // if b is transposed, a later tile's columns
	ADDQ(U32(tileVectors*t.bytes()), a)
	LEAQ(Mem{Base: b, Index: bStep, Scale: 8}, b)
	DECQ(depth)
	JNZ(LabelRef(loop))
}

func (t target) addColumn(vectors, j int) {
	for v := range vectors {
		VFMADD231PD(t.aVector(v), t.bEntry(), t.sum(v, j))
	}
}

func (t target) peak() {
	TEXT("peak"+t.name, NOSPLIT, "func(depth int)")
	Doc("peak" + t.name + " does the arithmetic of a full tile and no loads. It is the benchmarks' yardstick.")
	t.clearSums(tileVectors)
	for v := range tileVectors + 1 {
		VXORPD(t.aVector(v), t.aVector(v), t.aVector(v))
	}
	depth := param("depth")
	Label("step")
	for j := range t.cols {
		t.addColumn(tileVectors, j)
	}
	DECQ(depth)
	JNZ(LabelRef("step"))
	VZEROUPPER()
	RET()
}
