package artifact

import (
	"strings"
	"testing"
	"testing/fstest"

	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// twoCells is a table whose second cell has trials of its own.
var twoCells = experiment.Result{Table: &tables.Table{
	Columns: []tables.Heading{{Name: "1"}, {Name: "2"}},
	Rows:    []tables.Row{{Heading: tables.Heading{Name: "a"}, Cells: []tables.Cell{{Value: 1}, {Value: 2, OwnTrials: true}}}},
}}

func publishing(text string) verdict.Published {
	return verdict.Published{Shipped: fstest.MapFS{"published.csv": {Data: []byte(text)}}}
}

func TestPublishedNumbersThatReachNoCellAreRefused(t *testing.T) {
	o := Output{Name: "table1", Published: "published.csv"}
	if _, err := o.printedChecks(publishing("table,row,column,value\nTable 1,a,1,7\n"), twoCells); err == nil || !strings.Contains(err.Error(), "no line whose table is table1") {
		t.Errorf("a misspelt table: %v", err)
	}
	if _, err := o.printedChecks(publishing("row,column,value\na,1,7\n"), experiment.Result{}); err == nil || !strings.Contains(err.Error(), "no table") {
		t.Errorf("an output without a table: %v", err)
	}
}

func TestAPapersOwnTrialsAreNotRough(t *testing.T) {
	checks, err := Output{Published: "published.csv"}.printedChecks(publishing("row,column,value\na,1,1\na,2,2\n"), twoCells)
	if err != nil {
		t.Fatal(err)
	}
	checks = markRough(provenance.Record{Result: twoCells, Run: provenance.Run{Rough: true}}, checks)
	if !checks[0].Rough || checks[1].Rough {
		t.Errorf("rough: %v and %v, want only the first", checks[0].Rough, checks[1].Rough)
	}
}
