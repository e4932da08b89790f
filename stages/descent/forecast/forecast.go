// Package forecast evaluates the double-descent theory at many settings, with every entry of w* equal to 1/√d.
package forecast

import (
	"context"
	"math"

	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/theory"
)

// A Prediction is all that Theorems 1 and 2 say about one setting.
type Prediction struct {
	theory.Risk
	Ridge float64 // λ
	Norm  float64 // ‖E[X⁺y]‖
}

// A Model is a linear model with the given eigenvalues of Σ.
type Model struct{ tau, w []float64 }

// NewModel keeps tau.
func NewModel(tau []float64) Model { return Model{tau, theory.EvenWeights(len(tau))} }

// At predicts for n rows, and noise of the given variance.
func (m Model) At(n int, noise float64) Prediction {
	design := theory.New(m.tau, n)
	return Prediction{design.Risk(m.w, noise), design.Lambda, design.Norm(m.w)}
}

// A Setting is a named spectrum, a number of rows and a noise variance.
type Setting struct {
	Spectrum covariance.Spectrum
	N        int
	Noise    float64
}

// A Batch is a stage that predicts at each of its settings. One alone is too cheap to cache.
type Batch struct{ Settings []Setting }

// Seconds estimates the work.
func (b Batch) Seconds() (seconds float64) {
	for _, s := range b.Settings {
		seconds += 5e-8 * float64(s.Spectrum.D)
	}
	return seconds
}

// Run returns the predictions in the order of the settings.
func (b Batch) Run(ctx context.Context) ([]Prediction, error) {
	predictions := make([]Prediction, len(b.Settings))
	var model Model
	for i, s := range b.Settings {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if i == 0 || s.Spectrum != b.Settings[i-1].Spectrum {
			model = NewModel(s.Spectrum.Eigenvalues())
		}
		predictions[i] = model.At(s.N, s.Noise)
	}
	return predictions, nil
}

// A Minimum is the least MSE along a curve, and the n or d at which it lies.
type Minimum struct {
	At  int
	MSE float64
}

// BestDimension is a stage that tries every d from N+1 to MaxD, with a geometric spectrum and σ² = 1.
type BestDimension struct {
	N, MaxD int
	Kappa   float64
}

// Run returns the least MSE.
func (b BestDimension) Run(context.Context) (Minimum, error) {
	best := Minimum{MSE: math.Inf(1)}
	for d := b.N + 1; d <= b.MaxD; d++ {
		tau := covariance.Spectrum{Name: covariance.Geometric, D: d, Kappa: b.Kappa}.Eigenvalues()
		if mse := NewModel(tau).At(b.N, 1).MSE(); mse < best.MSE {
			best = Minimum{d, mse}
		}
	}
	return best, nil
}
