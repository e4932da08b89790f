package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"phaselab/internal/sheet"
)

func read(text string) (*Table, error) {
	s, err := sheet.Parse("f.csv", []byte(text))
	if err != nil {
		return nil, err
	}
	return New(s, FindHeader)
}

func lines(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

const rows = 12

func a(i int) float64 { return float64(i*i%7) + 0.25 }
func b(i int) float64 { return float64(i*5%11) - 3.5 }

// body fills a pattern in which A and B are measurements and N numbers the rows from 0.
func body(pattern string) string {
	return lines(rows, func(i int) string {
		return strings.NewReplacer("A", fmt.Sprint(a(i)), "B", fmt.Sprint(b(i)), "N", fmt.Sprint(i)).Replace(pattern)
	})
}

func TestLayoutsGiveTheCleanTable(t *testing.T) {
	commas := strings.NewReplacer(".", ",").Replace
	for name, c := range map[string]struct{ text, used string }{
		"clean":                    {"a,b\n" + body("A,B"), "a b"},
		"no header":                {body("A,B"), "column1 column2"},
		"title and no header":      {"My results\n" + body("A,B"), "column1 column2"},
		"padded title":             {"My results,,\n,,\nname,a,b\n" + body("sN,A,B"), "a b"},
		"title with a comma":       {"Results, 2024\nname,a,b\n" + body("sN,A,B"), "a b"},
		"title with a year":        {"Results, 2024\na,b\n" + body("A,B"), "a b"},
		"settings above":           {"Operator,Ann\nGain,4\n\nid,a,b\n" + body("N,A,B"), "a b"},
		"group header":             {",Inputs,\nid,a,b\n" + body("N,A,B"), "a b"},
		"units":                    {"a,b\nkg,m/s\n" + body("A,B"), "a b"},
		"dashes for units":         {"name,a,b\n,-,-\n" + body("sN,A,B"), "a b"},
		"pandas":                   {",0,1\n" + body("N,A,B"), "0 1"},
		"pandas without its index": {"0,1\n" + body("A,B"), "0 1"},
		"pandas series":            {"0\n" + body("A"), "0"},
		"pandas series and index":  {",0\n" + body("N,A"), "0"},
		"years":                    {"id,2019,2020\n" + body("N,A,B"), "2019 2020"},
		"years beside text":        {"name,2019,2020\n" + body("sN,A,B"), "2019 2020"},
		"R":                        {"\"a\",\"b\"\n" + body(`"N",A,B`), "a b"},
		"R, one column":            {"\"a\"\n" + body(`"N",A`), "column2"},
		"R with spaces":            {"\"a\" \"b\"\n" + body(`"N" A B`), "a b"},
		"NumPy":                    {"# a,b\n" + body("A,B"), "a b"},
		"NumPy with spaces":        {body("A  B"), "column1 column2"},
		"trailing commas":          {"a,b\n" + body("A,B,"), "a b"},
		"semicolons":               {"a;b\n" + commas(body("A;B")), "a b"},
		"one column with commas":   {"a\n" + commas(body("A")), "a"},
		"one column, title, unit":  {"My results\nmass\n(kg)\n" + body("A"), "mass"},
		"money":                    {"a,b\n" + body("$A,B €"), "a b"},
		"totals and a note":        {"name,a,b\n" + body("sN,A,B") + "Total,1,2\nMean,3,4\n\nSource: our survey\n", "a b"},
		"total without a label":    {"a,b\n" + body("A,B") + "26,13\n", "a b"},
		"comment and header again": {"a,b\n" + strings.Replace(body("A,B"), "\n", "\n# recalibrated\na,b\n", 1), "a b"},
	} {
		table, err := read(c.text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		var used []string
		for _, column := range table.Columns {
			if column.Role != Used {
				continue
			}
			want := make([]float64, rows)
			for i := range want {
				want[i] = []func(int) float64{a, b}[min(1, len(used))](i)
			}
			if used = append(used, column.Name()); !slices.Equal(column.Values, want) {
				t.Errorf("%s: %s is %v", name, column.Name(), column.Values)
			}
		}
		if got := strings.Join(used, " "); got != c.used {
			t.Errorf("%s: used %q, want %q", name, got, c.used)
		}
	}
}

func TestRowsWithGapsAreStillRows(t *testing.T) {
	for _, text := range []string{
		"name,a,b\nfirst,,\n" + body("sN,A,B") + "last,,\n",
		",1.5\n" + body("A,B") + "NA,NA\n",
		"a,b\noops,1.5\n" + body("A,B") + "2.5,oops\n",
		"a\nNA\n" + body("A") + "oops\n",
		"grade,a\naverage,1.5\n" + body("good,A") + "average,2.5\n",
	} {
		if table, err := read(text); err != nil || len(table.Rows) != rows+2 {
			t.Errorf("%q: %+v, %v", text, table, err)
		}
	}
}

func TestRoles(t *testing.T) {
	const n = 300
	r := rand.New(rand.NewPCG(1, 2))
	shuffled := r.Perm(n)
	between := func(low, high int) func(int) string {
		return func(int) string { return strconv.Itoa(low + r.IntN(high-low+1)) }
	}
	for _, c := range []struct {
		header string
		cell   func(i int) string
		want   Role
	}{
		{"v", func(i int) string { return strconv.Itoa(i + 1) }, RowNumber},
		{"v", func(i int) string { return strconv.Itoa(shuffled[i]) }, RowNumber},
		{"v", func(i int) string { return strconv.Itoa(1000 + 3*shuffled[i]) }, ID},
		{"v", func(int) string { return fmt.Sprintf("%05d", r.IntN(20000)) }, ID},
		{"v", between(4e12, 5e12), ID},
		{"patientID", between(1, 40), ID},
		{"Invoice no.", between(1e5, 1e6), ID},
		{"v", between(20240101, 20240131), Date},
		{"v", between(202401, 202412), Date},
		{"v", between(45300, 45600), Date},
		{"v", func(i int) string { return fmt.Sprintf("%d.01.2024", 1+i%28) }, Date},
		{"event_time", between(1.7e9, 1.8e9), Date},
		{"v", func(int) string { return "7" }, Constant},
		{"v", func(i int) string { return "s" + strconv.Itoa(i) }, Text},
		{"v", func(i int) string { return []string{"", "", "1.5", "", "2"}[i%5] }, Sparse},
		{"age", between(18, 90), Used},
		{"price", between(1e5, 1e6), Used},
		{"salary", between(37000, 51000), Used},
		{"number of rooms", between(1, 8), Used},
		{"air quality index", between(0, 150), Used},
		{"lipid", between(100, 250), Used},
		{"reaction time", between(200, 900), Used},
		{"dose", func(i int) string { return strconv.Itoa(i / 50) }, Used},
		{"v", func(i int) string { return []string{"1.5", "2.5", "lost"}[i%2+2*count(i == 8)] }, Used},
	} {
		table, err := read("a," + c.header + "\n" + lines(n, func(i int) string { return fmt.Sprint(a(i), ",", c.cell(i)) }))
		if err != nil {
			t.Fatal(err)
		}
		if got := table.Columns[1].Role; got != c.want {
			t.Errorf("%s with %q: %s, want %s", c.header, table.Rows[0].Cell(1), got, c.want)
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n" + body("A,B") + "1,5,2.5\n" + body("A,B"):          "f.csv:14: 3 cells where other rows have 2",
		"a,b\n" + body("A,B") + "1,<5\n2,<5\n3,<5\n" + body("A,B"): `f.csv:14: b: "<5" is not a number, nor are 2 more`,
		"a;b\n1,234;2,345\n1,334;2,445\n":                          `f.csv:2: a: "1,234" could have a decimal comma`,
		"s,a,b\n" + body("s,A,B") + "\"s,1,2\n" + body("s,A,B"):    "f.csv:14: the quote that opens cell 1 is not closed",
		"a,b\n": "f.csv: no row holds a number",
	} {
		table, err := read(text)
		for j := 0; err == nil && j < len(table.Columns); j++ {
			err = table.Check(table.Columns[j])
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestChoose(t *testing.T) {
	table, err := read("id,a-b,\"c, d\",E,f,f\n" + body("N,A,B,A,B,A"))
	if err != nil {
		t.Fatal(err)
	}
	for list, want := range map[string][]int{
		"a-b": {1}, "c, d": {2}, "e, 1": {0, 3}, "2-4": {1, 2, 3}, "a-b:E": {1, 2, 3}, "5-": {4, 5}, "id..2,2": {0, 1},
		"f": nil, "0": nil, "2-7": nil, "g": nil,
	} {
		if got, err := table.Choose(list); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: %v, %v; want %v", list, got, err, want)
		}
	}
}

func TestEveryLineIsAccountedFor(t *testing.T) {
	cell := rapid.SampledFrom([]string{"", "1", "0", "2.5", "-3", "a", "Total", "# x", "NA", "kg", "inf", "5%", "20240131"})
	rapid.Check(t, func(t *rapid.T) {
		grid := rapid.SliceOfN(rapid.SliceOfN(cell, 1, 4), 0, 12).Draw(t, "grid")
		table, err := read(lines(len(grid), func(i int) string { return strings.Join(grid[i], ";") }))
		if err != nil {
			return
		}
		if got := len(table.Rows) + len(table.Skipped) + count(table.HeaderLine > 0); got != len(table.source.Rows) {
			t.Fatalf("%d of %d lines", got, len(table.source.Rows))
		}
		for _, c := range table.Columns {
			if slices.ContainsFunc(c.Values, func(v float64) bool { return math.IsInf(v, 0) }) {
				t.Fatalf("%s holds %v", c.Name(), c.Values)
			}
		}
	})
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
