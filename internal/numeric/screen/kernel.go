package screen

import (
	"math"

	"phaselab/internal/numeric/isa"
)

// Quantised rows are stored in panels of panelCols rows. A word holds two
// neighbouring entries of one row as int16; a panel holds the first word of each
// of its rows, then the second of each, and so on. A tile is laid out likewise.
const (
	// TileRows is the most rows that one List or Scan takes. Fewer take as long.
	TileRows  = 8
	panelCols = 32
	hitWords  = TileRows * panelCols / 64 // hold a bit for each pair of a tile and a panel
	gapLanes  = 8
)

// kernels are the loops of one instruction set. All sets give the same bits.
// The first two take a multiple of lanes rows; their Go twins finish the rest.
type kernels struct {
	lanes    int
	moments  func(aa, ab, bb, a, b []float64, weight float64)
	quantise func(dst []uint32, stride int, sizes []int32, src *[4][]float64, weights *[4]float64)
	sweep    sweeper
	gaps     func(weights, ai, aj, bi, bj []float64) (square, withI, withJ float64)
}

type sweeper func(sums []int32, hits []uint64, tile, panels []uint32, stride int, cols []int32, thresholds *[TileRows]int32, add bool)

// kernelsFor holds the Go loops, to which each architecture's dispatch file adds its own.
var kernelsFor = map[isa.Set]kernels{isa.Portable: {1, moments, quantise, sweep, gaps}}

// moments adds the three products of the columns weight·a and b to aa, ab and bb.
func moments(aa, ab, bb, a, b []float64, weight float64) {
	for i := range a {
		x, y := weight*a[i], b[i]
		aa[i] += float64(x * x)
		ab[i] += float64(x * y)
		bb[i] += float64(y * y)
	}
}

// quantise writes one word of each row, in panels that lie stride words apart, and
// adds its two absolute values to sizes. Each is a weighted sum of two sources, rounded.
func quantise(dst []uint32, stride int, sizes []int32, src *[4][]float64, weights *[4]float64) {
	quantiseFrom(0, dst, stride, sizes, src, weights)
}

func quantiseFrom(first int, dst []uint32, stride int, sizes []int32, src *[4][]float64, w *[4]float64) {
	for i := first; i < len(sizes); i++ {
		low := int32(math.RoundToEven(float64(w[0]*src[0][i]) + float64(w[1]*src[1][i])))
		high := int32(math.RoundToEven(float64(w[2]*src[2][i]) + float64(w[3]*src[3][i])))
		dst[place(i, stride)] = uint32(low)&0xffff | uint32(high)<<16
		sizes[i] += max(low, -low) + max(high, -high)
	}
}

// place returns the index of row i's first word.
func place(i, stride int) int { return int(uint(i)/panelCols)*stride + int(uint(i)%panelCols) }

// sweep sets sums to tile_r·panels_j, or adds that to them, for panels that lie stride words apart.
// It sets the bit of each sum with sum + cols[j] > thresholds[r]. Both go by panel, then r, then j.
func sweep(sums []int32, hits []uint64, tile, panels []uint32, stride int, cols []int32, thresholds *[TileRows]int32, add bool) {
	if !add {
		clear(sums[:len(cols)*TileRows])
	}
	for p := range len(cols) / panelCols {
		terms := (*[panelCols]int32)(cols[p*panelCols:])
		for r := 0; r < TileRows; r += 2 {
			at := (p*TileRows + r) * panelCols
			two := (*[2 * panelCols]int32)(sums[at:])
			for k := range len(tile) / TileRows {
				u0, u1 := tile[k*TileRows+r], tile[k*TileRows+r+1]
				low0, high0, low1, high1 := int32(int16(u0)), int32(u0)>>16, int32(int16(u1)), int32(u1)>>16
				for j, v := range (*[panelCols]uint32)(panels[p*stride+k*panelCols:]) {
					low, high := int32(int16(v)), int32(v)>>16
					two[j] += low0*low + high0*high
					two[panelCols+j] += low1*low + high1*high
				}
			}
			var word uint64
			for j, sum := range two {
				if sum+terms[j%panelCols] > thresholds[r+j/panelCols] {
					word |= 1 << j
				}
			}
			hits[at/64] = word
		}
	}
}

// gaps returns d·d, d·bi and d·bj, where d is weights times ai − aj, and a multiple of
// gapLanes long. Each lane has sums of its own, which are then folded in halves.
func gaps(weights, ai, aj, bi, bj []float64) (square, withI, withJ float64) {
	var sums [3][gapLanes]float64
	for l, weight := range weights {
		gap := weight * (ai[l] - aj[l])
		sums[0][l%gapLanes] += float64(gap * gap)
		sums[1][l%gapLanes] += float64(gap * bi[l])
		sums[2][l%gapLanes] += float64(gap * bj[l])
	}
	fold := func(s *[gapLanes]float64) float64 {
		return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
	}
	return fold(&sums[0]), fold(&sums[1]), fold(&sums[2])
}
