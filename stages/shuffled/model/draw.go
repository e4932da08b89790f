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
	return 8*(n*(2*p+m+2)+p*m) + 1<<19
}

// Coefficients are a matrix B, held as its diagonal or in full.
type Coefficients struct {
	diagonal []float64
	full     matrix.Dense
}

// Apply sets dst to xB.
func (b Coefficients) Apply(multiplier *matrix.Multiplier, dst, x matrix.Dense) {
	if b.diagonal == nil {
		multiplier.Mul(dst, x.N(), b.full.N())
		return
	}
	for l, weight := range b.diagonal {
		to := dst.Col(l)
		for i, entry := range x.Col(l) {
			to[i] = weight * entry
		}
	}
	clear(dst.Data[len(b.diagonal)*dst.Stride:])
}

// A Draw is one data set, with the truth behind it. Y is given up to a positive factor, which keeps it in range.
type Draw struct {
	X, Y matrix.Dense

	B    Coefficients
	Perm []int // row i of Y comes from row Perm[i] of X
	// Shuffled is ΠX. It shares Y's storage when they are equal.
	Shuffled matrix.Dense
}

// A Source draws data sets of one regression. It is not safe for concurrent use.
type Source struct {
	law        Regression
	key        random.Key
	generator  random.Generator
	multiplier *matrix.Multiplier
	draw       Draw

	plain  bool      // B = I and σ = 0
	energy float64   // ‖B‖²_F
	noise  []float64 // one column of W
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
		draw:       Draw{X: matrix.New(r.N, r.P), Shuffled: matrix.New(r.N, r.P), Perm: make([]int, r.N)},
		noise:      make([]float64, r.N),
	}
	if r.Signal == Gaussian {
		s.draw.B.full = matrix.New(r.P, r.M)
	} else {
		s.draw.B.diagonal, s.energy = r.Spectrum.Weights(min(r.P, r.M))
		s.plain = r.Noise == 0 && r.M <= r.P && slices.Min(s.draw.B.diagonal) == 1
	}
	if s.plain {
		s.draw.Y = s.draw.Shuffled.Block(0, 0, r.N, r.M)
	} else {
		s.draw.Y = matrix.New(r.N, r.M)
	}
	return s
}

// Draw returns a trial's data, with exactly moved rows out of place: 0, or 2 to n.
// The caller must not change them, and the next call overwrites them.
func (s *Source) Draw(moved, replicate, trial int) Draw {
	key, d := s.key.At(replicate).At(trial), s.draw
	random.Moved(key.Named("Pi"), d.Perm, moved)
	s.law.Design.Fill(s.generator, key.Named("X"), d.X)
	shuffle(d.Shuffled, d.X, d.Perm)
	if !s.plain {
		if s.law.Signal == Gaussian {
			Gauss.Fill(s.generator, key.Named("B"), d.B.full)
			s.energy = vector.SquaredNorm(d.B.full.Data)
		}
		d.B.Apply(s.multiplier, d.Y, d.Shuffled)
		if s.law.Noise > 0 {
			s.addNoise(key.Named("W"))
		}
	}
	return d
}

// shuffle sets row i of dst to row perm[i] of src. Columns go in pairs, which share the reading and checking of perm.
func shuffle(dst, src matrix.Dense, perm []int) {
	for l := 0; l < src.Cols; l += 2 {
		next, n := min(l+1, src.Cols-1), len(perm)
		from, to, fromNext, toNext := src.Col(l)[:n], dst.Col(l)[:n], src.Col(next)[:n], dst.Col(next)[:n]
		for i, j := range perm {
			to[i], toNext[i] = from[j], fromNext[j]
		}
	}
}

// addNoise adds σW to Y. Loud noise turns the signal down instead, so that nothing overflows.
func (s *Source) addNoise(key random.Key) {
	gain := 1 / math.Sqrt(max(s.law.Noise, 1))
	sigma := math.Sqrt(min(s.law.Noise, 1) * s.energy / float64(s.law.M))
	for l := range s.law.M {
		s.generator.Normal(key.At(l), s.noise)
		y := s.draw.Y.Col(l)
		for i, w := range s.noise {
			y[i] = float64(gain*y[i]) + float64(sigma*w)
		}
	}
}
