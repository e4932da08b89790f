// Package sieve finds the few columns j at which
//
//	factor·a(i, j) + b(r, j) + term(j)
//
// may be at most a limit, for any row i of one stored table and any row r of another. It never misses
// one, and the caller settles those it finds. Each part is held as an int16 that is no greater than it.
package sieve

import (
	"math"
	"math/bits"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

// maxPart is the greatest size of b and of a term, in units. With factor·a below 2¹⁴, no sum overflows.
const maxPart = 8000

// A Sieve holds two n×n tables. Call Reset, set every row and term and the factor, and then Find.
// It is not safe for concurrent use.
type Sieve struct {
	markBelow kernel
	n, stride int
	a, b      []int16
	terms     []int16
	factor    int16
	marks     [MaxColumns / blockCols]uint32
	found     []int

	aScale, scale float64 // the units in 1 of a, and in 1 of everything else
	aUnit, unit   float64 // their inverses
}

// New returns a sieve that uses the given kernels.
func New(set isa.Set) *Sieve { return &Sieve{markBelow: kernelFor[set]} }

// Bytes returns the memory that a sieve needs for n columns.
func Bytes(n int) float64 { return 4 * float64(n+1) * float64(n+blockCols) }

// Reset prepares for tables of up to MaxColumns in which no a is negative, no b exceeds bound in size, and no term is
// below −bound. An a above top is taken as top, which only finds more columns.
func (s *Sieve) Reset(n int, top, bound float64) {
	s.n, s.stride = n, (n+blockCols-1)/blockCols*blockCols
	s.a, s.b, s.terms = matrix.Aligned(s.a, n*s.stride), matrix.Aligned(s.b, n*s.stride), matrix.Aligned(s.terms, s.stride)
	s.aScale, s.scale = math.MaxInt16/top, maxPart/bound
	s.aUnit, s.unit = 1/s.aScale, 1/s.scale
}

// SetA sets a(i, j) to half[i] + half[j] − products[j] for every j. Column i and the padding become the top, so that they are seldom marked.
func (s *Sieve) SetA(i int, half, products []float64) {
	row, own, scale := s.a[i*s.stride:][:len(products)], half[i], s.aScale
	half = half[:len(products)]
	for j, product := range products {
		row[j] = int16(min(int((own+half[j]-product)*scale), math.MaxInt16))
	}
	row[i] = math.MaxInt16
	for j := s.n; j < s.stride; j++ {
		s.a[i*s.stride+j], s.terms[j] = math.MaxInt16, maxPart
	}
}

// SetB sets b(r, j) to −products[j] for every j.
func (s *Sieve) SetB(r int, products []float64) {
	row, scale := s.b[r*s.stride:][:len(products)], -s.scale
	for j, product := range products {
		row[j] = below(product * scale)
	}
}

// SetTerm sets the term of column j.
func (s *Sieve) SetTerm(j int, term float64) { s.terms[j] = below(clamp(term*s.scale, maxPart)) }

// SetFactor sets the factor, which must not be negative.
func (s *Sieve) SetFactor(factor float64) {
	s.factor = int16(clamp(factor*(s.scale/s.aScale*0x1p16), math.MaxInt16)) &^ 1 // NEON's multiplication doubles
}

// Find returns the columns other than i that may be at most the limit, until the next call.
func (s *Sieve) Find(i, r int, limit float64) []int {
	const above = 2 // one for cutting the limit to a whole number, and one for float64's rounding
	blocks, found := s.stride/blockCols, s.found[:0]
	marked := s.markBelow(&s.marks[0], &s.a[i*s.stride], &s.b[r*s.stride], &s.terms[0], blocks, s.factor, int16(clamp(limit*s.scale, math.MaxInt16-above))+above)
	for ; marked != 0; marked &= marked - 1 {
		block := blocks - 1 - bits.TrailingZeros64(marked)
		for marks := s.marks[block]; marks != 0; marks &= marks - 1 {
			if j := block*blockCols + bits.TrailingZeros32(marks); j < s.n && j != i {
				found = append(found, j)
			}
		}
	}
	s.found = found
	return found
}

// FloorA returns a number that is at most a(i, j), for i ≠ j, from memory that Find has just read.
func (s *Sieve) FloorA(i, j int) float64 { return float64(float64(s.a[i*s.stride+j]-1) * s.aUnit) }

// FloorB is the same for b(r, j).
func (s *Sieve) FloorB(r, j int) float64 { return float64(float64(s.b[r*s.stride+j]-1) * s.unit) }

// below returns a whole number that is less than x, by at most 2.
func below(x float64) int16 { return int16(x) - 1 }

// clamp spares the built-in min and max their care for NaN and −0.
func clamp(x, size float64) float64 {
	if x > size {
		return size
	}
	if x < -size {
		return -size
	}
	return x
}
