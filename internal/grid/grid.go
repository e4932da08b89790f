// Package grid holds a table as a file lays it out: cells of plain text, each with its place in the file.
package grid

import (
	"fmt"
	"strings"

	"phaselab/internal/lazy"
)

// MaxCells is the size of the largest table, counting its empty cells.
const MaxCells = 200_000

// ErrTooLarge is the error of a table with more than MaxCells.
var ErrTooLarge = fmt.Errorf("the table has more than %d cells", MaxCells)

// A Grid is one table. Nothing yet says which of its cells are headings.
type Grid struct {
	Place
	Labels  []string // by which it can be asked for
	Caption string
	Rows    []Row
	// Spans is set if the format can stretch a cell over several, so that an empty heading is meant to be empty.
	Spans bool
	// Separated is set for CSV and its like, where no convention says what the comma in 1,234 is.
	Separated bool
	// Err says why this table cannot be read, though others in its file may be.
	Err error
}

// A Row may be shorter than its grid.
type Row struct {
	Cells []Cell
	Ruled bool // a line runs across the table above it
}

// A Cell holds its text without markup.
type Cell struct {
	Text string
	Place
	// Continued marks a copy of the cell to the left, which stretches over this one.
	Continued bool
}

// A Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// String joins the cells with | and the rows with ;.
func (g *Grid) String() string {
	rows := make([]string, len(g.Rows))
	for i, row := range g.Rows {
		cells := make([]string, len(row.Cells))
		for j, c := range row.Cells {
			cells[j] = c.Text
		}
		rows[i] = strings.Join(cells, "|")
	}
	return strings.Join(rows, ";")
}

// Width returns the length of the longest row.
func (g *Grid) Width() int {
	width := 0
	for _, row := range g.Rows {
		width = max(width, len(row.Cells))
	}
	return width
}

var noteStart = lazy.Regexp(`(?i)^(notes?|sources?|signif\. codes):`)

// StartsNote reports whether text starts as a note under a table does.
func StartsNote(text string) bool { return noteStart().MatchString(text) }

// Squeeze trims text, and leaves one space between its words. A thin space stays, since it may group digits.
func Squeeze(text string) string {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "  ") && !strings.ContainsAny(text, "\t\n\r") {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\r", r) }), " ")
}
