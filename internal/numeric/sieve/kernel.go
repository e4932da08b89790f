package sieve

import (
	"unsafe"

	"phaselab/internal/numeric/isa"
)

const (
	blockCols = 32
	// MaxColumns has one bit of a word for each block.
	MaxColumns = 64 * blockCols
)

// A kernel goes through one or more blocks of columns. It marks each column at which a·factor/2¹⁶, rounded down, plus b
// and the term is below the limit, and returns a bit for each block with a mark, the last block's lowest.
// The factor is even. All kernels give the same bits.
type kernel func(marks *uint32, a, b, terms *int16, blocks int, factor, limit int16) uint64

// kernelFor holds the Go loop, to which each architecture's dispatch file adds its own.
var kernelFor = map[isa.Set]kernel{isa.Portable: markBelow}

func markBelow(marks *uint32, a, b, terms *int16, blocks int, factor, limit int16) (marked uint64) {
	n, words := blocks*blockCols, unsafe.Slice(marks, blocks)
	bs, ts := unsafe.Slice(b, n), unsafe.Slice(terms, n)
	clear(words)
	for j, entry := range unsafe.Slice(a, n) {
		if int16(int32(entry)*int32(factor)>>16)+bs[j]+ts[j] < limit {
			words[j/blockCols] |= 1 << (j % blockCols)
			marked |= 1 << (blocks - 1 - j/blockCols)
		}
	}
	return marked
}
