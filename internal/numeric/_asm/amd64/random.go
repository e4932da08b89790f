package main

import (
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	rowBytes     = 64 // one value from each of a stream's eight lanes
	oneBits      = 0x3ff0000000000000
	sqrtHalfBits = 0x3fe6a09e667f3bcd
)

// chains is how many vectors of pairs are transformed side by side, to hide latency.
func (t target) chains() int { return t.lanes() / 2 }

func randomKernels() {
	declareConstants()
	for _, t := range targets {
		t.uniform()
		t.boxMuller()
	}
}

var one, almostOne, sign, notSign, mantissa, sqrtHalf, toSqrtHalf, twoTo52, exponentZero, minusTwoLn2, halfPi Mem

func declareConstants() {
	one = ConstData("one", U64(oneBits))
	almostOne = ConstData("almostOne", U64(math.Float64bits(1-0x1p-53)))
	sign = ConstData("sign", U64(1<<63))
	notSign = ConstData("notSign", U64(1<<63-1))
	mantissa = ConstData("mantissa", U64(1<<52-1))
	sqrtHalf = ConstData("sqrtHalf", U64(sqrtHalfBits))
	toSqrtHalf = ConstData("toSqrtHalf", U64(oneBits-sqrtHalfBits))
	twoTo52 = ConstData("twoTo52", U64(math.Float64bits(0x1p52)))
	exponentZero = ConstData("exponentZero", U64(math.Float64bits(0x1p52+1023)))
	minusTwoLn2 = ConstData("minusTwoLn2", U64(math.Float64bits(-2*math.Ln2)))
	halfPi = ConstData("halfPi", U64(math.Float64bits(math.Pi/2)))
}

// rotate sets dst to src rotated left, and may overwrite src.
func (t target) rotate(by uint8, src, dst reg.Register) {
	if t == avx512 {
		VPROLQ(U8(by), src, dst)
		return
	}
	VPSLLQ(U8(by), src, dst)
	VPSRLQ(U8(64-by), src, src)
	VORPD(src, dst, dst)
}

// advance takes one step of xoshiro256.
func (t target) advance(s []reg.Register, mixed, shifted reg.Register) {
	Comment("Advance the state.")
	VPSLLQ(U8(17), s[1], shifted)
	VXORPD(s[1], s[3], mixed)
	if t == avx512 {
		const xorOfThree = U8(0x96)
		VPTERNLOGQ(xorOfThree, s[0], s[2], s[1])
		VPTERNLOGQ(xorOfThree, s[0], shifted, s[2])
	} else {
		VXORPD(s[0], s[2], s[2])
		VXORPD(s[2], s[1], s[1])
		VXORPD(shifted, s[2], s[2])
	}
	VXORPD(mixed, s[0], s[0])
	t.rotate(45, mixed, s[3])
}

func (t target) uniform() {
	t.define("uniform", "(s *[4][8]uint64, dst []float64, scale float64)", "is uniformGo for a positive number of batches.")
	state := Mem{Base: word("s")}
	s := []reg.Register{t.vec(0), t.vec(1), t.vec(2), t.vec(3)}
	bits, temp, ones, offset, scale := t.vec(4), t.vec(5), t.vec(6), t.vec(7), t.vec(8)
	VBROADCASTSD(one, ones)
	VBROADCASTSD(almostOne, offset)
	scaleArg, err := Param("scale").Resolve()
	if err != nil {
		panic(err)
	}
	VBROADCASTSD(scaleArg.Addr, scale)

	for part, loop := range []string{"lanes", "upperLanes"}[:rowBytes/t.bytes] {
		dst, left := base("dst"), length("dst")
		for i := range s {
			VMOVUPD(state.Offset(i*rowBytes+part*t.bytes), s[i])
		}
		Label(loop)
		VPADDQ(s[3], s[0], temp)
		t.rotate(23, temp, bits)
		VPADDQ(s[0], bits, bits)

		t.advance(s, temp, t.vec(9))

		Comment("scale * signedUnit(word)")
		VPSLLQ(U8(63), bits, temp)
		VPSRLQ(U8(12), bits, bits)
		VORPD(ones, bits, bits)
		VSUBPD(offset, bits, bits)
		VORPD(temp, bits, bits)
		VMULPD(scale, bits, bits)
		VMOVUPD(bits, Mem{Base: dst, Disp: part * t.bytes})
		ADDQ(U8(rowBytes), dst)
		SUBQ(U8(rowBytes/8), left)
		JG(LabelRef(loop))
		for i := range s {
			VMOVUPD(s[i], state.Offset(i*rowBytes+part*t.bytes))
		}
	}
	leave()
}

// A group is one operand for each chain.
type group []Op

func (t target) group(index int) group {
	g := make(group, t.chains())
	for i := range g {
		g[i] = t.vec(1 + index*t.chains() + i)
	}
	return g
}

// constant loads a value for all chains. It is valid until the next call.
func (t target) constant(m Mem) group {
	VBROADCASTSD(m, t.vec(0))
	return slices.Repeat(group{t.vec(0)}, t.chains())
}

// each emits an instruction once for each chain.
func each(instruction func(...Op), operands ...group) {
	for chain := range operands[0] {
		var ops []Op
		for _, g := range operands {
			ops = append(ops, g[chain])
		}
		instruction(ops...)
	}
}

// horner evaluates one of the Go package's series at x.
func (t target) horner(series string, terms int, x, sum group) {
	first := NewDataAddr(Symbol{Name: "·" + series}, 0)
	each(VMOVAPD, t.constant(first), sum)
	for i := 1; i < terms; i++ {
		each(VFMADD213PD, t.constant(first.Offset(8*i)), x, sum)
	}
}

func (t target) boxMuller() {
	t.define("boxMuller", "(values []float64)", "is boxMullerGo for a positive number of batches.")
	values, left := base("values"), length("values")
	var u, v group
	for chain := range t.chains() {
		at := chain * t.bytes
		first := Mem{Base: values, Disp: at + at/rowBytes*rowBytes}
		u, v = append(u, first), append(v, first.Offset(rowBytes))
	}
	Label("pairs")
	t.turn(t.radius(u), u, v)
	step := 2 * t.chains() * t.bytes
	ADDQ(U32(step), values)
	SUBQ(U32(step/8), left)
	JG(LabelRef("pairs"))
	leave()
}

// radius returns copysign(sqrt(minusTwoLog(|u|)), u).
func (t target) radius(u group) group {
	x, e, temp, sum := t.group(0), t.group(1), t.group(2), t.group(4)
	each(VANDPD, u, t.constant(notSign), x)
	each(VPADDQ, t.constant(toSqrtHalf), x, x)

	Comment("The exponent becomes a float by way of the low bits of 2^52.")
	for chain := range x {
		VPSRLQ(U8(52), x[chain], e[chain])
	}
	each(VORPD, t.constant(twoTo52), e, e)
	each(VSUBPD, t.constant(exponentZero), e, e)
	each(VMULPD, t.constant(minusTwoLn2), e, e)

	Comment("x = (m-1)/(m+1)")
	each(VANDPD, t.constant(mantissa), x, x)
	each(VPADDQ, t.constant(sqrtHalf), x, x)
	ones := t.constant(one)
	each(VADDPD, ones, x, temp)
	each(VSUBPD, ones, x, x)
	each(VDIVPD, temp, x, x)

	each(VMULPD, x, x, temp)
	t.horner("logSeries", 8, temp, sum)
	each(VFMADD213PD, e, x, sum)
	each(VSQRTPD, sum, sum)
	each(VANDPD, u, t.constant(sign), temp)
	each(VORPD, temp, sum, sum)
	return sum
}

// turn replaces u and v by the point at the given radius and v's angle.
func (t target) turn(radius, u, v group) {
	angle, square, sin, cos := t.group(0), t.group(1), t.group(2), t.group(3)
	each(VMULPD, v, t.constant(halfPi), angle)
	each(VMULPD, angle, angle, square)
	t.horner("sinSeries", 9, square, sin)
	t.horner("cosSeries", 10, square, cos)
	each(VMULPD, angle, sin, sin)
	each(VMULPD, radius, sin, sin)
	each(VMULPD, radius, cos, cos)
	each(VMOVUPD, cos, u)
	each(VMOVUPD, sin, v)
}
