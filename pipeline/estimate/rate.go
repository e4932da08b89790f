package estimate

import "math"

// A Rate is a share of independent trials.
type Rate struct{ Hits, Trials int }

// Share returns Hits over Trials.
func (r Rate) Share() float64 { return float64(r.Hits) / float64(r.Trials) }

// SE is Agresti and Coull's standard error, which unlike the plain one is not 0 at a share of 0 or 1.
func (r Rate) SE() float64 {
	padded := Rate{r.Hits + 2, r.Trials + 4}
	return math.Sqrt(padded.Share() * (1 - padded.Share()) / float64(padded.Trials))
}

// Estimate returns the share with its error and its Band.
func (r Rate) Estimate() Estimate {
	e := WithError(r.Share(), r.SE())
	low, high := r.Band()
	e.Trials, e.Band = r.Trials, &Interval{low, high}
	return e
}

// Band returns Wilson's 95% interval.
func (r Rate) Band() (low, high float64) {
	const square = Z95 * Z95
	hits, trials := float64(r.Hits), float64(r.Trials)
	edge := func(hits float64) float64 {
		if hits == 0 {
			return 0
		}
		return (hits + square/2 - float64(Z95*math.Sqrt(hits*(trials-hits)/trials+square/4))) / (trials + square)
	}
	return edge(hits), 1 - edge(trials-hits)
}
