package tables

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// typeset runs pdflatex on a paper that can input values.tex. It returns the pages' text and the bookmarks, or else the log.
func typeset(t *testing.T, paper string) (text, bookmarks string, err error) {
	t.Helper()
	for _, program := range []string{"pdflatex", "pdftotext"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("needs " + program)
		}
	}
	row := func(name string, c Cell) Row { return Row{Heading: Heading{Name: name}, Cells: []Cell{c}, Decimals: 2} }
	table := Table{Columns: []Heading{{Name: "20"}}, Rows: []Row{
		row("a_b", cell(1.25, 0.5, 0.1, "")), row("n", Bare(7.75, 0, 2)), row("N", Bare(8.75, 0, 2)),
		{Heading: Heading{Name: "big"}, Cells: []Cell{cell(3.5e9, Absent(), Absent(), "")}},
	}}
	dir := t.TempDir()
	for name, data := range map[string][]byte{"values.tex": Lookup([][]byte{table.Values("table1")}), "paper.tex": []byte(paper)} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	run := exec.CommandContext(t.Context(), "sh", "-c", "pdflatex -interaction=nonstopmode -halt-on-error paper >log && pdftotext paper.pdf - || { cat log; false; }")
	run.Dir = dir
	output, err := run.CombinedOutput()
	outline, _ := os.ReadFile(filepath.Join(dir, "paper.out")) // Without hyperref there is none.
	return strings.Join(strings.Fields(string(output)), " "), strings.ReplaceAll(string(outline), `\000`, ""), err
}

func TestResultInTitlesHeadsBookmarksAndTheorems(t *testing.T) {
	t.Parallel()
	text, bookmarks, err := typeset(t, `\documentclass{amsart}\usepackage{hyperref}
\newtheorem{result}{Result}
\input{values}\input{values}
\title{Title \result{table1}{a_b}{20} and \result[std]{table1}{a_b}{20}}\author{Author \result{table1}{a_b}{20}}
\begin{document}\maketitle
\section{Heading \result{table1}{n}{20} and \result[pm]{table1}{a_b}{20} and \result{table1}{big}{20}}
\begin{result}[named]{\bfseries It} is \result{table1}{N}{20}.\end{result}
\MakeUppercase{Upper \result{table1}{n}{20}}
\newpage x\newpage y
\end{document}`)
	if err != nil {
		t.Fatal(text)
	}
	for _, want := range []string{"Heading 7.75 and 1.25 ± 0.50", "Result 1 (named). It is 8.75.", "UPPER 7.75"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %s", want, text)
		}
	}
	if counts := []int{strings.Count(text, "TITLE 1.25 AND 0.50"), strings.Count(text, "AUTHOR 1.25")}; !slices.Equal(counts, []int{2, 2}) {
		t.Errorf("the title and the author are not both on page 1 and in the running heads: %s", text)
	}
	if want := `7.75\040and\0401.25\040\261\0400.50\040and\0403.50e9`; !strings.Contains(bookmarks, want) {
		t.Errorf("no %s in the bookmarks %s", want, bookmarks)
	}
}

func TestResultNeverPrintsTheWrongThing(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		`\input{values}\result{table1}{x}{20}`:               "No value for table1, row x",
		`\input{values}\uppercase{\result{table1}{n}{20}}`:   "Two cells have these keys",
		`\def\result{}\input{values}\result{table1}{n}{20}.`: `\result is already defined`,
	} {
		if log, _, err := typeset(t, `\documentclass{article}\begin{document}`+body+`\end{document}`); err == nil || !strings.Contains(log, want) {
			t.Errorf("%s: want the error %q in %s", body, want, log)
		}
	}
}
