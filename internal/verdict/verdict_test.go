package verdict

import (
	"math"
	"os"
	"slices"
	"testing"

	"phaselab/internal/provenance"
	"phaselab/internal/published"
	"phaselab/internal/sheet"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
	"phaselab/stages"
	"phaselab/tables"
)

// committed loads a table of the reference run.
func committed(t *testing.T, name string) provenance.Record {
	t.Helper()
	s, err := sheet.Read("../../results/tables/" + name + ".csv")
	if err != nil {
		t.Fatal(err)
	}
	cells, err := readCells(s)
	if err != nil {
		t.Fatal(err)
	}
	table := &tables.Table{}
	for _, c := range cells {
		if len(table.Rows) == 0 || table.Rows[len(table.Rows)-1].Name != c.row {
			table.Rows = append(table.Rows, tables.Row{Heading: tables.Heading{Name: c.row}})
		}
		if len(table.Rows) == 1 {
			table.Columns = append(table.Columns, tables.Heading{Name: c.column})
		}
		row := &table.Rows[len(table.Rows)-1]
		row.Cells = append(row.Cells, c.Cell)
	}
	return provenance.Record{Output: stages.Output{Name: name, Table: table}, Builtin: true}
}

func different(t *testing.T, p *Published, r provenance.Record) (names []string) {
	t.Helper()
	findings, err := p.Judge(r)
	if err != nil || len(findings) == 0 {
		t.Fatalf("%d findings, %v", len(findings), err)
	}
	for _, f := range findings {
		if f.Verdict == Different {
			names = append(names, f.Name())
		}
		if r.Rough && (f.Verdict == Reproduced || f.Verdict == Explained) {
			t.Errorf("a rough run calls %s %s", f.Name(), f.Verdict)
		}
	}
	return names
}

func TestEveryMovedNumberIsCaught(t *testing.T) {
	p, err := ReadPublished(published.Embedded(os.DirFS("../../results/published")))
	if err != nil || len(p.shuffled) != 72 {
		t.Fatal(err)
	}
	for i, original := range slices.Clone(p.shuffled) {
		record := committed(t, original.table)
		if names := different(t, p, record); names != nil {
			t.Fatalf("untouched: %v", names)
		}
		printed, _ := printedRowOf(original)
		move := 2 * tables.Number(math.Pow10(-printed.decimals))
		if printed.simulated {
			move = original.Value / 10
		}
		want := []string{Finding{Output: original.table, Row: original.row, Column: original.column}.Name()}
		for _, moved := range []tables.Number{original.Value - move, original.Value + move} {
			p.shuffled[i].Value = moved
			if names := different(t, p, record); !slices.Equal(names, want) {
				t.Errorf("%s moved to %v: different are %v", want[0], moved, names)
			}
		}
		p.shuffled[i] = original
		record.Rough = true
		different(t, p, record)
	}
}

func TestTwoSoundRunsRarelyDiffer(t *testing.T) {
	rng := random.NewKey(1).Rand()
	fiveSearches := func(mean float64) tables.Cell {
		e := estimate.Mean([]float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()})
		return tables.Cell{Value: tables.Number(mean + e.Value), Std: tables.Number(e.Std), SE: tables.Number(e.SE)}
	}
	const diffs = 1000
	alarms := func(shift float64) (count int) {
		for range diffs {
			pairs := make([]pair, 12)
			for i := range pairs {
				pairs[i] = pair{ours: fiveSearches(100), theirs: fiveSearches(100)}
			}
			pairs[0].theirs.Value += tables.Number(shift)
			count += min(1, Count(judgePairs(pairs), Different))
		}
		return count
	}
	if sound, shifted := alarms(0), alarms(8); sound > 2*falseAlarms*diffs || shifted < 0.95*diffs {
		t.Errorf("in %d diffs: %d false alarms, and %d shifts of 8 standard deviations found", diffs, sound, shifted)
	}
}
