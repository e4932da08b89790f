package compare

import (
	"phaselab/internal/grid"
	"phaselab/internal/numeral"
	"phaselab/pipeline/verdict"
)

// A table is one way to read a grid: as cells under the headings of rows and columns.
type table struct {
	corner        string
	rows, columns []heading
	// hides is set if this reading leaves some number neither a cell nor in a heading. A published table is never read so.
	hides   bool
	stub    stub
	entries []entry  // in the order of the file
	ignored []string // what has no numbers, each as a phrase

	index map[position]*cell // made by at
}

// A stub describes the columns that name the rows.
type stub struct {
	names   []heading // their headings, sorted
	isNamed bool      // every one has a heading
	// keys are the headings of those that could as well be data, and needsKeys says whether rows are alike without them.
	keys      []heading
	needsKeys bool
}

type position struct{ row, column int }

type entry struct {
	position
	*cell
}

// A cell is what a file says in one place.
type cell struct {
	grid.Cell
	numeral.Number
	// std and se are spreads that the file gives by those names, as against a bare ±.
	std, se numeral.Figure
	// own is set for a cell of an experiment's table.
	own *verdict.Number
}

func (t *table) at(p position) *cell {
	if t.index == nil {
		t.index = make(map[position]*cell, len(t.entries))
		for _, e := range t.entries {
			t.index[e.position] = e.cell
		}
	}
	return t.index[p]
}

func (t *table) transposed() *table {
	turned := &table{corner: t.corner, rows: t.columns, columns: t.rows, ignored: t.ignored, entries: make([]entry, len(t.entries))}
	for i, e := range t.entries {
		turned.entries[i] = entry{position{e.column, e.row}, e.cell}
	}
	return turned
}

// keep drops the rows and columns for which there is no reason to keep them, with their cells.
func (t *table) keep(rows, columns []bool) {
	renumber := func(headings []heading, wanted []bool) (kept []heading, places []int) {
		places = make([]int, len(headings))
		for i, h := range headings {
			places[i] = len(kept)
			if wanted[i] {
				kept = append(kept, h)
			}
		}
		return kept, places
	}
	var rowPlaces, columnPlaces []int
	t.rows, rowPlaces = renumber(t.rows, rows)
	t.columns, columnPlaces = renumber(t.columns, columns)
	var entries []entry
	for _, e := range t.entries {
		if rows[e.row] && columns[e.column] {
			entries = append(entries, entry{position{rowPlaces[e.row], columnPlaces[e.column]}, e.cell})
		}
	}
	t.entries, t.index = entries, nil
}

// dropWordy leaves out the rows and columns that have no numbers, and lists those that have a name.
func (t *table) dropWordy() {
	rows, columns := make([]bool, len(t.rows)), make([]bool, len(t.columns))
	for _, e := range t.entries {
		columns[e.column] = columns[e.column] || e.IsNumeric()
	}
	for _, e := range t.entries {
		rows[e.row] = rows[e.row] || e.IsNumeric() || columns[e.column] && mistyped().MatchString(e.Text)
	}
	worded := map[int]string{}
	for _, e := range t.entries {
		if !rows[e.row] && worded[e.row] == "" {
			worded[e.row] = e.Text
		}
	}
	for i, h := range t.rows {
		if !rows[i] && h.text != "" {
			t.ignored = append(t.ignored, "the row "+quoted(h.text))
		} else if !rows[i] && worded[i] != "" {
			t.ignored = append(t.ignored, "the row with "+quoted(worded[i]))
		}
	}
	for j, h := range t.columns {
		if !columns[j] && h.text != "" {
			t.ignored = append(t.ignored, "the column "+quoted(h.text))
		}
	}
	t.keep(rows, columns)
}
