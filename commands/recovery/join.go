package recovery

import (
	"math"
	"slices"
	"strconv"

	"phaselab/internal/linkage"
	"phaselab/tables"
)

// A status is what became of a row.
type status string

const (
	kept      status = "kept"
	moved     status = "moved"
	unsure    status = "unsure"
	unmatched status = "unmatched"
	setAside  status = "set aside"
)

// sureEnough is the confidence below which a pair is unsure, unless it fits where it stands.
const sureEnough = 0.9

// A pair is a data row of Y and what was found for it. Rows count from 0.
type pair struct {
	x, y               int // x is -1 for no partner
	status             status
	confidence         float64
	suspect, ambiguous bool
	before, after      float64 // misfits
}

func newJoin(method linkage.Estimator, x, y *side, r linkage.Result) *Join {
	j := &Join{method: method, x: x, y: y, result: r, pairs: make([]pair, len(y.Rows))}
	for row := range j.pairs {
		j.pairs[row] = pair{x: -1, y: row, status: setAside, before: math.NaN(), after: math.NaN()}
	}
	taken := make([]bool, len(x.Rows))
	for k, row := range y.kept {
		p := pair{-1, row, unmatched, r.Confidence[k], r.Suspect[k], r.Ambiguous[k], r.MisfitBefore[k], r.MisfitAfter[k]}
		if r.Match[k] >= 0 {
			p.x = x.kept[r.Match[k]]
			taken[p.x] = true
			switch {
			case !r.Trusted || p.confidence < sureEnough && !r.Stays[k] || p.ambiguous || p.suspect && p.x == p.y:
				p.status = unsure
			case p.x == p.y:
				p.status = kept
			default:
				p.status = moved
			}
		}
		j.pairs[row] = p
	}
	for row := range x.Rows {
		if !taken[row] {
			j.spare = append(j.spare, row)
		}
	}
	return j
}

// rowText counts from 1, and is empty for no row.
func rowText(row int) string {
	if row < 0 {
		return ""
	}
	return strconv.Itoa(row + 1)
}

func (s *side) lineText(row int) string {
	if row < 0 {
		return ""
	}
	return strconv.Itoa(s.Rows[row].Line)
}

// confidenceText rounds down, so that no row gains a confidence that it did not earn.
func confidenceText(confidence float64) string {
	return strconv.FormatFloat(math.Floor(confidence*1e4)/1e4, 'f', -1, 64)
}

func misfitText(misfit float64) string {
	if math.IsNaN(misfit) {
		return ""
	}
	return strconv.FormatFloat(misfit, 'f', 2, 64)
}

func (j *Join) matchCSV() []byte {
	lines := [][]string{{"y_row", "x_row", "confidence"}}
	for _, p := range j.pairs {
		lines = append(lines, []string{rowText(p.y), rowText(p.x), confidenceText(p.confidence)})
	}
	return tables.EncodeCSV(lines)
}

func (j *Join) suspectsCSV() []byte {
	lines := [][]string{{"y_row", "y_sheet_row", "misfit_before", "x_row", "x_sheet_row", "misfit_after", "confidence", "status"}}
	for _, p := range j.pairs {
		if p.suspect {
			lines = append(lines, []string{rowText(p.y), j.y.lineText(p.y), misfitText(p.before),
				rowText(p.x), j.x.lineText(p.x), misfitText(p.after), confidenceText(p.confidence), string(p.status)})
		}
	}
	return tables.EncodeCSV(lines)
}

func (j *Join) note(p pair) string {
	switch {
	case p.status == setAside:
		return j.y.aside[p.y]
	case p.ambiguous:
		return "ambiguous: has a duplicate"
	case p.suspect && p.x == p.y:
		return "suspect: fits badly, but no better partner is clear"
	}
	return ""
}

// joinedCSV has a line for every data row of Y, then one for each row of X that is left.
func (j *Join) joinedCSV() []byte {
	const leadBytes = 32
	header := j.joinedHeader()
	// The file is as large as both inputs, so it is sized once and filled a line at a time.
	out := make([]byte, 0, j.x.textBytes()+j.y.textBytes()+(len(j.pairs)+len(j.spare))*(leadBytes+len(header)))
	out = append(out, tables.EncodeCSV([][]string{header})...)
	var line []string
	add := func(s status, confidence, note string, x, y int) {
		line = append(line[:0], string(s), confidence, j.x.lineText(x), j.y.lineText(y), note)
		line = j.y.appendCells(j.x.appendCells(line, x), y)
		out = append(out, tables.EncodeCSV([][]string{line})...)
	}
	for _, p := range j.pairs {
		add(p.status, confidenceText(p.confidence), j.note(p), p.x, p.y)
	}
	for _, row := range j.spare {
		if cause := j.x.aside[row]; cause != "" {
			add(setAside, "0", cause, row, -1)
		} else {
			add(unmatched, "0", "", row, -1)
		}
	}
	return out
}

// joinedHeader keeps the files' own names, with x_ or y_ before those that would clash.
func (j *Join) joinedHeader() []string {
	lead := []string{"status", "confidence", "x_sheet_row", "y_sheet_row", "note"}
	header := slices.Clone(lead)
	for _, sides := range [][2]*side{{j.x, j.y}, {j.y, j.x}} {
		others := slices.Concat(lead, names(sides[1].columns))
		for _, c := range sides[0].columns {
			name := c.Name()
			if c.Header == "" || slices.Contains(others, name) {
				name = sides[0].letter + "_" + name
			}
			header = append(header, name)
		}
	}
	return header
}

// appendCells appends a row's cells as they were written, or empty ones for no row.
func (s *side) appendCells(line []string, row int) []string {
	for _, c := range s.columns {
		if row >= 0 && c.Index < len(s.Rows[row].Cells) {
			line = append(line, s.Rows[row].Cells[c.Index])
		} else {
			line = append(line, "")
		}
	}
	return line
}

func (s *side) textBytes() (total int) {
	var cells []string
	for row := range s.Rows {
		cells = s.appendCells(cells[:0], row)
		for _, cell := range cells {
			total += len(cell)
		}
	}
	return total
}
