package experiment

import (
	"fmt"
	"math"
	"strings"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
)

// Precision is a key for any measure whose standard error falls with its Trials. The measure
// has only to list it: the builder asks for the cell again, with more trials, until it is met.
var Precision = Key[float64]{
	Name: "precision", Help: "the standard error at which a cell has enough trials; trials is then the most that it may use",
	Min: 1e-12, Max: 1e12, Unstated: true,
}

// usualCap is the most trials of a cell with a precision, unless it gives its own.
var usualCap = ByProfile[int]{Quick: 200, Default: 10_000, Paper: 100_000}

const (
	// roundTrials is the first round, and divides the others. Fewer would give too rough a standard error to stop on.
	roundTrials = 50
	// A round grows the trials by a factor in this range: fewer rounds, against fewer trials to spare.
	leastGrowth, mostGrowth = 1.1, 4
)

// A growingCell adds trials in rounds. Each round's size follows from the last one's estimate alone, whatever else is cached.
type growingCell struct {
	at          Place
	measure     Measure
	setting     Setting
	precision   float64
	trials, cap int
	latest      Cell
}

func (at Place) grow(m Measure, s Setting) (Cell, error) {
	c := &growingCell{at: at, measure: m, setting: s, precision: Precision.Of(s), cap: Trials.Or(s, usualCap.In(at.Profile))}
	first, err := c.round(roundTrials)
	if err != nil {
		return Cell{}, err
	}
	rounds := at.Graph.Rounds(first, c.next)
	at.reads = append(at.reads, rounds)
	cell := Cell{
		Value: c.value, Node: rounds,
		Method: fmt.Sprintf("Each value of %s is %s.", m.Name, m.Help),
		growth: fmt.Sprintf("Trials were added to a cell until its standard error was at most %g, or it had %d.", c.precision, c.cap),
	}
	if c.latest.Series != nil {
		cell.Series = func() []Series { return c.latest.Series() }
	}
	return cell, nil
}

// round asks for the cell with so many trials. It has its own builder, as the output's is closed before the second round.
func (c *growingCell) round(trials int) (nodes []pipeline.Handle, err error) {
	b := *c.at.Builder
	b.reads, b.batches = nil, nil
	c.trials = min(trials, c.cap)
	if c.latest, err = b.At(c.at.Item).add(c.measure, c.setting.With(Trials.Is(c.trials))); err != nil {
		return nil, err
	}
	return b.Close()
}

func (c *growingCell) next() ([]pipeline.Handle, error) {
	e := c.latest.Value()
	if c.precise(e) || c.trials == c.cap {
		return nil, nil
	}
	growth := float64(mostGrowth)
	if ratio := c.errorOf(e) / c.precision; !math.IsNaN(ratio) && e.Note == "" {
		growth = min(max(ratio*ratio, leastGrowth), mostGrowth)
	}
	return c.round(roundTrials * int(math.Ceil(growth*float64(c.trials)/roundTrials)))
}

// errorOf allows for what the trials may not have shown yet. A share that has always been near 0 or 1,
// or a value that has not varied at all, is known no better than a rate with no hit in as many trials.
func (c *growingCell) errorOf(e estimate.Estimate) float64 {
	if c.measure.Quantity.Share || c.measure.Quantity.ofShares || e.SE == 0 {
		return max(e.SE, estimate.Rate{Trials: c.trials}.SE())
	}
	return e.SE
}

// precise does not trust the error of an estimate that comes with a warning.
func (c *growingCell) precise(e estimate.Estimate) bool {
	return c.errorOf(e) <= c.precision && e.Note == ""
}

func (c *growingCell) value() estimate.Estimate {
	e := c.latest.Value()
	if !c.precise(e) {
		e.Note = strings.TrimPrefix(fmt.Sprintf("%s; stopped at the cap of %d trials, short of the precision", e.Note, c.cap), "; ")
	}
	e.Trials = c.trials
	return e
}
