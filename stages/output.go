package stages

import (
	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/tables"
)

// An Output is a finished table or figure, or both, with its words and the claims that it tests.
type Output struct {
	Name    string          `json:"name"`
	Title   string          `json:"title"`
	Caption string          `json:"caption"`
	Notes   []string        `json:"notes"`
	Claims  []Claim         `json:"claims"`
	Table   *tables.Table   `json:"table,omitempty"`
	Figure  *figures.Figure `json:"-"`
	// FigureCSV, if set, replaces the figure's standard CSV.
	FigureCSV []byte `json:"-"`
	// Origin is set for a user's experiment.
	Origin
	// Counterparts are what a figure's published points are judged against.
	Counterparts []Counterpart `json:"counterparts,omitempty"`
}

// An Origin ties an output to the experiment file that it was made from.
type Origin struct {
	FileSum  string `json:"file_sum,omitempty"` // of the file's text
	Expected string `json:"expected,omitempty"` // the absolute path of its expected numbers, if it has any
}

// A Counterpart is our estimate of a published point.
type Counterpart struct {
	Series string `json:"series"` // as package published names it
	X      int    `json:"x"`
	tables.Cell
}

// A Claim is a statement, tested on an output's numbers.
type Claim struct {
	Name      string `json:"name"`
	Statement string `json:"statement"`
	Evidence  string `json:"evidence"` // the measured numbers, and the limit that they were held to
	Holds     bool   `json:"holds"`
	// Correction is set if the claim holds only as corrected, or if it fails just as the correction records.
	Correction *Correction `json:"correction,omitempty"`
}

// A Correction is a place where a paper's text and its numbers part.
type Correction struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A Pending output has its stages in the graph.
type Pending struct {
	Name   string
	Origin Origin
	Nodes  []pipeline.Handle // the stages that it reads
	// Finish returns the output once the graph has run.
	Finish func() Output
}
