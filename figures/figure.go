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
	// HeatMap, if it has rows, lies under the series and marks. The axes then fit its cells alone.
	HeatMap HeatMap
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

// A HeatMap colours a cell for each x and y, from dark for low values to light for high ones.
// Cells meet halfway along the axes, so the grid may be uneven, and rows and cells may come in any order.
// A cell that its row lacks, or whose value Z cannot show, is white with a cross.
type HeatMap struct {
	Rows []HeatRow
	// Z is the colour bar's axis. Heat maps whose Z is the same share their colours, and one bar to a row of panels.
	Z       Axis
	Contour Contour
}

// A HeatRow is the cells at one y. Each point's Y is the cell's value.
type HeatRow struct {
	Y     float64
	Cells []Point
}

// A Contour is the line along which a heat map crosses a level. It is drawn if it has a name.
type Contour struct {
	Name  string // in the legend
	Level float64
}

// Pictures are a figure's two files.
type Pictures struct{ PNG, PDF []byte }
