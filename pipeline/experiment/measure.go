package experiment

import (
	"cmp"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
)

// A Measure is something that a row of an experiment can ask for.
type Measure struct {
	Name     string
	Help     string // a phrase that says what it gives
	Quantity Quantity
	Formula  bool // whether it needs no trials
	// Keys are those that it reads. Tolerates are allowed besides, as they change nothing and mislead nobody.
	Keys, Tolerates Keys
	// Add adds the stages of one cell. The setting has passed the keys' own checks, and an error means bad input.
	Add func(at Place, s Setting) (Cell, error)
	// Curves is set if each cell is a whole curve. Such measures share an experiment only if they share this.
	Curves *Curves

	derived bool // whether its trials are those of other measures
}

// A Quantity is what a measure gives a value of. The measures of one quantity share a figure's panel.
type Quantity struct {
	Label string
	Share bool // whether it lies from 0 to 1

	difference bool // from a baseline
	ofShares   bool // whether it is the difference of two shares
	mayBeRate  bool // whether only its results can tell that it is a share
}

// Curves says how to show an experiment whose cells are whole curves. Its columns make panels.
type Curves struct {
	Figure func(*Grid) *figures.Figure
	Note   string // what the table gives for each curve
}

// A Cell is a number to come.
type Cell struct {
	Value  func() estimate.Estimate // valid once the graph has run
	Method string                   // a sentence for the caption
	Node   pipeline.Handle          // the stage that Value reads, if there is just one
	// Series, if set, returns the single trials behind the value, for export and for paired differences.
	Series func() []Series

	growth string // a sentence on how its trials grew to a precision
}

// Known returns the cell of a number that needs no stage.
func Known(e estimate.Estimate) Cell { return Cell{Value: func() estimate.Estimate { return e }} }

// Computed returns the cell of a stage's result.
func Computed(node pipeline.Node[estimate.Estimate], method string) Cell {
	return Cell{Value: node.Value, Method: method, Node: node}
}

// Check refuses a setting that the declarations of the measure's keys rule out.
func (m Measure) Check(s Setting) error {
	return cmp.Or(m.Keys.Check(s), m.Tolerates.Check(s), Keys{Trials}.Check(s))
}

// uses reports whether the measure's value at a setting depends on the key.
func (m Measure) uses(s Setting, name string) bool {
	k, reads := m.Keys.find(name)
	return reads && (k.Applies == nil || k.Applies(s))
}
