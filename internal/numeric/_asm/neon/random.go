package main

import "math"

// A row is one value from each of a stream's lanes. Its vectors go side by side, which hides latency.
const (
	rowValues  = 8
	rowVectors = rowValues / 2
	rowBytes   = 8 * rowValues
)

func randomKernels() {
	define("uniform", "(s *[4][8]uint64, dst []float64, scale float64)", "is uniformGo for a positive number of batches.", uniform)
	define("boxMuller", "(values []float64)", "is boxMullerGo for a positive number of batches.", boxMuller)
}

func newRow() []vector { return newVectors(rowVectors) }

func floatConstant(x float64) []vector { return all(constant(math.Float64bits(x))) }

// rotate sets dst to src rotated left.
func rotate(dst, src []vector, by int) {
	shl(by).each(dst, src)
	sri(64-by).each(dst, src)
}

func uniform() {
	state, dst, scale := word("s"), base("dst"), all(broadcast("scale"))
	one, almostOne := floatConstant(1), floatConstant(1-0x1p-53)
	s, value, temp, mixed := [][]vector{newRow(), newRow(), newRow(), newRow()}, newRow(), newRow(), newRow()
	for i := range s {
		load(s[i], state, i*rowBytes)
	}
	countDown(length("dst"), rowValues, func() {
		add.each(temp, s[0], s[3])
		rotate(value, temp, 23)
		add.each(value, value, s[0])

		comment("Advance the state.")
		shl(17).each(temp, s[1])
		xor.each(mixed, s[3], s[1])
		xor.each(s[2], s[2], s[0])
		xor.each(s[1], s[1], s[2])
		xor.each(s[0], s[0], mixed)
		xor.each(s[2], s[2], temp)
		rotate(s[3], mixed, 45)

		comment("scale * signedUnit(word)")
		shl(63).each(temp, value)
		ushr(12).each(value, value)
		or.each(value, value, one)
		fsub.each(value, value, almostOne)
		or.each(value, value, temp)
		fmul.each(value, value, scale)
		store(value, dst, 0)
		advance(dst, rowBytes)
	})
	for i := range s {
		store(s[i], state, i*rowBytes)
	}
}

// horner sets sum to one of the Go package's series at x, and returns it. It overwrites coefficient.
func horner(series string, terms int, x, sum []vector, coefficient vector) []vector {
	coefficients := newGeneral()
	emit("MOVD $·%s(SB), %s", series, coefficients)
	for i := range terms {
		emit("VLD1R.P 8(%s), [%s.D2]", coefficients, coefficient)
		if i == 0 {
			move.each(sum, all(coefficient))
		} else {
			fmul.each(sum, sum, x)
			fadd.each(sum, sum, all(coefficient))
		}
	}
	return sum
}

func boxMuller() {
	values, sign, sqrtHalf := base("values"), all(constant(1<<63)), all(constant(0x3fe6a09e667f3bcd))
	one, minusTwoLn2, halfPi := floatConstant(1), floatConstant(-2*math.Ln2), floatConstant(math.Pi/2)
	u, x, radius, temp, sum, coefficient := newRow(), newRow(), newRow(), newRow(), newRow(), newVector()
	countDown(length("values"), 2*rowValues, func() {
		load(u, values, 0)
		comment("Split |u| into m and e.")
		fabs.each(x, u)
		sub.each(radius, x, sqrtHalf)
		sshr52.each(radius, radius)
		shl(52).each(temp, radius)
		sub.each(x, x, temp)
		scvtf.each(radius, radius)
		fmul.each(radius, radius, minusTwoLn2)

		comment("x = (m-1)/(m+1)")
		fadd.each(temp, x, one)
		fsub.each(x, x, one)
		fdiv.each(x, x, temp)

		comment("The radius, with the sign of u.")
		fmul.each(temp, x, x)
		fmul.each(x, x, horner("logSeries", 8, temp, sum, coefficient))
		fadd.each(radius, radius, x)
		fsqrt.each(radius, radius)
		bit.each(radius, u, sign)

		comment("Turn by the angle of v.")
		angle, square := x, temp
		load(angle, values, rowBytes)
		fmul.each(angle, angle, halfPi)
		fmul.each(square, angle, angle)
		fmul.each(u, radius, horner("cosSeries", 10, square, sum, coefficient))
		store(u, values, 0)
		fmul.each(u, angle, horner("sinSeries", 9, square, sum, coefficient))
		fmul.each(u, radius, u)
		store(u, values, rowBytes)
		advance(values, 2*rowBytes)
	})
}
