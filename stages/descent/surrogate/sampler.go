// Package surrogate samples the surrogate design for Gaussian rows exactly, and measures under it
// the expectations that the double-descent paper gives in closed form.
package surrogate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/random"
)

// A Design is the surrogate for N i.i.d. rows from N(0, Σ), with Σ diagonal.
type Design struct {
	Spectrum []float64
	N        int     // the expected number of rows
	Lambda   float64 // solves Σᵢ τᵢ/(τᵢ+λ) = N for N < d, and is 0 otherwise
}

func (d Design) check() error {
	positive := func(v float64) bool { return v > 0 && !math.IsInf(v, 1) }
	switch {
	case len(d.Spectrum) == 0 || slices.ContainsFunc(d.Spectrum, func(tau float64) bool { return !positive(tau) }):
		return errors.New("a surrogate design needs a positive, finite spectrum")
	case d.N < 1:
		return fmt.Errorf("n is %d; a surrogate design needs at least 1", d.N)
	case d.N < len(d.Spectrum) && !positive(d.Lambda), d.N >= len(d.Spectrum) && d.Lambda != 0:
		return fmt.Errorf("λ is %g; it must be positive for n < d and 0 otherwise", d.Lambda)
	}
	return nil
}

// A Sampler draws matrices from a Design.
type Sampler struct {
	design Design
	stream *random.Stream
	chosen []int
	x, q   matrix.Dense
}

// NewSampler returns a Sampler that reads the given stream.
func NewSampler(design Design, stream *random.Stream) (*Sampler, error) {
	if err := design.check(); err != nil {
		return nil, err
	}
	return &Sampler{design: design, stream: stream}, nil
}

// Draw returns a matrix that is valid until the next call. It may have no rows.
//
// By Cauchy-Binet, the weight det(XXᵀ) is a sum of squared minors. So the design is a mixture over
// sets of columns, in which the chosen square block is weighted by det² and the rest is left alone.
func (s *Sampler) Draw() matrix.Dense {
	spectrum := s.design.Spectrum
	s.chosen = s.chosen[:0]
	for j, tau := range spectrum {
		if s.stream.Uniform() < tau/(tau+s.design.Lambda) {
			s.chosen = append(s.chosen, j)
		}
	}
	k := len(s.chosen)
	s.x.Resize(k+s.stream.Poisson(float64(max(0, s.design.N-len(spectrum)))), len(spectrum))
	for j := range spectrum {
		s.stream.Fill(s.x.Col(j))
	}
	s.weightByVolume(k)
	for j, tau := range spectrum {
		vector.Scale(s.x.Col(j), math.Sqrt(tau))
	}
	if s.x.Rows > k {
		s.stream.Shuffle(s.x.Rows, s.swapRows)
	}
	return s.x
}

// weightByVolume turns the Gaussian block of the first k rows and the chosen columns into one weighted by det².
// The block is QU with Q Haar and Uⱼⱼ² ~ χ²(k−j+1), all independent (Bartlett). As det² = ΠUⱼⱼ², the
// weight only adds two degrees of freedom to each Uⱼⱼ².
func (s *Sampler) weightByVolume(k int) {
	s.q.Resize(k, k)
	for j, chosen := range s.chosen {
		column, q := s.x.Col(chosen)[:k], s.q.Col(j)
		copy(q, column)
		for i := range j {
			vector.AddScaled(q, -vector.Dot(q, s.q.Col(i)), s.q.Col(i))
		}
		squared := vector.Dot(q, q)
		length := math.Sqrt(squared)
		vector.Scale(q, 1/length)
		vector.AddScaled(column, math.Sqrt(squared+s.stream.ChiSquared2())-length, q)
	}
}

func (s *Sampler) swapRows(a, b int) {
	for j := range s.x.Cols {
		column := s.x.Col(j)
		column[a], column[b] = column[b], column[a]
	}
}
