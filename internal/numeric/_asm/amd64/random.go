package main

import (
	"fmt"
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

// chains is how many vectors of pairs are transformed side by side, to hide latency. Three groups of them fit in 16 registers.
const chains = 4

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
	t.shiftLeft(U8(by), src, dst)
	t.shiftRight(U8(64-by), src, src)
	t.or(src, dst, dst)
}

// advance takes one step of xoshiro256.
func (t target) advance(s []reg.Register, mixed, shifted reg.Register) {
	Comment("Advance the state.")
	t.shiftLeft(U8(17), s[1], shifted)
	t.xor(s[1], s[3], mixed)
	if t == avx512 {
		const xorOfThree = U8(0x96)
		VPTERNLOGQ(xorOfThree, s[0], s[2], s[1])
		VPTERNLOGQ(xorOfThree, s[0], shifted, s[2])
	} else {
		t.xor(s[0], s[2], s[2])
		t.xor(s[2], s[1], s[1])
		t.xor(shifted, s[2], s[2])
	}
	t.xor(mixed, s[0], s[0])
	t.rotate(45, mixed, s[3])
}

func (t target) uniform() {
	t.define("uniform", "(s *[4][8]uint64, dst []float64, scale float64)", "is uniformGo for a positive number of batches.")
	state := Mem{Base: word("s")}
	bits, temp, shifted, ones, offset, scale := t.vec(0), t.vec(1), t.vec(2), t.vec(3), t.vec(4), t.vec(5)
	t.splat(one, ones)
	t.splat(almostOne, offset)
	t.splat(scalar("scale"), scale)

	// Two parts of a row go side by side, to hide latency.
	parts := rowBytes / t.bytes
	for first := 0; first < parts; first += 2 {
		eachPart := func(do func(s []reg.Register, at int)) {
			for k := range min(2, parts) {
				do([]reg.Register{t.vec(6 + 4*k), t.vec(7 + 4*k), t.vec(8 + 4*k), t.vec(9 + 4*k)}, (first+k)*t.bytes)
			}
		}
		dst, left, loop := base("dst"), length("dst"), fmt.Sprint("part", first)
		eachPart(func(s []reg.Register, at int) {
			for i := range s {
				t.move(state.Offset(i*rowBytes+at), s[i])
			}
		})
		Label(loop)
		eachPart(func(s []reg.Register, at int) {
			t.addInt64(s[3], s[0], temp)
			t.rotate(23, temp, bits)
			t.addInt64(s[0], bits, bits)

			t.advance(s, temp, shifted)

			Comment("scale * signedUnit(word)")
			t.shiftLeft(U8(63), bits, temp)
			t.shiftRight(U8(12), bits, bits)
			t.or(ones, bits, bits)
			t.sub(offset, bits, bits)
			t.or(temp, bits, bits)
			t.mul(scale, bits, bits)
			t.move(bits, Mem{Base: dst, Disp: at})
		})
		ADDQ(U8(rowBytes), dst)
		SUBQ(U8(rowBytes/8), left)
		JG(LabelRef(loop))
		eachPart(func(s []reg.Register, at int) {
			for i := range s {
				t.move(s[i], state.Offset(i*rowBytes+at))
			}
		})
	}
	t.leave()
}

// A group is one operand for each chain.
type group []Op

func (t target) group(index int) group {
	g := make(group, chains)
	for i := range g {
		g[i] = t.vec(1 + index*chains + i)
	}
	return g
}

// constant loads a value for all chains. It is valid until the next call.
func (t target) constant(m Mem) group {
	t.splat(m, t.vec(0))
	return slices.Repeat(group{t.vec(0)}, chains)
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

// A series is one of the Go package's, with the registers that take its value.
type series struct {
	name  string
	terms int
	sum   group
}

// horner evaluates series at x, side by side. The longest comes first.
func (t target) horner(x group, all ...series) {
	for i := range all[0].terms {
		for _, s := range all {
			coefficient := NewDataAddr(Symbol{Name: "·" + s.name}, 8*i)
			if i == 0 {
				each(t.move, t.constant(coefficient), s.sum)
			} else if i < s.terms {
				each(t.mul, x, s.sum, s.sum)
				each(t.add, t.constant(coefficient), s.sum, s.sum)
			}
		}
	}
}

func (t target) boxMuller() {
	t.define("boxMuller", "(values []float64)", "is boxMullerGo for a positive number of batches.")
	// Each loop is short enough for the processor to overlap its rounds.
	t.eachPair("radii", func(u, _ group) { t.squaredRadius(u) })
	t.eachPair("turns", func(u, v group) {
		t.root(u)
		t.turn(u, v)
	})
	t.leave()
}

// eachPair emits a loop over the argument values, a group of pairs at a time.
func (t target) eachPair(loop string, body func(u, v group)) {
	values, left := base("values"), length("values")
	var u, v group
	for chain := range chains {
		at := chain * t.bytes
		first := Mem{Base: values, Disp: at + at/rowBytes*rowBytes}
		u, v = append(u, first), append(v, first.Offset(rowBytes))
	}
	Label(loop)
	body(u, v)
	step := 2 * chains * t.bytes
	ADDQ(U32(step), values)
	SUBQ(U32(step/8), left)
	JG(LabelRef(loop))
}

// squaredRadius replaces u by copysign(minusTwoLog(|u|), u). The root is left to the next loop, whose series hide its latency.
func (t target) squaredRadius(u group) {
	x, temp, sum := t.group(0), t.group(1), t.group(2)
	shifted := func() {
		each(t.and, u, t.constant(notSign), x)
		each(t.addInt64, t.constant(toSqrtHalf), x, x)
	}

	Comment("x = (m-1)/(m+1)")
	shifted()
	each(t.and, t.constant(mantissa), x, x)
	each(t.addInt64, t.constant(sqrtHalf), x, x)
	ones := t.constant(one)
	each(t.add, ones, x, temp)
	each(t.sub, ones, x, x)
	each(t.div, temp, x, x)
	each(t.mul, x, x, temp)
	t.horner(temp, series{"logSeries", 8, sum})
	each(t.mul, x, sum, sum)

	Comment("The exponent becomes a float by way of the low bits of 2^52.")
	shifted()
	for _, chain := range x {
		t.shiftRight(U8(52), chain, chain)
	}
	each(t.or, t.constant(twoTo52), x, x)
	each(t.sub, t.constant(exponentZero), x, x)
	each(t.mul, t.constant(minusTwoLn2), x, x)

	each(t.add, x, sum, sum)
	each(t.and, u, t.constant(sign), temp)
	each(t.or, temp, sum, sum)
	each(t.move, sum, u)
}

// root replaces a square that carries a sign by its root with that sign.
func (t target) root(u group) {
	size, signs := t.group(0), t.group(1)
	each(t.and, u, t.constant(notSign), size)
	each(t.sqrt, size, size)
	each(t.and, u, t.constant(sign), signs)
	each(t.or, signs, size, size)
	each(t.move, size, u)
}

// turn replaces a radius and v by the point at that radius and v's angle.
func (t target) turn(radius, v group) {
	x, sin, cos := t.group(0), t.group(1), t.group(2)
	angle := func() { each(t.mul, v, t.constant(halfPi), x) }
	angle()
	each(t.mul, x, x, x)
	t.horner(x, series{"cosSeries", 10, cos}, series{"sinSeries", 9, sin})
	angle()
	each(t.mul, x, sin, sin)
	each(t.move, radius, x)
	each(t.mul, x, sin, sin)
	each(t.mul, x, cos, cos)
	each(t.move, cos, radius)
	each(t.move, sin, v)
}
