package verdict

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/pipeline/estimate"
	"phaselab/tables"
)

// A Comparison sets our number beside theirs. Its rule is a range for the gap, ours less theirs.
type Comparison struct {
	At      string        `json:"at,omitempty"` // tells it from the others of its check
	Ours    tables.Number `json:"ours"`
	Theirs  tables.Number `json:"theirs"`
	OurSE   tables.Number `json:"our_se"` // 0 for an exact number
	TheirSE tables.Number `json:"their_se"`
	// Freedom is the degrees of freedom of the gap's standard error, or 0 if that is well known.
	Freedom tables.Number `json:"freedom,omitempty"`

	// Shift marks the test of a whole row or curve. Ours is then the mean log of ours over theirs.
	Shift bool `json:"shift,omitempty"`

	Rule Rule          `json:"rule,omitempty"`
	Low  tables.Number `json:"low,omitempty"`
	High tables.Number `json:"high,omitempty"`
	// Errors is the standard errors by which the gap must lie Outside.
	Errors float64 `json:"errors,omitempty"`
}

// A Rule says where a comparison's gap must lie.
type Rule int

// The rules.
const (
	Inside  Rule = iota // from Low to High, but for sampling error
	Outside             // beyond them, by more than sampling error explains
)

// The standard errors by which a difference is shown.
const (
	clearly    = 3  // that one number exceeds another
	decisively = 10 // that a formula is wrong
)

// Compare requires two independent estimates to agree within their errors. The methods change the rule.
func Compare(ours, theirs estimate.Estimate) Comparison {
	c := Comparison{Ours: tables.Number(ours.Value), Theirs: tables.Number(theirs.Value), OurSE: errorOf(ours), TheirSE: errorOf(theirs)}
	// Welch's degrees of freedom. A standard error from five repetitions is itself so uncertain
	// that a normal limit would raise far more false alarms than promised.
	var spread float64
	for _, e := range []estimate.Estimate{ours, theirs} {
		if e.Count > 1 {
			spread += math.Pow(float64(errorOf(e)), 4) / float64(e.Count-1)
		}
	}
	if spread > 0 {
		c.Freedom = tables.Number(math.Pow(c.se(), 4) / spread)
	}
	return c
}

func errorOf(e estimate.Estimate) tables.Number {
	if math.IsNaN(e.SE) {
		return 0
	}
	return tables.Number(e.SE)
}

// Against compares an estimate with an exact number, such as a formula's.
func Against(ours estimate.Estimate, theirs float64) Comparison {
	return Compare(ours, estimate.Exact(theirs))
}

// Exactly compares two numbers that are taken to have no sampling error.
func Exactly[T int | float64](ours, theirs T) Comparison {
	return Against(estimate.Exact(float64(ours)), float64(theirs))
}

// Fact requires something that is not a number to be true.
func Fact(holds bool) Comparison {
	if holds {
		return Exactly(1, 1)
	}
	return Exactly(0, 1)
}

// Labelled names the comparison.
func (c Comparison) Labelled(at string) Comparison {
	c.At = at
	return c
}

// Between allows a gap from low to high.
func (c Comparison) Between(low, high float64) Comparison {
	c.Low, c.High = tables.Number(low), tables.Number(high)
	return c
}

// Within allows a gap of either sign.
func (c Comparison) Within(gap float64) Comparison { return c.Between(-gap, gap) }

// WithinShare allows a gap of a share of their number.
func (c Comparison) WithinShare(share float64) Comparison {
	return c.Within(share * math.Abs(float64(c.Theirs)))
}

// RoundsTo allows the gap of rounding ours to a last digit worth unit. A tie may go either way.
func (c Comparison) RoundsTo(unit float64) Comparison {
	const tie = 1 + 1e-9
	return c.Within(tie * unit / 2)
}

// AtMost allows ours to be smaller by any amount.
func (c Comparison) AtMost() Comparison { return c.Between(math.Inf(-1), float64(c.High)) }

// AtLeast allows ours to be larger by any amount.
func (c Comparison) AtLeast() Comparison { return c.Between(float64(c.Low), math.Inf(1)) }

// Exceeds requires ours to be clearly larger, and by more than any gap allowed so far.
func (c Comparison) Exceeds() Comparison {
	c = c.AtMost()
	c.Rule, c.Errors = Outside, clearly
	return c
}

// Refutes requires the gap to lie far outside what is allowed so far.
func (c Comparison) Refutes() Comparison {
	c.Rule, c.Errors = Outside, decisively
	return c
}

func (c Comparison) se() float64 { return math.Hypot(float64(c.OurSE), float64(c.TheirSE)) }

// sampled reports whether chance alone could make a sound comparison fail.
func (c Comparison) sampled() bool { return c.Rule == Inside && c.se() > 0 }

// excess is how far the gap lies outside its range, with its sign. It is NaN if either number is.
func (c Comparison) excess() float64 {
	gap := float64(c.Ours - c.Theirs)
	if nearest := min(max(gap, float64(c.Low)), float64(c.High)); nearest != gap {
		return gap - nearest
	}
	return 0
}

// Z is the excess of the gap in standard errors.
func (c Comparison) Z() float64 { return c.excess() / c.se() }

// limit is the |Z| that a sound comparison exceeds with the given chance.
func (c Comparison) limit(chance float64) float64 {
	if c.Freedom > 0 {
		return distuv.StudentsT{Sigma: 1, Nu: float64(c.Freedom)}.Quantile(1 - chance/2)
	}
	return distuv.UnitNormal.Quantile(1 - chance/2)
}

// holds is false for a NaN, under either rule.
func (c Comparison) holds(limit float64) bool {
	if c.Rule == Outside {
		return math.Abs(c.excess()) > c.Errors*c.se()
	}
	return math.Abs(c.excess()) <= limit*c.se()
}
