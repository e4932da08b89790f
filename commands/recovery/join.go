package recovery

import (
	"cmp"
	"hash/maphash"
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

// A pair is a data row of Y and what was found for it. Its rows of X are data rows too. All count from 0.
type pair struct {
	linkage.Row
	y, given  int
	status    status
	misfit    misfits
	outlier   bool // it fits its given partner badly, and no better one is shown
	repeat    bool // it looks like a second sample of Best, which has a partner of its own
	ambiguous bool // it or its new partner has a duplicate, so the two cannot be told apart
}

// misfits are beside the given, final, best and second-best partners; NaN where there is none.
type misfits struct{ before, after, best, second float64 }

func (p pair) isMisplaced() bool { return p.Suspect || p.status == moved }

func (j *Join) trusted() bool { return j.result.Verdict == linkage.Trusted }

func newJoin(method linkage.Estimator, x, y *side, given, start []int, r linkage.Result) *Join {
	const doubtful = 0.5 // the most confidence that an untrusted join may show
	nan := math.NaN()
	j := &Join{method: method, x: x, y: y, result: r, pairs: make([]pair, len(y.Rows))}
	for row := range j.pairs {
		j.pairs[row] = pair{Row: linkage.Row{Partner: -1, Best: -1, Second: -1}, y: row, given: given[row], status: setAside, misfit: misfits{nan, nan, nan, nan}}
	}
	taken := make([]bool, len(x.Rows))
	for k, row := range y.kept {
		p := &j.pairs[row]
		p.Row = r.Rows[k]
		misfit := func(partner int) float64 {
			if partner < 0 || r.Misfit == nil {
				return nan
			}
			return r.Misfit(k, partner)
		}
		p.misfit = misfits{misfit(start[k]), misfit(p.Partner), misfit(p.Best), misfit(p.Second)}
		for _, partner := range []*int{&p.Partner, &p.Best, &p.Second} {
			if *partner >= 0 {
				*partner = x.kept[*partner]
			}
		}
		if !j.trusted() {
			p.Confidence = min(p.Confidence, doubtful)
		}
		complete := y.gaps[row] == "" && x.gaps[p.Partner] == "" // a filled cell explains a misfit
		p.outlier = p.Partner == p.given && p.misfit.after > linkage.OutlierMisfit && complete
		switch {
		case p.Partner < 0:
			p.status = unmatched
			continue
		case p.Confidence < linkage.Shown:
			p.status = unsure
		case p.Partner == p.given:
			p.status = kept
		default:
			p.status = moved
		}
		taken[p.Partner] = true
	}
	for row := range x.Rows {
		if !taken[row] {
			j.spare = append(j.spare, row)
		}
	}
	j.markRepeats()
	xCopies, yCopies := x.copies(), y.copies()
	for row, p := range j.pairs {
		j.pairs[row].ambiguous = p.status == unsure && p.Partner != p.given && (yCopies[row] > 1 || xCopies[p.Partner] > 1)
	}
	return j
}

// copies counts, for each row, the rows whose used cells read the same.
func (s *side) copies() []int {
	used, seed := s.used(), maphash.MakeSeed()
	hashes, counts := make([]uint64, len(s.Rows)), map[uint64]int{}
	for row := range s.Rows {
		for _, c := range used {
			hashes[row] = maphash.Comparable(seed, [2]uint64{hashes[row], maphash.String(seed, s.Rows[row].Cell(c.Index))})
		}
		counts[hashes[row]]++
	}
	copies := make([]int, len(s.Rows))
	for row, hash := range hashes {
		copies[row] = counts[hash]
	}
	return copies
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
		lines = append(lines, []string{rowText(p.y), rowText(p.Partner), confidenceText(p.Confidence)})
	}
	return tables.EncodeCSV(lines)
}

// listCSV lists some rows of Y, with the rows of X that fit them best.
func (j *Join) listCSV(listed func(pair) bool) []byte {
	lines := [][]string{{"y_row", "y_sheet_row", "misfit_before", "x_row", "x_sheet_row", "misfit_after", "confidence", "status",
		"y_id", "x_id", "best_x_row", "best_id", "best_misfit", "second_x_row", "second_id", "second_misfit"}}
	for _, p := range j.pairs {
		if listed(p) {
			lines = append(lines, []string{rowText(p.y), j.y.lineText(p.y), misfitText(p.misfit.before),
				rowText(p.Partner), j.x.lineText(p.Partner), misfitText(p.misfit.after), confidenceText(p.Confidence), string(p.status),
				j.y.idText(p.y), j.x.idText(p.Partner),
				rowText(p.Best), j.x.idText(p.Best), misfitText(p.misfit.best), rowText(p.Second), j.x.idText(p.Second), misfitText(p.misfit.second)})
		}
	}
	return tables.EncodeCSV(lines)
}

func (j *Join) note(p pair) string {
	switch {
	case p.status == setAside:
		return j.y.aside[p.y]
	case p.repeat:
		return "suspect: looks like a second sample of " + j.x.name(p.Best)
	case p.ambiguous:
		return "ambiguous: has a duplicate"
	case p.status == unsure && p.Partner != p.given:
		return "best guess"
	case p.outlier:
		return "outlier: fits badly, but no better partner is shown"
	}
	return cmp.Or(j.y.gaps[p.y], j.x.gaps[p.Partner])
}

// joinedCSV has a line for every data row of Y, then one for each row of X that is left.
func (j *Join) joinedCSV() []byte {
	const leadBytes, batch = 32, 64
	header := j.joinedHeader()
	// The file is as large as both inputs, so it is sized once and filled a batch of lines at a time.
	out := make([]byte, 0, j.x.textBytes()+j.y.textBytes()+(len(j.pairs)+len(j.spare))*(leadBytes+len(header)))
	lines := append(make([][]string, 0, batch), header)
	add := func(s status, confidence, note string, x, y int) {
		if len(lines) == batch {
			out, lines = append(out, tables.EncodeCSV(lines)...), lines[:0]
		}
		line := append(make([]string, 0, len(header)), string(s), confidence, j.x.lineText(x), j.y.lineText(y), note)
		lines = append(lines, j.y.appendCells(j.x.appendCells(line, x), y))
	}
	for _, p := range j.pairs {
		add(p.status, confidenceText(p.Confidence), j.note(p), p.Partner, p.y)
	}
	for _, row := range j.spare {
		if cause := j.x.aside[row]; cause != "" {
			add(setAside, "0", cause, row, -1)
		} else {
			add(unmatched, "0", "", row, -1)
		}
	}
	return append(out, tables.EncodeCSV(lines)...)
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
		if row >= 0 {
			line = append(line, s.Rows[row].Written(c.Index))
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
