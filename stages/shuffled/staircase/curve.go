package staircase

import (
	"errors"
	"math"
)

// A Curve gives the error rate 1 − exp(−λ), where log λ is a line in h.
// That is the chance of at least one rival, if their number is Poisson and its mean grows geometrically.
type Curve struct {
	Centre       float64 // an h
	Level, Slope float64 // log λ there, and its rise with each row
}

func (c Curve) rivals(moved int) float64 {
	return math.Exp(c.Level + float64(c.Slope*(float64(moved)-c.Centre)))
}

// ErrorRate returns the share of trials that fail with so many rows moved.
func (c Curve) ErrorRate(moved int) float64 { return -math.Expm1(-c.rivals(moved)) }

// A Fit is the likeliest curve. It is centred so that the errors of its level and its slope are uncorrelated.
type Fit struct {
	Curve
	LevelSE, SlopeSE float64
}

// ErrNoTransition means that the error rate of some steps does not rise with h.
var ErrNoTransition = errors.New("the trials show no transition")

// FitCurve maximises the likelihood by Newton's method. Where a walk went depends only on earlier trials, so the likelihood ignores it.
func FitCurve(steps []Step) (Fit, error) {
	const mostRounds, settled = 100, 1e-10
	var c Curve
	for range mostRounds {
		var sum, first, second, score, moment float64 // of the steps' information and score, about the centre
		for _, step := range steps {
			pull, information := c.derivatives(step)
			x := float64(step.Moved) - c.Centre
			sum, first, second = sum+information, first+float64(information*x), second+float64(information*x*x)
			score, moment = score+pull, moment+float64(pull*x)
		}
		shift := first / sum
		spread := second - float64(shift*first)
		rise, turn := score/sum, (moment-float64(shift*score))/spread
		// A whole step from afar can overshoot, so none moves log λ by much more than 1.
		size := math.Abs(rise) + float64(math.Abs(turn)*math.Sqrt(spread/sum))
		c = Curve{Centre: c.Centre + shift, Level: c.Level + float64(c.Slope*shift) + rise/max(size, 1), Slope: c.Slope + turn/max(size, 1)}
		if size < settled && c.Slope > 0 {
			return Fit{Curve: c, LevelSE: 1 / math.Sqrt(sum), SlopeSE: 1 / math.Sqrt(spread)}, nil
		}
	}
	return Fit{}, ErrNoTransition
}

// derivatives returns the first derivative of a step's log-likelihood in log λ, and minus the second.
func (c Curve) derivatives(step Step) (pull, information float64) {
	rivals := c.rivals(step.Moved)
	if step.Recovered {
		return -rivals, rivals
	}
	pull = rivals / math.Expm1(rivals)
	return pull, float64(pull * (rivals + pull - 1))
}
