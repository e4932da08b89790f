// Command assign generates the row scans of phaselab/internal/numeric/assign.
package main

//go:generate go run . -out ../../assign/scan_amd64.s -stubs ../../assign/scan_amd64.go -pkg assign

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes = 32 // columns in a block

	// Predicates of VCMPPD.
	less            = 0x11
	notGreaterEqual = 0x19 // true for NaN
)

type variant struct {
	name   string
	width  int // float64s in a vector
	vector func() reg.VecVirtual
}

func main() {
	ConstraintExpr("amd64")
	for _, v := range []variant{{"AVX2", 4, YMM}, {"AVX512", 8, ZMM}} {
		v.lower()
		v.mark()
		v.subtract()
		v.rank()
	}
	Generate()
}

func (v variant) begin(name, signature string) {
	TEXT(name+v.name, NOSPLIT, signature)
	Doc(name + v.name + " is " + name + "Portable for whole blocks.")
	Pragma("noescape")
}

func end() {
	VZEROUPPER()
	RET()
}

func (v variant) hasMasks() bool { return v.width == 8 }

func (v variant) vectors() int { return lanes / v.width }

// at addresses the kth vector from base.
func (v variant) at(base reg.Register, k int) Mem { return Mem{Base: base, Disp: 8 * v.width * k} }

func (v variant) load(base reg.Register, k int) reg.VecVirtual {
	x := v.vector()
	VMOVUPD(v.at(base, k), x)
	return x
}

func (v variant) broadcast(param string) reg.VecVirtual {
	x := v.vector()
	VBROADCASTSD(Load(Param(param), XMM()), x)
	return x
}

// eachBlock emits a loop over the blocks of the parameter row and of a second slice.
func eachBlock(second string, body func(row, other reg.Register)) {
	row, other := Load(Param("row").Base(), GP64()), Load(Param(second).Base(), GP64())
	left := Load(Param("row").Len(), GP64())
	JMP(LabelRef("test"))
	Label("block")
	body(row, other)
	ADDQ(U32(8*lanes), row)
	ADDQ(U32(8*lanes), other)
	Label("test")
	SUBQ(U8(lanes), left)
	JGE(LabelRef("block"))
}

func (v variant) net(row, price reg.Register, k int) reg.VecVirtual {
	x := v.load(row, k)
	VSUBPD(v.at(price, k), x, x)
	return x
}

func (v variant) lower() {
	v.begin("lower", "func(minima *[32]float64, row, price []float64)")
	out := Load(Param("minima"), GP64())
	minima := make([]reg.VecVirtual, v.vectors())
	for k := range minima {
		minima[k] = v.load(out, k)
	}
	eachBlock("price", func(row, price reg.Register) {
		for k, least := range minima {
			VMINPD(least, v.net(row, price, k), least) // In this order, NaN and ties keep least.
		}
	})
	for k, least := range minima {
		VMOVUPD(least, v.at(out, k))
	}
	end()
}

func (v variant) mark() {
	v.begin("mark", "func(marks []uint32, row, price []float64, limit float64)")
	out, limit := Load(Param("marks").Base(), GP64()), v.broadcast("limit")
	eachBlock("price", func(row, price reg.Register) {
		marks := GP32()
		XORL(marks, marks)
		for k := range v.vectors() {
			net, bits := v.net(row, price, k), GP32()
			if v.hasMasks() {
				mask := K()
				VCMPPD(U8(notGreaterEqual), limit, net, mask)
				KMOVB(mask, bits)
			} else {
				VCMPPD(U8(notGreaterEqual), limit, net, net)
				VMOVMSKPD(net, bits)
			}
			SHLL(U8(k*v.width), bits)
			ORL(bits, marks)
		}
		MOVL(marks, Mem{Base: out})
		ADDQ(U8(4), out)
	})
	end()
}

func (v variant) subtract() {
	v.begin("subtract", "func(row, colTerm []float64, rowTerm float64)")
	rowTerm := v.broadcast("rowTerm")
	eachBlock("colTerm", func(row, colTerm reg.Register) {
		for k := range v.vectors() {
			x := v.vector()
			VADDPD(v.at(colTerm, k), rowTerm, x)
			VSUBPD(v.at(row, k), x, x)
			VMOVUPD(x, v.at(row, k))
		}
	})
	end()
}

func (v variant) rank() {
	v.begin("rank", "func(ranks *[32]int64, values *[32]float64)")
	out, values := Load(Param("ranks"), GP64()), Load(Param("values"), GP64())
	ranks := make([]reg.VecVirtual, v.vectors())
	for k := range ranks {
		ranks[k] = v.vector()
		VXORPD(ranks[k], ranks[k], ranks[k])
	}
	lane, other := GP64(), v.vector()
	MOVQ(U32(lanes-1), lane)
	Label("lane")
	VBROADCASTSD(Mem{Base: values, Index: lane, Scale: 8}, other)
	for k, rank := range ranks {
		below := v.vector() // -1 where other is below the value
		if v.hasMasks() {
			mask := K()
			VCMPPD(U8(less), v.at(values, k), other, mask)
			VPMOVM2Q(mask, below)
		} else {
			VCMPPD(U8(less), v.at(values, k), other, below)
		}
		VPSUBQ(below, rank, rank)
	}
	DECQ(lane)
	JGE(LabelRef("lane"))
	for k, rank := range ranks {
		VMOVUPD(rank, v.at(out, k))
	}
	end()
}
