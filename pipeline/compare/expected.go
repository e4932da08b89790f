package compare

import (
	"errors"
	"math"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/numeral"
	"phaselab/internal/sheet"
	"phaselab/internal/tablefile"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// Expected holds an experiment's table to the file that it names, and refuses the file unless the table has all its cells.
// Of several tables it takes the one labelled with the experiment's name, or else the one whose headings match.
// The notes say how cells were paired, where that was not by name.
func Expected(path, experiment string, t *tables.Table, rough bool) (checks []verdict.Check, notes []string, err error) {
	if t == nil {
		return nil, nil, fault.Input("%s: every row is dense, so there is no table to compare", path)
	}
	checks, listingErr := listedChecks(path, t, rough)
	if listingErr == nil {
		return checks, nil, nil
	}
	file, err := tablefile.Read(path)
	if err != nil {
		return nil, nil, err
	}
	if len(file.Tables) == 1 && file.Tables[0].Separated && isListing(file.Tables[0]) {
		return nil, nil, listingErr
	}
	theirs, err := candidates(file, side{isPublished: true})
	if err != nil {
		return nil, nil, err
	}
	if labelled := wanted(theirs, "tab:"+experiment); len(labelled) == 1 {
		theirs = labelled
	}
	c, err := choose(theirs, []candidate{ownCandidate(t)})
	if choice := (ChoiceError{}); errors.As(err, &choice) {
		err = fault.Input("%s: %w: give the one that is meant the label tab:%s, or a file of its own", path, err, experiment)
	}
	if err != nil {
		return nil, nil, err
	}
	trial := newTrial(c, Rule{Spread: Spread{Known: true}})
	checks, err = trial.expectedChecks(rough)
	return checks, trial.notes(), err
}

// listedChecks reads the form of the experiment's own CSV, in which names are exact and an empty value expects "none".
func listedChecks(path string, t *tables.Table, rough bool) ([]verdict.Check, error) {
	s, err := sheet.Read(path)
	if err != nil {
		return nil, err
	}
	listed, err := verdict.ReadCells(s)
	if err != nil {
		return nil, err
	}
	return verdict.ExpectedChecks(verdict.Expected, listed, t, rough)
}

func (t *trial) expectedChecks(rough bool) (checks []verdict.Check, err error) {
	for _, e := range t.numbers {
		check := t.check(e)
		if check.Comparisons == nil {
			return nil, fault.Input("%s: row %s, column %s has %s, but %s. The experiment has %s and %s", e.Place,
				name(t.published.rows, e.row), name(t.published.columns, e.column), quoted(e.Text), strings.Replace(check.Detail, "the rerun", "the experiment", 1),
				listHeadings("row", t.rerun.rows), listHeadings("column", t.rerun.columns))
		}
		ours := t.counterpart(e.position).own
		check = ours.Check(verdict.Expected, e.Text, check.Comparisons...)
		check.Rough = rough && !ours.OwnTrials
		checks = append(checks, check)
	}
	return checks, nil
}

// ownCandidate offers a table under the names of its CSV, and under the labels that it is printed with.
func ownCandidate(t *tables.Table) candidate {
	var entries []entry
	for i, row := range t.Rows {
		for j, c := range row.Cells {
			if c.Filled() {
				number := numeral.Number{Kind: numeral.Readable, Figure: numeral.Figure{Value: float64(c.Value), Unit: math.SmallestNonzeroFloat64}}
				own := &verdict.Number{Row: row.Name, Column: t.Columns[j].Name, Cell: c, Decimals: row.Decimals}
				entries = append(entries, entry{position{i, j}, &cell{Number: number, own: own}})
			}
		}
	}
	var readings []reading
	spellings := []func(tables.Heading) string{func(h tables.Heading) string { return h.Name }, func(h tables.Heading) string { return h.Label }}
	for _, rowName := range spellings {
		for _, columnName := range spellings {
			own := &table{entries: entries}
			for _, row := range t.Rows {
				own.rows = append(own.rows, named(rowName(row.Heading)))
			}
			for _, column := range t.Columns {
				own.columns = append(own.columns, named(columnName(column)))
			}
			readings = append(readings, func() *table { return own })
		}
	}
	c := candidate{readings: func() ([]reading, error) { return readings, nil }}
	c.File = "The experiment"
	return c
}
