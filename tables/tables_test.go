package tables

import (
	"encoding/json"
	"math"
	"testing"
)

func TestCellText(t *testing.T) {
	none, inf := Absent(), Number(math.Inf(1))
	for _, c := range []struct {
		cell     Cell
		decimals int
		want     string
	}{
		{Cell{2.5291, 0.0794, 0.01, ""}, 3, "2.529 ± 0.079"},
		{Cell{0.28163, none, 0.00123, ""}, 0, "0.2816 ± 0.0012"},
		{Cell{123.456, none, 12.3, ""}, 0, "123 ± 12"},
		{Cell{0.00123456, none, none, ""}, 3, "0.001235"},
		{Cell{3.21e14, none, 5.4e13, ""}, 3, "3.21×10¹⁴ ± 5×10¹³"},
		{Cell{20000, none, none, ""}, 0, "20000"},
		{Cell{inf, none, none, "ties"}, 3, "∞"},
		{Cell{none, none, none, "fails at h = 0"}, 3, "none"},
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
		Cells: []Cell{{1.23456789, 0.1, 0.01, ""}, {Number(math.Inf(1)), none, none, "ties"}, {3, none, none, ""}},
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
