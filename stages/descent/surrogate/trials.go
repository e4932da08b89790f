package surrogate

import (
	"context"
	"fmt"
	"math"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

// Sampled is a stage that averages over exact draws from a design.
type Sampled struct {
	Seed   uint64
	Design Design
	Truth  []float64 // w*, not zero
	Trials int
}

// Means are expectations under a design. The slices have an entry for each coordinate.
type Means struct {
	Rows     estimate.Estimate
	Trace    estimate.Estimate   // tr (XᵀX)⁺
	MSE      estimate.Estimate   // for y = Xw* + noise of variance 1, which is integrated out
	Residual []estimate.Estimate // the diagonal of I − X⁺X
	Inverse  []estimate.Estimate // the diagonal of (XᵀX)⁻¹; zero for n < d
	Cubic    []estimate.Estimate // X⁺y for y = (xᵀw*)³/(w*ᵀΣw*), whose E[y·x] is 3Σw*
}

// Seconds estimates the cost.
func (s Sampled) Seconds() float64 { return 2e-6 * float64(s.Trials) }

// Units counts the trials.
func (s Sampled) Units() int { return s.Trials }

// Run draws the trials.
func (s Sampled) Run(ctx context.Context) (Means, error) {
	d := len(s.Design.Spectrum)
	if len(s.Truth) != d {
		return Means{}, fmt.Errorf("w* has %d entries and the spectrum %d", len(s.Truth), d)
	}
	stream := random.NewKey(s.Seed).Named("surrogate").At(d).At(s.Design.N).Stream()
	sampler, err := NewSampler(s.Design, stream)
	if err != nil {
		return Means{}, err
	}
	f := fit{work: linalg.New(isa.Default()), spectrum: s.Design.Spectrum, scratch: make([]float64, d)}
	signal := f.quadraticForm(s.Truth)
	linear := func(row []float64) float64 { return vector.Dot(row, s.Truth) }
	cubic := func(row []float64) float64 { t := linear(row); return t * t * t / signal }

	rows, trace, mse := make([]float64, s.Trials), make([]float64, s.Trials), make([]float64, s.Trials)
	residuals, inverses, cubics := matrix.New(d, s.Trials), matrix.New(d, s.Trials), matrix.New(d, s.Trials)
	fresh, deviation := make([]float64, d), make([]float64, d)
	for t := range s.Trials {
		if err := ctx.Err(); err != nil {
			return Means{}, err
		}
		if err := f.set(sampler.Draw()); err != nil {
			return Means{}, fmt.Errorf("trial %d: %w", t, err)
		}
		if s.Design.N < d {
			trace[t] = f.conditionalTrace()
		} else {
			gaussianRow(fresh, s.Design.Spectrum, stream)
			f.conditionalDiagonal(inverses.Col(t), fresh)
		}
		for j := range d {
			residuals.Set(j, t, f.residual(j))
			trace[t] += inverses.At(j, t)
		}
		f.solve(cubics.Col(t), cubic)
		f.solve(deviation, linear)
		vector.AddScaled(deviation, -1, s.Truth)
		rows[t], mse[t] = float64(f.x.Rows), trace[t]+vector.Dot(deviation, deviation)
	}
	return Means{
		Rows: estimate.Mean(rows), Trace: estimate.Mean(trace), MSE: estimate.Mean(mse),
		Residual: rowMeans(residuals), Inverse: rowMeans(inverses), Cubic: rowMeans(cubics),
	}, nil
}

func gaussianRow(dst, spectrum []float64, stream *random.Stream) {
	for j, tau := range spectrum {
		dst[j] = math.Sqrt(tau) * stream.Normal()
	}
}

func rowMeans(samples matrix.Dense) []estimate.Estimate {
	means, row := make([]estimate.Estimate, samples.Rows), make([]float64, samples.Cols)
	for j := range means {
		for t := range row {
			row[t] = samples.At(j, t)
		}
		means[j] = estimate.Mean(row)
	}
	return means
}

// Weighted is a stage that reaches the design for Σ = I₂ and N > 2 by its definition: Poisson(N − 2) i.i.d. rows,
// weighted by det(XᵀX)/(N − 2)². The sampler relies on Lemma 7, so only this can test it.
type Weighted struct {
	Seed      uint64
	N, Trials int
}

// WeightedDimension is the d of a Weighted stage. The weights grow too uneven at a large one.
const WeightedDimension = 2

// WeightedMeans are expectations under the design's definition.
type WeightedMeans struct {
	Rows   estimate.Estimate
	Square estimate.Estimate // the probability of exactly d rows
	Gram   estimate.Estimate // entry (1, 1) of XᵀX
}

// Seconds estimates the cost.
func (w Weighted) Seconds() float64 { return 2e-7 * float64(w.Trials) }

// Units counts the trials.
func (w Weighted) Units() int { return w.Trials }

// Run draws the trials.
func (w Weighted) Run(ctx context.Context) (WeightedMeans, error) {
	if w.N <= WeightedDimension {
		return WeightedMeans{}, fmt.Errorf("n is %d; weighting needs more than d = %d", w.N, WeightedDimension)
	}
	stream, rate := random.NewKey(w.Seed).Named("weighted surrogate").At(w.N).Stream(), float64(w.N-WeightedDimension)
	rows, square, gram := make([]float64, w.Trials), make([]float64, w.Trials), make([]float64, w.Trials)
	for t := range w.Trials {
		k := stream.Poisson(rate)
		if k < WeightedDimension {
			continue
		}
		var aa, ab, bb float64
		for range k {
			a, b := stream.Normal(), stream.Normal()
			aa, ab, bb = aa+float64(a*a), ab+float64(a*b), bb+float64(b*b)
		}
		weight := (float64(aa*bb) - float64(ab*ab)) / (rate * rate)
		rows[t], gram[t] = weight*float64(k), weight*aa
		if k == WeightedDimension {
			square[t] = weight
		}
	}
	return WeightedMeans{Rows: estimate.Mean(rows), Square: estimate.Mean(square), Gram: estimate.Mean(gram)}, ctx.Err()
}
