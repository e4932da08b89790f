// Package screen finds the few pairs (i, j) that may have
//
//	rowTerm[i] + colTerm[j] − uᵢ·vⱼ ≤ 0
//
// without storing the n×n products. It never misses one, and the caller settles
// those it lists.
//
// The rows are scaled so that no product can overflow, and rounded to int16 rows
// û and v̂. That moves each entry by at most ½, and so a product of m entries by at most
//
//	|û·v̂ − u·v| = |(û−u)·v̂ + u·(v̂−v)| ≤ ½‖v̂‖₁ + ½‖û‖₁ + m/4,
//
// which is allowed for in the terms. The integer sums are exact, so every kernel
// lists the same pairs in the same order.
package screen

import (
	"math"
	"math/bits"
	"slices"

	"phaselab/internal/isa"
	"phaselab/internal/matrix"
)

const (
	maxLength  = 1 << 14 // of a rounded row
	maxColumns = 1 << 24
	maxProduct = maxLength * maxLength
	// Terms are cut to ±maxTerm, so that two of them, their slack and a product fit an int32.
	maxTerm = 2 * maxProduct
	always  = maxTerm + maxProduct // a negated term that lists all of its pairs
)

// A Mix makes row i of a factor from the loaded matrices, as A·aᵢ + B·bᵢ.
type Mix struct{ A, B float64 }

// A Screen holds one pair of factors. Use it in the order Load, Quantise,
// SetColumn for every column, then Scan and Floors. It is not safe for concurrent use.
type Screen struct {
	// AA, AB and BB hold aᵢ·aᵢ, aᵢ·bᵢ and bᵢ·bᵢ.
	AA, AB, BB []float64

	kernels kernels
	a, b    matrix.Dense
	weights []float64

	u, v               []uint32 // the factors, in panels
	cols               []int32  // the column terms, scaled and negated
	scale              float64  // of the integer products
	rowSlack, colSlack []int32  // their sum bounds a product's error

	// Kernel arguments live here because a call through a func value would move them to the heap.
	tile       []uint32
	rows, tops [TileRows]int32
	misses     [TileRows]uint32
	src        [4][]float64
	srcWeight  [4]float64
}

// New returns a screen that uses the given kernels.
func New(set isa.Set) *Screen { return &Screen{kernels: kernelsFor(set)} }

// Bytes returns the memory that a screen needs for n×m matrices.
func Bytes(n, m int) float64 { return float64(n+panelCols) * (4*float64(m+1) + 36) }

// Load takes two matrices of one shape, with column l of a multiplied by weights[l],
// and fills AA, AB and BB. Entries must be below 1e100 in size. Nothing is copied.
func (s *Screen) Load(a matrix.Dense, weights []float64, b matrix.Dense) {
	if a.Rows != b.Rows || a.Cols != b.Cols || a.Cols != len(weights) || a.Rows < 1 || a.Cols < 1 || a.Cols > maxColumns {
		panic("screen: bad shape")
	}
	s.a, s.weights, s.b = a, weights, b
	n := a.Rows
	for _, sums := range []*[]float64{&s.AA, &s.AB, &s.BB} {
		*sums = resize(*sums, n)
		clear(*sums)
	}
	whole := n - n%s.kernels.lanes
	for l, weight := range weights {
		x, y := a.Col(l), b.Col(l)
		s.kernels.moments(s.AA, s.AB, s.BB, x[:whole], y, weight)
		moments(s.AA[whole:], s.AB[whole:], s.BB[whole:], x[whole:], y[whole:], weight)
	}
}

// Form sets dst[i] to Σₗ aᵢₗ·(A·aᵢₗ + B·bᵢₗ), with each column's own mix.
func (s *Screen) Form(dst []float64, mix func(l int) Mix) {
	dst = dst[:s.a.Rows]
	clear(dst)
	whole := len(dst) - len(dst)%s.kernels.lanes
	for l, weight := range s.weights {
		x, y, by := s.a.Col(l), s.b.Col(l), mix(l)
		aa, ab := by.A*weight*weight, by.B*weight
		s.kernels.form(dst, x[:whole], y, aa, ab)
		form(dst[whole:], x[whole:], y[whole:], aa, ab)
	}
}

// Quantise forms the two factors. It may be called again with other mixes.
func (s *Screen) Quantise(u, v Mix) {
	words := (s.a.Cols + 1) / 2
	padded := (s.a.Rows + panelCols - 1) / panelCols * panelCols
	s.u, s.v = resize(s.u, padded*words), resize(s.v, padded*words)
	s.tile, s.cols = resize(s.tile, TileRows*words), resize(s.cols, padded)
	for j := s.a.Rows; j < padded; j++ {
		s.cols[j] = -maxTerm
	}
	// Floors reads the padding, so words of an earlier shape must not stay there.
	clear(s.v[(padded-panelCols)*words:])

	s.rowSlack, s.colSlack = resize(s.rowSlack, s.a.Rows), resize(s.colSlack, s.a.Rows)
	s.scale = s.pack(s.u, s.rowSlack, u) * s.pack(s.v, s.colSlack, v)
}

// pack scales a factor, rounds it into dst, fills in its share of the error bound, and returns the scale.
func (s *Screen) pack(dst []uint32, slack []int32, mix Mix) float64 {
	n, m := s.a.Rows, s.a.Cols
	// Rounding lengthens a row by at most √m/2.
	scale := (maxLength - math.Sqrt(float64(m))) / s.longest(mix)
	clear(slack)
	stride := (m + 1) / 2 * panelCols
	whole := n - n%s.kernels.lanes
	for l := 0; l < m; l += 2 {
		s.source(0, l, Mix{scale * mix.A, scale * mix.B})
		if l+1 < m {
			s.source(2, l+1, Mix{scale * mix.A, scale * mix.B})
		} else {
			s.source(2, l, Mix{})
		}
		words := dst[l/2*panelCols:]
		s.kernels.quantise(words, stride, slack[:whole], &s.src, &s.srcWeight)
		quantiseFrom(whole, words, stride, slack, &s.src, &s.srcWeight)
	}
	// What exceeds ½‖·‖₁ + m/8 covers the cutting of a term to an integer,
	// and all float64 rounding, here and in the caller's own costs.
	for i, size := range slack {
		slack[i] = size>>1 + int32(m/4+8)
	}
	return scale
}

// source points two of the kernel's four sources at column l.
func (s *Screen) source(at, l int, mix Mix) {
	a, b := s.a.Col(l), s.b.Col(l)
	// A matrix that does not count need not pass through the cache.
	if mix.A == 0 {
		a = b
	} else if mix.B == 0 {
		b = a
	}
	s.src[at], s.src[at+1] = a, b
	s.srcWeight[at], s.srcWeight[at+1] = mix.A*s.weights[l], mix.B
}

// longest bounds the length of a factor's rows, allowing for cancellation and underflow.
func (s *Screen) longest(mix Mix) float64 {
	const up = 1 + 0x1p-20
	aa, ab, bb := up*mix.A*mix.A, 2*mix.A*mix.B, up*mix.B*mix.B
	most := 0x1p-600
	for i := range s.AA {
		if square := float64(aa*s.AA[i]) + float64(ab*s.AB[i]) + float64(bb*s.BB[i]); square > most {
			most = square
		}
	}
	return math.Sqrt(most)
}

// SetColumn sets colTerm[j]. It may be called during a Scan, which may then use either value.
func (s *Screen) SetColumn(j int, term float64) { s.cols[j] = s.negated(term) + s.colSlack[j] }

// negated scales a term. One that is out of range errs towards listing more pairs.
func (s *Screen) negated(term float64) int32 {
	switch x := term * s.scale; {
	case x > maxTerm:
		return -maxTerm
	case x >= -maxTerm:
		return -int32(x)
	default:
		return always
	}
}

// Scan visits the candidates (i, j) of 1 to TileRows rows, where terms[r] is the
// rowTerm of rows[r]. It stops, and returns false, as soon as visit does.
func (s *Screen) Scan(rows []int, terms []float64, visit func(i, j int) bool) bool {
	s.gather(rows)
	for r := range s.rows {
		s.rows[r] = -always // hides the tile's unused rows
		if r < len(rows) {
			s.rows[r] = s.negated(terms[r]) + s.rowSlack[rows[r]]
		}
	}
	words := len(s.tile) / TileRows
	for first := 0; first < len(s.cols); first += panelCols {
		first += s.kernels.sweep(s.tile, s.v[first*words:], s.cols[first:], &s.rows, &s.misses)
		if first == len(s.cols) {
			break
		}
		for r, i := range rows {
			for hits := ^s.misses[r]; hits != 0; hits &= hits - 1 {
				if j := first + bits.TrailingZeros32(hits); j < s.a.Rows && !visit(i, j) {
					return false
				}
			}
		}
	}
	return true
}

// Floors replaces each terms[r], the rowTerm of i = rows[r], by a number
// below rowTerm + colTerm[j] − uᵢ·vⱼ for every j ≠ i. It may be −Inf.
func (s *Screen) Floors(rows []int, terms []float64) {
	s.gather(rows)
	for r, i := range rows {
		s.rows[r] = int32(i)
	}
	s.kernels.peaks(s.tile, s.v, s.cols, &s.rows, &s.tops)
	for r, top := range s.tops[:len(rows)] {
		if term := s.negated(terms[r]); term == always || top >= always-maxProduct {
			terms[r] = math.Inf(-1) // a term may have been cut
		} else {
			terms[r] = -float64(top+term+s.rowSlack[rows[r]]) / s.scale
		}
	}
}

// gather copies the rows into the tile. Its other rows keep old words.
func (s *Screen) gather(rows []int) {
	stride := len(s.tile) / TileRows * panelCols
	adjacent := len(rows) == TileRows && rows[0]%TileRows == 0
	for r, i := range rows {
		adjacent = adjacent && i == rows[0]+r
	}
	tile := s.tile
	if adjacent {
		src := s.u[place(rows[0], stride):]
		for k := range len(tile) / TileRows {
			words := [TileRows]uint32(src[k*panelCols:])
			*(*[TileRows]uint32)(tile[k*TileRows:]) = words
		}
		return
	}
	for r, i := range rows {
		src := s.u[place(i, stride):]
		for to, from := r, 0; to < len(tile); to, from = to+TileRows, from+panelCols {
			tile[to] = src[from]
		}
	}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
