package screen

import (
	"math"

	"phaselab/internal/numeric/isa"
)

// Rows of int8 multiply twice as fast as rows of int16, and list more pairs for the caller to settle.
//
// A word holds four entries. The instruction takes one factor unsigned, so 128 is added to every entry of û. It sums
// in int16, which may wrap on the way. So each row of v̂ has a first word of two sums to start from, which undo the 128s.
const (
	maxByteProduct = math.MaxInt16
	maxByteU       = math.MaxInt8
	maxByteV       = 64 // two products with 255 must fit an int16
	toUnsigned     = 0x80808080
)

// byteKernels are the loops for such rows. The first two take a positive multiple of rowBatch entries.
type byteKernels struct {
	// measure returns the three products of two rows, as Dot32 would, and the largest absolute value in each.
	measure func(a, b []float32) (aa, ab, bb, aTop, bTop float32)
	// round writes the first word of scale·row, and then its entries xor flip, in words that lie step apart.
	round func(dst []uint32, step int, row []float32, scale float32, flip uint32)
	// sweep is that of int16, but cannot add.
	sweep sweeper
}

// byteKernelsFor lacks the sets that cannot multiply int8 any faster.
var byteKernelsFor = map[isa.Set]byteKernels{}

// byteScales returns the factors' largest scales at which nothing overflows, given the longest rows and largest entries.
func byteScales(columns int, u, v extent) (uScale, vScale float64) {
	growth := math.Sqrt(float64(columns)) * rounding // of a row's length
	vScale = min((math.Sqrt(maxByteProduct)-growth)/v.longest, maxByteV/v.largest)
	uScale = min((maxByteProduct/(float64(vScale*v.longest)+growth)-growth)/u.longest, maxByteU/u.largest)
	return uScale, vScale
}
