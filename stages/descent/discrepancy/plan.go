// Package discrepancy grows the trials of one point of the discrepancy experiment until its
// bootstrap band is narrow enough.
package discrepancy

import (
	"context"
	"fmt"
	"math"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
	"phaselab/stages/descent/projection"
)

// Within is the paper's stopping rule: the band's half-width as a share of the estimate.
const Within = 0.125

// A Result is a discrepancy with its 95% band.
type Result struct {
	Value  float64
	Half   float64 // the band's half-width
	SE     float64 // left out by a Pilot and a Protocol
	Trials int
	Capped bool // whether the trials ran out before the band was narrow enough
}

// Estimate returns the discrepancy with its band, and a note if that is too wide.
func (r Result) Estimate() estimate.Estimate {
	e := estimate.WithError(r.Value, r.SE)
	e.Trials, e.Band = r.Trials, &estimate.Interval{Low: r.Value - r.Half, High: r.Value + r.Half}
	if r.Capped {
		e.Note = fmt.Sprintf("the band is still wider than ±%g%% at the cap on trials", 100*Within)
	}
	return e
}

// Needed returns the trials at which the band would just be Within a share of value, as it narrows with their root.
func (r Result) Needed(value float64) float64 {
	ratio := r.Half / (Within * value)
	return float64(r.Trials) * ratio * ratio
}

// A Plan measures one point. First and Cap are rounded down to whole trials for each batch.
type Plan struct {
	Seed uint64
	projection.Setting
	Batches int // the means that the bootstrap resamples
	First   int // the trials of the first round
	Cap     int
}

// Bounds on the growth of the trials in a round. Aiming past the need keeps the rounds
// few, and with them the chances to stop on a band that is narrow by luck.
const (
	overshoot = 1.5
	maxGrowth = 8
)

// The most work in a shard, unless one trial for each batch is more.
const (
	shardSeconds     = 0.1
	fullShardSeconds = 20.0 // Such a shard stores a matrix for each batch, so there must be fewer.
)

// Next asks for another round, or returns the result.
func (p Plan) Next(asked []projection.Shard, means [][][]float64) ([]projection.Shard, Result, error) {
	if len(asked) == 0 {
		return p.round(0, p.First), Result{}, nil
	}
	r, resampler, err := p.estimate(asked, means)
	if err != nil {
		return nil, r, err
	}
	if r.Half > Within*r.Value {
		if more := p.round(r.Trials, int(min(overshoot*r.Needed(r.Value), float64(maxGrowth*r.Trials)))); len(more) > 0 {
			return more, r, nil
		}
		r.Capped = true
	}
	r.SE = resampler.standardError()
	return nil, r, nil
}

// estimate leaves out the standard error, which costs as much as the band and which no stopping rule needs.
func (p Plan) estimate(shards []projection.Shard, means [][][]float64) (Result, *bootstrap, error) {
	batches, trials := pool(shards, means)
	b := newBootstrap(random.NewKey(p.Seed).Named("discrepancy bootstrap"), batches, p.norm())
	value, half, err := b.band()
	return Result{Value: value, Half: half, Trials: trials}, b, err
}

// round returns the shards that bring the trials from done to about total.
func (p Plan) round(done, total int) []projection.Shard {
	seconds := shardSeconds
	if p.Full() {
		seconds = fullShardSeconds
	}
	most := max(1, int(seconds/p.TrialSeconds())/p.Batches)
	var shards []projection.Shard
	for left := min(max(1, (total-done)/p.Batches), (p.Cap-done)/p.Batches); left > 0; left -= most {
		shard := projection.Shard{Seed: p.Seed, Setting: p.Setting, First: done, Batches: p.Batches, Each: min(left, most)}
		shards, done = append(shards, shard), done+shard.Units()
	}
	return shards
}

// pool merges the shards batch by batch, into a column for each.
func pool(shards []projection.Shard, means [][][]float64) (batches matrix.Dense, trials int) {
	for _, shard := range shards {
		trials += shard.Units()
	}
	batches = matrix.New(len(means[0][0]), shards[0].Batches)
	for b := range batches.Cols {
		for i, shard := range shards {
			vector.AddScaled(batches.Col(b), float64(shard.Units())/float64(trials), means[i][b])
		}
	}
	return batches, trials
}

// Seconds is the rough cost of all rounds.
func (p Plan) Seconds() float64 {
	trials := float64(p.First)
	if p.Full() {
		// The gap falls as 1/d, and the norm of a trial's noise does not fall at all.
		trials = max(trials, 750*math.Pow(float64(p.Spectrum.D), 2))
	}
	return min(trials, float64(p.Cap)) * p.TrialSeconds()
}

// A Pilot is a plan's first round as one stage, which keeps the result and not the batches.
type Pilot struct{ Plan Plan }

// Run returns the band that the first round gives.
func (p Pilot) Run(ctx context.Context) (Result, error) {
	return p.Plan.double(ctx, math.Inf(1))
}

// Units counts the trials.
func (p Pilot) Units() int { return p.Plan.First }

// Seconds is the rough cost.
func (p Pilot) Seconds() float64 {
	seconds := float64(p.Plan.First) * p.Plan.TrialSeconds()
	if p.Plan.Full() {
		d := float64(p.Plan.Spectrum.D)
		seconds += resamples * d * d * (1.5e-8 + 6e-11*d)
	}
	return seconds
}
