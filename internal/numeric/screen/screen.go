// Package screen finds the few pairs (i, j) that may have a low value of
//
//	rowTerm[i] + colTerm[j] − uᵢ·vⱼ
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
//
// Factors in float32 may be rounded to int8 instead, under the same bound.
//
// One product serves several problems, or levels, whose rows are leading parts of
// the same u and v: each level's sums are the last level's plus those of its further
// columns. The bound of the whole rows holds for any part of them.
package screen

import (
	"math"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

const (
	maxLength  = 1 << 14 // of a rounded row
	maxColumns = 1 << 24
	maxRows    = math.MaxInt32 / maxListed // so that an int32 finds any arc
	maxProduct = maxLength * maxLength
	// Terms are cut to ±maxTerm, so that two of them, their slack and a product fit an int32.
	maxTerm = 2 * maxProduct
	always  = maxTerm + maxProduct // a negated term that lists all of its pairs
)

// A Mix makes row i of a factor from the loaded matrices, as A·aᵢ + B·bᵢ.
type Mix struct{ A, B float64 }

// A Screen holds one pair of factors. Use it in the order Load, Quantise, SetTerms
// on every level, then List, ResetDepths, Lower and Scan on any. Load32 stands for the first two.
// It is not safe for concurrent use.
type Screen struct {
	Levels []Level

	kernels kernels
	rows    int
	a, b    matrix.Dense
	weights []float64
	narrow  narrowFactors

	u, v               []uint32 // the factors, in panels
	words              int      // in a row
	scale, unit        float64  // of the integer products, and its inverse
	rowSlack, colSlack []int32  // their sum bounds a product's error
	listed             []bool   // whether List has had a row

	// Kernel arguments live here because a call through a func value would move them to the heap.
	tile       []uint32
	thresholds [TileRows]int32
	sums       []int32
	hits       [chunkCols / panelCols * hitWords]uint64
	found      []uint16
	src        [4][]float64
	srcWeight  [4]float64
}

// New returns a screen that uses the given kernels.
func New(set isa.Set) *Screen {
	return &Screen{kernels: kernelsFor[set], narrow: narrowFactors{multiplier: matrix.NewMultiplier(set), kernels: byteKernelsFor[set]}}
}

// Bytes returns the memory that a screen needs for n×m matrices.
func Bytes(n, m, levels int) float64 {
	return float64(n+panelCols)*(4*float64(m+levels)+9+float64(levels*(60+24*maxListed))) + 6*TileRows*chunkCols
}

// Load takes two matrices of one shape, with column l of a multiplied by weights[l], and makes a
// level for each of the rising widths. Entries must be below 1e100 in size. Nothing is copied.
func (s *Screen) Load(a matrix.Dense, weights []float64, b matrix.Dense, widths ...int) {
	if a.Rows != b.Rows || a.Cols != b.Cols || a.Cols != len(weights) || a.Cols != widths[len(widths)-1] ||
		a.Rows < 1 || a.Rows > maxRows || a.Cols > maxColumns {
		panic("screen: bad shape")
	}
	s.a, s.weights, s.b, s.Levels = a, weights, b, matrix.Aligned(s.Levels, len(widths))
	n := a.Rows
	s.rows, s.narrow.u, s.narrow.inBytes = n, nil, false
	whole := n - n%s.kernels.lanes
	last := &Level{}
	for k, width := range widths {
		if width <= last.width {
			panic("screen: widths must rise")
		}
		l := &s.Levels[k]
		l.screen, l.width, l.words = s, width, last.words+(width-last.width+1)/2
		l.AA, l.AB, l.BB = startFrom(l.AA, last.AA, n), startFrom(l.AB, last.AB, n), startFrom(l.BB, last.BB, n)
		l.RowTerm, l.ColTerm = matrix.Aligned(l.RowTerm, n), matrix.Aligned(l.ColTerm, n)
		for c := last.width; c < width; c++ {
			x, y := a.Col(c), b.Col(c)
			s.kernels.moments(l.AA, l.AB, l.BB, x[:whole], y, weights[c])
			moments(l.AA[whole:], l.AB[whole:], l.BB[whole:], x[whole:], y[whole:], weights[c])
		}
		last = l
	}
	s.words = last.words
}

// Quantise forms the two factors. It may be called again with other mixes.
func (s *Screen) Quantise(u, v Mix) {
	s.u = matrix.Aligned(s.u, s.padded()*s.words)
	s.reserve()

	// Rounding lengthens a row by at most √m/2.
	length := maxLength - math.Sqrt(float64(s.a.Cols))
	uScale, vScale := length/s.longest(u), length/s.longest(v)
	s.scale, s.unit = uScale*vScale, 1/(uScale*vScale)
	word, c := 0, 0
	for k := range s.Levels {
		width := s.Levels[k].width
		for ; c < width; word, c = word+1, min(c+2, width) {
			s.pack(s.u[word*panelCols:], s.rowSlack, Mix{uScale * u.A, uScale * u.B}, c, width)
			s.pack(s.v[word*panelCols:], s.colSlack, Mix{vScale * v.A, vScale * v.B}, c, width)
		}
	}
	// What exceeds ½‖·‖₁ + m/8 covers the cutting of a term to an integer,
	// and all float64 rounding, here and in the caller's own costs.
	for _, slack := range [...][]int32{s.rowSlack, s.colSlack} {
		for i, size := range slack {
			slack[i] = size>>1 + int32(s.a.Cols/4+8)
		}
	}
}

// reserve makes room for a new v, and forgets the lists.
func (s *Screen) reserve() {
	s.v = matrix.Aligned(s.v, s.padded()*s.words)
	s.tile, s.sums = matrix.Aligned(s.tile, TileRows*s.words), matrix.Aligned(s.sums, TileRows*min(s.padded(), chunkCols))
	// The kernel reads the padding, so words of an earlier shape must not stay there.
	clear(s.v[(s.padded()-panelCols)*s.words:])
	s.rowSlack, s.colSlack, s.listed = startFrom(s.rowSlack, nil, s.rows), startFrom(s.colSlack, nil, s.rows), startFrom(s.listed, nil, s.rows)
}

// padded returns the number of rows in whole panels.
func (s *Screen) padded() int { return (s.rows + panelCols - 1) / panelCols * panelCols }

// pack rounds columns c and c+1 of a factor into one word of each row, with 0 for a column past the level's width.
func (s *Screen) pack(dst []uint32, sizes []int32, mix Mix, c, width int) {
	s.source(0, c, mix)
	if c+1 < width {
		s.source(2, c+1, mix)
	} else {
		s.source(2, c, Mix{})
	}
	whole := len(sizes) - len(sizes)%s.kernels.lanes
	s.kernels.quantise(dst, s.words*panelCols, sizes[:whole], &s.src, &s.srcWeight)
	quantiseFrom(whole, dst, s.words*panelCols, sizes, &s.src, &s.srcWeight)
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
	most, l := 0x1p-600, &s.Levels[len(s.Levels)-1]
	for i := range l.AA {
		if square := float64(aa*l.AA[i]) + float64(ab*l.AB[i]) + float64(bb*l.BB[i]); square > most {
			most = square
		}
	}
	return math.Sqrt(most)
}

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

// gather copies the rows into the tile, and repeats the last to fill it.
func (s *Screen) gather(rows []int) {
	if s.narrow.u != nil {
		s.narrow.gather(s.tile, rows)
		return
	}
	var at [TileRows]int
	adjacent := true
	for r := range at {
		at[r] = place(rows[min(r, len(rows)-1)], s.words*panelCols)
		adjacent = adjacent && at[r] == at[0]+r
	}
	tile, u := s.tile, s.u
	if adjacent {
		for k := range s.words {
			words := [TileRows]uint32(u[at[0]+k*panelCols:])
			*(*[TileRows]uint32)(tile[k*TileRows:]) = words
		}
		return
	}
	for r := 0; r < TileRows; r += 4 {
		a, b, c, d := at[r], at[r+1], at[r+2], at[r+3]
		for to, from := r, 0; to+3 < len(tile); to, from = to+TileRows, from+panelCols {
			words := (*[4]uint32)(tile[to:])
			words[0], words[1], words[2], words[3] = u[a+from], u[b+from], u[c+from], u[d+from]
		}
	}
}

// startFrom returns n values, in s's storage if they fit: those of first, then zeros.
func startFrom[T any](s, first []T, n int) []T {
	s = matrix.Aligned(s, n)
	clear(s[copy(s, first):])
	return s
}
