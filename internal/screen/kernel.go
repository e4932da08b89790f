package screen

import "math"

// Quantised rows are stored in panels of panelCols rows. A word holds two
// neighbouring entries of one row as int16; a panel holds the first word of each
// of its rows, then the second of each, and so on. A tile is laid out likewise.
const (
	// TileRows is the most rows that one Scan or Floors takes. Fewer take as long.
	TileRows  = 8
	panelCols = 32
)

// kernels are the loops of one instruction set. All sets give the same bits.
// The first three take a multiple of lanes rows; their Go twins finish the rest.
type kernels struct {
	lanes    int
	moments  func(aa, ab, bb, a, b []float64, weight float64)
	form     func(dst, a, b []float64, aa, ab float64)
	quantise func(dst []uint32, stride int, sizes []int32, src *[4][]float64, weights *[4]float64)
	sweep    func(tile, panels []uint32, cols []int32, rows *[TileRows]int32, misses *[TileRows]uint32) int
	peaks    func(tile, panels []uint32, cols []int32, own, tops *[TileRows]int32)
}

var portable = kernels{1, moments, form, quantise, sweep, peaks}

// moments adds the three products of the columns weight·a and b to aa, ab and bb.
func moments(aa, ab, bb, a, b []float64, weight float64) {
	for i := range a {
		x, y := weight*a[i], b[i]
		aa[i] += float64(x * x)
		ab[i] += float64(x * y)
		bb[i] += float64(y * y)
	}
}

// form adds aa·a² + ab·a·b to dst.
func form(dst, a, b []float64, aa, ab float64) {
	for i, x := range a {
		dst[i] += float64(x * (float64(aa*x) + float64(ab*b[i])))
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

// sums returns cols[j] + tile_r·panels_j for the panel that starts at column first.
func sums(tile, panels []uint32, cols []int32, r, first int) [panelCols]int32 {
	words := len(tile) / TileRows
	sums := [panelCols]int32(cols[first:])
	for k := range words {
		u := tile[k*TileRows+r]
		low, high := int32(int16(u)), int32(u)>>16
		for j, v := range (*[panelCols]uint32)(panels[first*words+k*panelCols:]) {
			sums[j] += low*int32(int16(v)) + high*(int32(v)>>16)
		}
	}
	return sums
}

// sweep stops at the first panel with some rows[r] + cols[j] + tile_r·panels_j ≥ 0.
// It returns that panel's first j, with a clear bit in misses[r] for each such
// pair, or len(cols) if there is none.
func sweep(tile, panels []uint32, cols []int32, rows *[TileRows]int32, misses *[TileRows]uint32) int {
	for first := 0; first < len(cols); first += panelCols {
		all := ^uint32(0)
		for r, term := range rows {
			var signs uint32
			for j, sum := range sums(tile, panels, cols, r, first) {
				signs |= uint32(sum+term) >> 31 << j
			}
			misses[r] = signs
			all &= signs
		}
		if ^all != 0 {
			return first
		}
	}
	return len(cols)
}

// peaks sets tops[r] to the largest cols[j] + tile_r·panels_j over j ≠ own[r].
func peaks(tile, panels []uint32, cols []int32, own, tops *[TileRows]int32) {
	for r, skip := range own {
		top := int32(math.MinInt32)
		for first := 0; first < len(cols); first += panelCols {
			for j, sum := range sums(tile, panels, cols, r, first) {
				if sum > top && first+j != int(skip) {
					top = sum
				}
			}
		}
		tops[r] = top
	}
}
