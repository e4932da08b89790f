// Package population runs population dynamics for the recursion (7) and the branching
// random walk (8), with Gaussian X and B = I.
//
// Messages live on a fine lattice. Given one generation, the law of a member of the next is then
// a short convolution and a power, and the next is drawn from it. That is the same in law as
// giving each member its own n − 1 parents and weights, at a cost that does not grow with n.
package population

import (
	"context"
	"fmt"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

// A Setting is n rows of m columns at one snr.
type Setting struct {
	N, M int
	SNR  float64
}

// batches is the number of stretches of a run that are measured. One more comes first, to forget the start.
const batches = 20

// Dynamics describes a run from H = 0.
type Dynamics struct {
	Seed uint64
	Setting
	Size  int // of the population
	Batch int // generations in each stretch
}

// Generations returns the number of generations that are measured.
func (d Dynamics) Generations() int { return batches * d.Batch }

// Seconds estimates the time on one core.
func (d Dynamics) Seconds() float64 { return float64(d.Generations()*(d.Size+10_000)) * 3e-9 }

func (d Dynamics) validate() error {
	// Outside these ranges the lattice is too coarse for χ²ₘ, or its masses overflow.
	if d.N < 2 || d.M < 20 || d.M > 200 || !(d.SNR >= 0.01 && d.SNR <= 100) || d.Size < 1 || d.Batch < 1 {
		return fmt.Errorf("%+v: need n ≥ 2, m from 20 to 200, snr from 0.01 to 100, and a positive size and batch", d)
	}
	return nil
}

// evolve applies next to each generation, and returns the last with the mean's gain per generation.
func (d Dynamics) evolve(ctx context.Context, name string, next func(h law, draw func(law) law) law) (law, estimate.Estimate, error) {
	key, draws := random.NewKey(d.Seed).Named(name).At(d.Size).Named(fmt.Sprint(d.SNR)), 0
	s := sampler{random.Default(), make([]float64, 2*d.Size+2)}
	draw := func(a law) law {
		draws++
		return s.draw(key.At(draws), a)
	}
	h, gains := law{0, []float64{1}}, make([]float64, 1+batches)
	for i := range gains {
		if err := ctx.Err(); err != nil {
			return law{}, estimate.Estimate{}, err
		}
		before := h.mean()
		for range d.Batch {
			h = next(h, draw)
		}
		gains[i] = (h.mean() - before) * d.spacing() / float64(d.Batch)
	}
	return h, estimate.Mean(gains[1:]), nil
}

// A Walk is the branching random walk (8).
type Walk struct{ Dynamics }

// Run returns the drift of H per generation.
func (w Walk) Run(ctx context.Context) (estimate.Estimate, error) {
	if err := w.validate(); err != nil {
		return estimate.Estimate{}, err
	}
	xi := w.xi().law(w.spacing())
	_, drift, err := w.evolve(ctx, "walk", func(h law, draw func(law) law) law { return draw(h.plus(xi).leastOf(w.N - 1)) })
	return drift, err
}

// A Recursion is (7), in which each generation renews Ĥ and then H.
type Recursion struct{ Dynamics }

// An Outcome is where a recursion goes.
type Outcome struct {
	Drift estimate.Estimate // of H, per generation
	Miss  float64           // the chance, in the last generation, that rule (5) rejects a true edge
	// MissSE is the spread of that chance over the generations that start a batch.
	MissSE float64
}

// Run follows the recursion.
func (r Recursion) Run(ctx context.Context) (Outcome, error) {
	if err := r.validate(); err != nil {
		return Outcome{}, err
	}
	truth, rival := r.truth().law(r.spacing()), r.rival().law(r.spacing())
	miss := func(h law) float64 { return h.plus(h).plus(truth.negated()).negativeChance() }
	var misses []float64
	generation := 0
	h, drift, err := r.evolve(ctx, "recursion", func(h law, draw func(law) law) law {
		if generation > 0 && generation%r.Batch == 0 {
			misses = append(misses, miss(h))
		}
		generation++
		hat := draw(h.negated().plus(truth).lesser(h))
		return draw(hat.negated().plus(rival).leastOf(r.N - 1))
	})
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{Drift: drift, Miss: miss(h), MissSE: estimate.Mean(append(misses, miss(h))).Std}, nil
}
