package tables

import (
	"encoding/json"
	"math"
	"testing"
)

func cell(value, std, se Number, note string) Cell {
	return Cell{Value: value, Std: std, SE: se, Note: note}
}

func TestTextFitsInEvenBands(t *testing.T) {
	table := &Table{Corner: "x", Rows: []Row{{Heading: Heading{Label: "y"}}}}
	for i := range 7 {
		table.Columns = append(table.Columns, Heading{Label: "τ"})
		table.Rows[0].Cells = append(table.Rows[0].Cells, Derived(float64(i), 0))
	}
	for width, want := range map[int]string{
		24: "  x  τ  τ  τ  τ  τ  τ  τ\n  y  0  1  2  3  4  5  6\n",
		23: "  x  τ  τ  τ  τ\n  y  0  1  2  3\n\n  x  τ  τ  τ\n  y  4  5  6\n",
	} {
		if got := table.Text(width); got != want {
			t.Errorf("at width %d:\n%s", width, got)
		}
	}
}

func TestCellText(t *testing.T) {
	none, inf := Absent(), Number(math.Inf(1))
	for _, c := range []struct {
		cell     Cell
		decimals int
		want     string
	}{
		{cell(2.5291, 0.0794, 0.01, ""), 3, "2.529 ± 0.079"},
		{cell(0.28163, none, 0.00123, ""), 0, "0.2816 ± 0.0012"},
		{cell(123.456, none, 12.3, ""), 0, "123 ± 12"},
		{cell(0.00123456, none, none, ""), 3, "0.001235"},
		{cell(3.21e14, none, 5.4e13, ""), 3, "3.21×10¹⁴ ± 5×10¹³"},
		{cell(20000, none, none, ""), 0, "20000"},
		{cell(inf, none, none, "ties"), 3, "∞"},
		{cell(none, none, none, "fails at h = 0"), 3, "none"},
		{cell(0.945, 0, 0.0013, ""), 3, "0.945 ± 0.001"},
		{cell(0.945, 0.0004, none, ""), 3, "0.9450 ± 0.0004"},
		{cell(1.23456, none, 0.00002, ""), 0, "1.23456 ± 0.00002"},
		{cell(1, none, 2e-16, ""), 0, "1.000 ± 2×10⁻¹⁶"},
		{cell(0.5, 0, 0, ""), 2, "0.50"},
		{Bare(297, 2.2, 0), 0, "297"},
		{Derived(-1.889, 1), 4, "-1.9"},
		{Derived(-0.04, 1), 0, "0.0"},
	} {
		if got := c.cell.Text(c.decimals); got != c.want {
			t.Errorf("%v prints as %q, want %q", c.cell, got, c.want)
		}
	}
}

func TestEscapeLaTeX(t *testing.T) {
	for text, want := range map[string]string{
		`5% a_b & <c> $x^2$ \input{y} #~`: `5\% a\_b \& \textless{}c\textgreater{} \$x\textasciicircum{}2\$ \textbackslash{}input\{y\} \#\textasciitilde{}`,
		"τₕ at λ/2, 10⁻⁴":                 `$\tau_{h}$ at $\lambda$/2, 10${}^{- 4}$`,
		"one\n\ntwo --seed":               "one  two -{}-seed",
	} {
		if got := EscapeLaTeX(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func sample() *Table {
	none := Absent()
	return &Table{Corner: "m", Fold: 2, Columns: []Heading{{"1", "1"}, {"2", "2"}, {"-3", "3"}}, Rows: []Row{{
		Heading: Heading{"=1+1", "[S]"}, Decimals: 2,
		Cells: []Cell{cell(1.23456789, 0.1, 0.01, ""), cell(Number(math.Inf(1)), none, none, "ties"), cell(3, none, none, "")},
	}}}
}

func TestLayouts(t *testing.T) {
	const wantCSV = "row,column,value,std,se\n'=1+1,1,1.23457,0.1,0.01\n'=1+1,2,inf,,\n'=1+1,-3,3,,\n"
	if got := string(sample().CSV()); got != wantCSV {
		t.Errorf("CSV:\n%s", got)
	}
	const wantLaTeX = `\begin{tabular}{@{}l*{2}{c}@{}}
\toprule
$m$ & 1 & 2 \\
\midrule
{}[S] & \ensuremath{1.23{\,\pm\,}0.10} & \ensuremath{\infty} \\
\midrule
$m$ & 3 \\
\midrule
{}[S] & \ensuremath{3.00} \\
\bottomrule
\end{tabular}
`
	if got := string(sample().LaTeX()); got != wantLaTeX {
		t.Errorf("LaTeX:\n%s", got)
	}
}

func TestTablesSurviveJSON(t *testing.T) {
	text, err := json.Marshal(sample())
	var back Table
	if err != nil || json.Unmarshal(text, &back) != nil || string(back.CSV()) != string(sample().CSV()) {
		t.Errorf("%s, %v", text, err)
	}
}

func TestAlignCountsColumns(t *testing.T) {
	got := Align([][]string{{"閾値", "1"}, {"e\u0301", "2"}, {"abc", "3"}})
	if want := "  閾値  1\n  e\u0301     2\n  abc   3\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}
