// Package draw hands out random numbers one at a time, for trials that are tiny or of random size.
// Its draws have the same bits on every platform.
package draw

import (
	"math/rand/v2"

	"phaselab/internal/numeric/isa"
	"phaselab/pipeline/random"
)

// A Stream is a sequence of independent draws. Its Rand gives coins and shuffles.
type Stream struct {
	Rand *rand.Rand

	generator random.Generator
	key       random.Key
	refills   int
	buffer    [1024]float64
	unread    []float64
}

// New returns the stream that key names.
func New(key random.Key) *Stream {
	return &Stream{Rand: key.Named("coins").Rand(), generator: random.New(isa.Default()), key: key.Named("normals")}
}

// Normal draws from N(0, 1).
func (s *Stream) Normal() float64 {
	if len(s.unread) == 0 {
		s.unread = s.buffer[:]
		s.generator.Normal(s.key.At(s.refills), s.unread)
		s.refills++
	}
	z := s.unread[0]
	s.unread = s.unread[1:]
	return z
}

// Fill draws every entry of dst from N(0, 1).
func (s *Stream) Fill(dst []float64) {
	for i := range dst {
		dst[i] = s.Normal()
	}
}

// ChiSquared2 draws from χ² with two degrees of freedom, the exponential law of mean 2.
func (s *Stream) ChiSquared2() float64 {
	a, b := s.Normal(), s.Normal()
	return float64(a*a) + float64(b*b)
}

// Poisson counts exponential arrivals, which takes time in proportion to the mean but needs no logarithm.
func (s *Stream) Poisson(mean float64) int {
	count := 0
	for time := s.ChiSquared2(); time < 2*mean; time += s.ChiSquared2() {
		count++
	}
	return count
}
