package dataset

import (
	"strings"

	"phaselab/internal/sheet"
)

// A Row is a [sheet.Row] in a form that is cheap to keep: the garbage collector
// has two pointers to follow, where a sheet has one for every cell.
type Row struct {
	Line int
	text string   // the cells, end to end
	ends []uint32 // of each cell in text
}

func pack(row sheet.Row) Row {
	ends, end := make([]uint32, len(row.Cells)), 0
	for j, cell := range row.Cells {
		end += len(cell)
		ends[j] = uint32(end)
	}
	return Row{row.Line, strings.Join(row.Cells, ""), ends}
}

// Written returns cell j as it was written. A short row has empty cells.
func (r Row) Written(j int) string {
	switch {
	case j < 0 || j >= len(r.ends):
		return ""
	case j == 0:
		return r.text[:r.ends[0]]
	}
	return r.text[r.ends[j-1]:r.ends[j]]
}

// Cell returns cell j without surrounding space.
func (r Row) Cell(j int) string { return strings.TrimSpace(r.Written(j)) }
