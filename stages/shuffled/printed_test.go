package shuffled

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"phaselab/internal/sheet"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

func readCells(t *testing.T, path string) []verdict.Listed {
	t.Helper()
	s, err := verdict.Published{Shipped: os.DirFS("../..")}.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	cells, err := verdict.ReadCells(s)
	if err != nil {
		t.Fatal(err)
	}
	return cells
}

// reference loads a table of the reference run.
func reference(t *testing.T, name string) *tables.Table {
	t.Helper()
	table := &tables.Table{}
	for _, c := range readCells(t, "results/reference/tables/"+name+".csv") {
		if len(table.Rows) == 0 || table.Rows[len(table.Rows)-1].Name != c.Row {
			table.Rows = append(table.Rows, tables.Row{Heading: tables.Heading{Name: c.Row}})
		}
		if len(table.Rows) == 1 {
			table.Columns = append(table.Columns, tables.Heading{Name: c.Column})
		}
		row := &table.Rows[len(table.Rows)-1]
		row.Cells = append(row.Cells, c.Cell)
	}
	return table
}

// different names the cells, or the whole rows, that would not agree if the paper had printed these cells.
func different(t *testing.T, name string, ours *tables.Table, printed []verdict.Listed, rows bool) (names []string) {
	t.Helper()
	text := []byte("table,row,column,value,std\n")
	for _, c := range printed {
		text = fmt.Appendf(text, "%s,%s,%s,%s,%s\n", c.Table, c.Row, c.Column, c.Value, c.Std)
	}
	s, err := sheet.Parse("printed.csv", text)
	if err != nil {
		t.Fatal(err)
	}
	checks, err := printedChecks(s, name, experiment.Result{Table: ours})
	if err != nil || len(checks) == 0 {
		t.Fatalf("%d checks, %v", len(checks), err)
	}
	for _, f := range verdict.Judge(name, checks, verdict.FalseAlarms) {
		if f.Verdict == verdict.Different && (f.Column == "") == rows {
			names = append(names, f.Name())
		}
	}
	return names
}

func TestEveryMovedNumberIsCaught(t *testing.T) {
	printed := readCells(t, publishedTables)
	if len(printed) != 72 {
		t.Fatalf("%d numbers", len(printed))
	}
	for i, original := range printed {
		ours := reference(t, original.Table)
		if names := different(t, original.Table, ours, printed, false); names != nil {
			t.Fatalf("untouched: %v", names)
		}
		row, _ := printedRowOf(original)
		move := 2 * tables.Number(math.Pow10(-row.rule.decimals))
		if row.name[len(row.name)-1] == 'S' {
			move = original.Value / 10
		}
		want := []string{fmt.Sprintf("%s, row %s, column %s", original.Table, original.Row, original.Column)}
		for _, printed[i].Value = range []tables.Number{original.Value - move, original.Value + move} {
			if names := different(t, original.Table, ours, printed, false); !slices.Equal(names, want) {
				t.Errorf("%s moved to %v: different are %v", want[0], printed[i].Value, names)
			}
		}
		printed[i] = original
	}
}

func TestASharedShiftIsCaughtWhereNoCellIs(t *testing.T) {
	ours, printed := reference(t, "table2"), readCells(t, publishedTables)
	if names := different(t, "table2", ours, printed, true); names != nil {
		t.Fatalf("untouched: %v", names)
	}
	for i, c := range printed {
		if cell, ok := ours.Find(c.Row, c.Column); ok && c.Row == "case2-gauss-S" {
			printed[i].Value, printed[i].Std = 1.045*cell.Value, 2*cell.Std
		}
	}
	if cells, rows := different(t, "table2", ours, printed, false), different(t, "table2", ours, printed, true); cells != nil || len(rows) != 1 {
		t.Errorf("different are the cells %v and the rows %v", cells, rows)
	}
}
