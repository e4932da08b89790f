package model

import (
	"math"
	"slices"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/random"
)

// Weights returns the singular values of the first m columns, divided by the
// largest of them unless all are zero, and the sum of their squares.
func (s Spectrum) Weights(m int) (weights []float64, energy float64) {
	weights = make([]float64, m)
	if top := slices.Max(s[:min(m, len(s))]); top > 0 {
		for l := range weights {
			weights[l] = s.At(l) / top
			energy += float64(weights[l] * weights[l])
		}
	}
	return weights, energy
}

// A Regression is the law of Y = ΠXB + σW, with X n×p and B p×m.
// A Diagonal B has min(p, m) values from the spectrum; a Gaussian B ignores it.
type Regression struct {
	N, P, M  int
	Signal   Signal
	Spectrum Spectrum
	Design   Design
	Noise    float64 // 1/snr = mσ²/‖B‖²_F; 0 is noiseless
}

// Bytes returns the memory that a Source of r holds.
func (r Regression) Bytes() float64 {
	n, p, m := float64(r.N), float64(r.P), float64(r.M)
	return 8*(n*(p+2*m+1)+p*m) + 1<<19
}

// A Draw is one data set, with the truth behind it. Y is given up to a positive factor, which keeps it in range.
type Draw struct {
	X, Y matrix.Dense

	B    Coefficients
	Perm []int // row i of Y comes from row Perm[i] of X
}

// A LazyDraw is a Draw whose Y is formed when it is first asked for.
type LazyDraw struct {
	X         matrix.Dense
	Y         func() matrix.Dense
	Noiseless bool // whether Y is ΠXB

	B    Coefficients
	Perm []int
}

// A Source draws data sets of one regression. It is not safe for concurrent use.
type Source struct {
	law        Regression
	key        random.Key
	generator  random.Generator
	multiplier *matrix.Multiplier

	draw     LazyDraw
	trialKey random.Key
	y, xb    matrix.Dense
	hasY     bool
	energy   float64 // ‖B‖²_F
}

// NewSource returns the source of a seed. It panics unless r is valid.
func NewSource(set isa.Set, seed uint64, r Regression) *Source {
	if err := r.Validate(); err != nil {
		panic(err)
	}
	s := &Source{
		law:        r,
		key:        random.NewKey(seed).Named("regression").At(r.N),
		generator:  random.New(set),
		multiplier: matrix.NewMultiplier(set),
	}
	s.draw = LazyDraw{X: matrix.New(r.N, r.P), Y: s.outputs, Perm: make([]int, r.N)}
	if r.Signal == Gaussian {
		s.draw.B.full = matrix.New(r.P, r.M)
	} else {
		s.draw.B.diagonal, s.energy = r.Spectrum.Weights(min(r.P, r.M))
	}
	return s
}

// SetNoise changes the Noise of the draws to come, to one that is valid.
func (s *Source) SetNoise(noise float64) { s.law.Noise = noise }

// Draw returns a trial's data, with exactly moved rows out of place: 0, or 2 to n.
// The caller must not change them, and the next draw overwrites them.
func (s *Source) Draw(moved, replicate, trial int) Draw {
	d := s.DrawLazily(moved, replicate, trial)
	return Draw{X: d.X, Y: d.Y(), B: d.B, Perm: d.Perm}
}

// DrawLazily is Draw for a caller that may not need Y.
func (s *Source) DrawLazily(moved, replicate, trial int) LazyDraw {
	s.trialKey, s.hasY, s.draw.Noiseless = s.key.At(replicate).At(trial), false, s.law.Noise == 0
	random.Moved(s.trialKey.Named("Pi"), s.draw.Perm, moved)
	s.law.Design.Fill(s.generator, s.trialKey.Named("X"), s.draw.X)
	if s.law.Signal == Gaussian {
		Gauss.Fill(s.generator, s.trialKey.Named("B"), s.draw.B.full)
	}
	return s.draw
}

// outputs returns the Y of the latest draw.
func (s *Source) outputs() matrix.Dense {
	if s.hasY {
		return s.y
	}
	s.hasY = true
	s.y.Resize(s.law.N, s.law.M)
	d := &s.draw
	if s.law.Signal == Gaussian {
		s.xb.Resize(s.law.N, s.law.M)
		d.B.Apply(s.multiplier, s.xb, d.X)
		s.energy = vector.SquaredNorm(d.B.full.Data)
	}
	// Loud noise turns the signal down instead, so that nothing overflows.
	gain := 1 / math.Sqrt(max(s.law.Noise, 1))
	sigma := math.Sqrt(min(s.law.Noise, 1) * s.energy / float64(s.law.M))
	key := s.trialKey.Named("W")
	for l := range s.law.M {
		y := s.y.Col(l)[:len(d.Perm)]
		signal, weight := s.signal(l)
		if d.Noiseless {
			for i, j := range d.Perm {
				y[i] = weight * signal[j]
			}
			continue
		}
		s.generator.Normal(key.At(l), y)
		for i, j := range d.Perm {
			y[i] = float64(gain*(weight*signal[j])) + float64(sigma*y[i])
		}
	}
	return s.y
}

// signal returns column l of XB, as a multiple of a stored column.
func (s *Source) signal(l int) (column []float64, weight float64) {
	switch diagonal := s.draw.B.diagonal; {
	case diagonal == nil:
		return s.xb.Col(l), 1
	case l < len(diagonal):
		return s.draw.X.Col(l), diagonal[l]
	}
	s.xb.Resize(s.law.N, 1) // never written, so zero
	return s.xb.Col(0), 1
}

// Shuffle sets row i of dst to row perm[i] of src. Columns go in pairs, which share the reading and checking of perm.
func Shuffle(dst, src matrix.Dense, perm []int) {
	for l := 0; l < src.Cols; l += 2 {
		next := min(l+1, src.Cols-1)
		from, to, fromNext, toNext := src.Col(l), dst.Col(l)[:len(perm)], src.Col(next)[:src.Rows], dst.Col(next)[:len(perm)]
		for i, j := range perm {
			to[i], toNext[i] = from[j], fromNext[j]
		}
	}
}
