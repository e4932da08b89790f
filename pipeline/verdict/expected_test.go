package verdict

import (
	"math"
	"testing"

	"phaselab/internal/numeral"
	"phaselab/internal/sheet"
	"phaselab/tables"
)

func TestRoundingIsHalfTheLastDigit(t *testing.T) {
	for _, c := range []struct {
		text        string
		value, want float64
	}{{"3.28", 3.28, 0.005}, {"-0,050", -0.05, 0.0005}, {"1,234.5", 1234.5, 0.05}, {"1.5E+03", 1500, 50}, {"0.00", 0, 0.005}, {"1.0", 1, 0.05}, {"1", 1, 0}, {"0", 0, 0}, {"1,000", 1000, 0}, {"inf", math.Inf(1), 0}} {
		if got := Rounding(numeral.Digits(c.text, c.value)); !(math.Abs(got-c.want) <= 1e-9*c.want) {
			t.Errorf("%s: %v, want %v", c.text, got, c.want)
		}
	}
}

func TestExpectedAllowsForBothErrorsAndTheDigits(t *testing.T) {
	none := tables.Absent()
	table := &tables.Table{
		Columns: []tables.Heading{{Name: "exact"}, {Name: "simulated"}, {Name: "inf"}, {Name: "none"}},
		Rows: []tables.Row{{Heading: tables.Heading{Name: "r"}, Cells: []tables.Cell{
			{Value: 3.2834, Std: none, SE: none}, {Value: 2, Std: none, SE: 0.01},
			{Value: tables.Number(math.Inf(1)), Std: none, SE: none}, {Value: none, Std: none, SE: none, Note: "why"},
		}}},
	}
	for line, want := range map[string]Verdict{
		"exact,3.28": Reproduced, "exact,3.3": Reproduced, "exact,3.284": Different, "exact,3": Different, "exact,3.300,,0.01": Reproduced,
		"simulated,2.020": Reproduced, "simulated,2.100": Different, "simulated,2.100,,0.05": Reproduced, "simulated,2.100,0.05": Reproduced,
		"simulated,2.100,0.05,0.005": Different, "simulated,inf": Different, "simulated,": Different,
		"inf,inf": Reproduced, "inf,5.0,,1": Different, "none,": Reproduced, "none,0.5": Different,
	} {
		s, err := sheet.Parse("expected.csv", []byte("row,column,value,std,se\nr,"+line+"\n"))
		if err != nil {
			t.Fatal(err)
		}
		listed, err := ReadCells(s)
		if err != nil {
			t.Fatal(err)
		}
		checks, err := ExpectedChecks(Expected, listed, table, false)
		if found := Judge("t", checks, FalseAlarms); err != nil || len(found) != 1 || found[0].Verdict != want {
			t.Errorf("%s: %+v, %v; want %s", line, found, err, want)
		}
	}
}
