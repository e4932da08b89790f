package random

import "math/rand/v2"

// A Stream hands out independent draws one at a time. It is not safe for concurrent use.
// To fill a large array, a Generator is faster.
type Stream struct {
	rand    *rand.Rand
	normals Key
	refills int
	buffer  [1024]float64
	unread  []float64
}

// Stream returns the stream that k names, from its start.
func (k Key) Stream() *Stream {
	return &Stream{rand: k.Named("coins").Rand(), normals: k.Named("normals")}
}

// Uniform draws from [0, 1).
func (s *Stream) Uniform() float64 { return s.rand.Float64() }

// IntN draws from 0 to n−1.
func (s *Stream) IntN(n int) int { return s.rand.IntN(n) }

// Shuffle puts n items in random order.
func (s *Stream) Shuffle(n int, swap func(i, j int)) { s.rand.Shuffle(n, swap) }

// Normal draws from N(0, 1).
func (s *Stream) Normal() float64 {
	if len(s.unread) == 0 {
		s.unread = s.buffer[:]
		Default().Normal(s.normals.At(s.refills), s.unread)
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

// Exponential draws from the exponential law of mean 1.
func (s *Stream) Exponential() float64 { return float64(s.ChiSquared2() / 2) }

// Poisson counts exponential arrivals, which takes time in proportion to the mean but needs no logarithm.
func (s *Stream) Poisson(mean float64) int {
	count := 0
	for time := s.Exponential(); time < mean; time += s.Exponential() {
		count++
	}
	return count
}
