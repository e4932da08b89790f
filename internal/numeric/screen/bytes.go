package screen

import (
	"math"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

// Rows of int8 multiply twice as fast as rows of int16, and list more pairs for the caller to settle.
//
// A word holds four entries. The instruction takes one factor unsigned, so 128 is added to every entry of û. It keeps two sums
// in int16, one for each half of the words, and those may wrap on the way. So each row of v̂ has a first word of sums to start from,
// which undo the 128s.
const (
	maxByteProduct = math.MaxInt16
	maxByteU       = math.MaxInt8
	maxByteV       = 64 // two products with 255 must fit an int16
	toUnsigned     = 0x80808080
)

// byteKernels are the loops for such rows. The first two take a positive multiple of rowBatch entries.
type byteKernels struct {
	// measure returns the three products of two rows, as Dot32 would. It raises the tops, two for each row, to the
	// largest absolute value and to the squares of the row's two halves.
	measure func(a, b []float32, tops *[4]float32) (aa, ab, bb float32)
	// round writes the first word of scale·row, and then its entries xor flip, in words that lie step apart.
	round func(dst []uint32, step int, row []float32, scale float32, flip uint32)
	// sweep is that of int16, but cannot add.
	sweep sweeper
}

// byteKernelsFor lacks the sets that cannot multiply int8 any faster.
var byteKernelsFor = map[isa.Set]byteKernels{}

// byteScales returns the factors' largest scales at which nothing overflows, given the tops of all their rows.
func byteScales(columns int, tops *[4]float32) (uScale, vScale float64) {
	growth := float64(math.Sqrt(float64(columns/2+2)) * rounding) // of a half's length
	uTop, uHalf := float64(tops[0]), matrix.Length32(float64(tops[1]), columns)
	vTop, vHalf := float64(tops[2]), matrix.Length32(float64(tops[3]), columns)
	vScale = min((math.Sqrt(maxByteProduct)-growth)/vHalf, maxByteV/vTop)
	uScale = min((maxByteProduct/(float64(vScale*vHalf)+growth)-growth)/uHalf, maxByteU/uTop)
	return uScale, vScale
}
