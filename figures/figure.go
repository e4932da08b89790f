// Package figures draws results with gonum/plot, in one style. It draws no random numbers.
//
// Every label is plain Unicode. Greek letters, subscripts (τₕ) and superscripts (10⁻⁴) are
// typeset; nothing in a label is ever read as markup.
package figures

// A Figure is a grid of aligned panels, 5.5 inches wide, under one legend that names each series and mark once.
type Figure struct {
	Panels  []Panel // row after row
	Columns int
}

// A Panel is one pair of axes.
type Panel struct {
	Name   string // identifies the panel in the CSV
	Title  string // printed above it, unless empty
	X, Y   Axis
	Series []Series
	Marks  []Mark
}

// An Axis fits the data unless Min < Max. What lies outside is clipped, and what a log axis cannot show is left out.
type Axis struct {
	Label    string
	Log      bool
	Min, Max float64
	// Names, if given, label the positions 0, 1, 2, … in place of numbers.
	Names []string
}

// A Kind is a way to draw a series.
type Kind int

// The kinds.
const (
	Line       Kind = iota // a line through the points, with a band between Low and High
	MarkedLine             // the same, with a marker on each point
	Dots                   // filled markers, with bars from Low to High
	Rings                  // hollow markers with bars, for numbers that are not ours
)

// A Series is one curve or set of points.
type Series struct {
	Name string // in the legend and the CSV
	Kind Kind
	// Style picks the colour, dashes and marker, counting from 0. Series that belong together share it.
	Style  int
	Points []Point
	// Legend, if given, replaces Name in the legend with an entry in neutral ink, so that one
	// entry such as "published" can stand for many series.
	Legend string
}

// Neutral is the Style of what belongs to no series in particular: black.
const Neutral = -1

// A Point has a 95% interval and a standard error, which are NaN where it has none. A line breaks where Y is not finite.
type Point struct {
	X, Y      float64
	Low, High float64
	SE        float64
	Trials    int
}

// A Mark is a thin vertical line, such as a predicted threshold.
type Mark struct {
	Name  string // in the CSV and, in neutral ink, the legend
	X     float64
	Style int
}

// Pictures are a figure's two files.
type Pictures struct{ PNG, PDF []byte }
