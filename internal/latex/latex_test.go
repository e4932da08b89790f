package latex

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"phaselab/internal/grid"
)

func read(text string, files map[string]string) (Manuscript, error) {
	return Read("main.tex", text, func(path string) (string, error) {
		if text, ok := files[filepath.ToSlash(path)]; ok {
			return text, nil
		}
		return "", fs.ErrNotExist
	})
}

// describe gives a line for each table.
func describe(tables []grid.Grid) string {
	var all []string
	for _, table := range tables {
		text := table.String()
		if table.Caption != "" || table.Labels != nil {
			text = fmt.Sprint(table.Caption, table.Labels, " ", text)
		}
		if table.Err != nil {
			text = table.Err.Error()
		}
		all = append(all, text)
	}
	return strings.Join(all, "\n")
}

func tabular(rows string) string { return `\begin{tabular}{ll}` + rows + `\end{tabular}` }

func TestCells(t *testing.T) {
	for source, want := range map[string]string{
		`\textbf{1.2}`: "1.2", `{\bf 1.2}`: "1.2", `$\mathbf{1.2} \pm 0.3$`: "1.2 ± 0.3", `\cellcolor[HTML]{FF0000}\textcolor{red!50}{1.2}`: "1.2",
		`$1.2_{\pm 0.3}$`: "1.2 ± 0.3", `$1.2_{0.3}$`: "1.2 ± 0.3", `1.2{\scriptsize (0.3)}`: "1.2(0.3)", `$3\times10^{-4}$`: "3×10^-4", `1{,}234`: "1,234",
		`$-$1.2$^{***}$`: "-1.2***", `1.2\tnote{a}\footnote{see 3.4}`: "1.2", `1.2\textsuperscript{b}`: "1.2^b", `\phantom{0}5\%`: "5%", `\sout{0.5} 0.6`: "0.6",
		`\num[mode=text]{1.23(4)}`: "1.23(4)", `\num{1.2+-0.3e-4}`: "(1.2+-0.3)e-4", `\SI{53}{\percent}`: "53 %", `\qty{3}{\milli\second}`: "3 ms",
		`BERT~\citep[p.~3]{devlin}`: "BERT", `$\tau_h$`: "τ_h", `\makecell[l]{a \\ b}`: "a b", `\begin{tabular}[c]{@{}c@{}}a\\ b\end{tabular}`: "a b",
		`\rowcolor{gray}\cmidrule(lr){2-3} a\&b`: "a&b", `\unknown{0.5}`: `\unknown 0.5`, "1%\n  2": "12", `\kern-1.5pt 7`: "7", `\href{a%20b}{c}`: "c",
	} {
		if m, err := read(tabular("x & "+source+`\\`), nil); err != nil || describe(m.Tables) != "x|"+want {
			t.Errorf("%s: %q, %v; want %q", source, describe(m.Tables), err, want)
		}
	}
}

func TestManuscripts(t *testing.T) {
	files := map[string]string{"t/rows.tex": `a & \x \\`, "t/one.tex": tabular(`\input{t/rows} \input t/rows.tex`), "mine.sty": `\newcommand\x{7}`}
	for _, c := range [][2]string{
		{`a & 1 \\ b & 2`, "a|1;b|2"},
		{"a & 1\nb & 2\n", "a|1;b|2"},
		{"% x & 0 \\\\\na & 1 \\\\[2pt] \\midrule\n[b] & 2 \\\\\n[c] & 3 % old: & 4", "a|1;[b]|2;[c]|3"},
		{`\begin{tabular*}{\textwidth}[t]{@{\extracolsep{\fill}}lp{2cm}} a & 1\end{tabular*} \begin{tabularx}{5cm}{lX} b & 2 \end{tabularx}`, "a|1\nb|2"},
		{tabular(`& \multicolumn{2}{c|}{A} \\ \multirow{2}{*}{r} & 1 & 2 \\ & 3 & 4 \\ & 5 & 6 \\ \multirow{-2}*{s} & 7 & 8`), "|A|A;r|1|2;r|3|4;s|5|6;s|7|8"},
		{`\begin{tabular}{l*{2}{r@{.}l} r@{${}\pm{}$}l} & \multicolumn{2}{c}{A} \\ a & 1&5 & 2&25 & 3&1 \end{tabular}`, "|A;a|1.5|2.25|3 ± 1"},
		{`\begin{longtable}{ll}\caption{C}\label{l}\\ h & k \\ \endfirsthead \caption[]{again}\\ h & k \\ \endhead more & 0 \\ \endfoot z & 9 \\ \endlastfoot a & 1 \\ \end{longtable}`, "C[l] h|k;a|1;z|9"},
		{`\newcommand{\pair}[2][0.1]{$#2\pm#1$}\def\best#1{\textbf{#1}}\let\b\best` + tabular(`\b{\pair{1}} & \pair[0.2]{3}`), "1 ± 0.1|3 ± 0.2"},
		{`\newcommand\x{1}\begin{table}\renewcommand\x{2}` + tabular(`a & \x`) + `\end{table}\providecommand\x{3}` + tabular(`a & \x`), "a|2\na|1"},
		{`\let\oldpm\pm \renewcommand\pm{\,\oldpm\,}\renewcommand\small{\@setfontsize\small}` + tabular(`a & \small 1\pm2`), "a|1 ± 2"},
		{`\def\x(#1){#1}` + tabular(`a & \x(1)`), `a|\x (1)`},
		{`\newenvironment{mine}{\begin{tabular}{ll}}{\end{tabular}}\newcommand\both{` + tabular(`b & 2`) + `}\begin{mine} a & 1 \end{mine}\both`, "a|1\nb|2"},
		{`\newif\iflong\longtrue\iflong` + tabular(`a & 1`) + `\else` + tabular(`b & 2`) + `\fi\iffalse\ifx ab\fi` + tabular(`c & 3`) + `\fi`, "a|1"},
		{`\newcommand\cut[1]{}\begin{document}\cut{` + tabular(`a & 1`) + `}\begin{comment}` + tabular(`b & 2`) + `\end{comment}\verb|\begin{tabular}|\end{document}` + tabular(`c & 3`), ""},
		{`\def\loop{\loop} \loop` + tabular(`a & 1`), "a|1"},
		{`\usepackage{booktabs,mine}\input{t/one}`, "a|7;a|7"},
		{`\begin{table}` + tabular(`a & 1`) + `\caption{A\label{a}}` + tabular(`b & 2`) + `\caption{B}\label{b}\end{table}`, "A[a] a|1\nB[b] b|2"},
		{`\begin{table}\caption{All}\label{all}\begin{subtable}{1cm}\caption{A}\label{a}` + tabular(`a & 1`) + `\end{subtable}\end{table}`, "A[a all] a|1"},
		{tabular("a & 53% & 2 \\\\\n") + tabular(`b & 2`), "main.tex:1: a % after a number starts a comment, and hides the rest of the row: write \\%\nb|2"},
		{tabular(`\input{gone}`), `main.tex:1: the table reads the file "gone", which is not there`},
		{tabular(`a & {1 \\ b & 2`), `main.tex:1: a brace in the table is not closed`},
	} {
		if m, err := read(c[0], files); err != nil || describe(m.Tables) != c[1] {
			t.Errorf("%s:\n%q, %v\n%q is wanted", c[0], describe(m.Tables), err, c[1])
		}
	}
}

func TestACellKnowsItsFileAndLine(t *testing.T) {
	m, err := read("\\newcommand\\x{3}\n\\begin{tabular}{ll}\n% note\na &\n 1 \\\\ \\midrule\n\\input{rows}\n\\end{tabular}", map[string]string{"rows.tex": "\r\nb & \\x \\\\"})
	if err != nil {
		t.Fatal(err)
	}
	if rows := m.Tables[0].Rows; fmt.Sprint(rows[0].Cells[0].Place, rows[0].Cells[1].Place, rows[1].Cells[1].Place, rows[1].Ruled) != "main.tex:4 main.tex:5 rows.tex:2 true" {
		t.Errorf("%+v", rows)
	}
}

func TestRefusals(t *testing.T) {
	files := map[string]string{"a.tex": `\input{b}`, "b.tex": "\n\\input{./a}", "wide.tex": strings.Repeat(`\input{empty}`, 100), "empty.tex": "", "big.tex": strings.Repeat("%", MaxBytes)}
	for i := range 2 * maxDepth {
		files[fmt.Sprint(i, ".tex")] = fmt.Sprintf(`\input{%d}`, i+1)
	}
	bomb := `\def\a{1111111111}`
	for _, name := range "bcdefghijk" {
		bomb += fmt.Sprintf(`\def\%c{%s}`, name, strings.Repeat(`\`+string(name-1), 10))
	}
	for source, want := range map[string]string{
		`\input{a}`:                         `b.tex:2: a.tex is already being read`,
		`\input{0}`:                         "files are nested more than 100 deep",
		`\input{big}`:                       "the limits are 16 MB and 5000 files",
		strings.Repeat(`\input{wide}`, 100): "the limits are 16 MB and 5000 files",
		`\def\a{\b}\def\b{\a}` + tabular(`x & \a`):                  "never ends",
		`\def\a#1{#1#1}` + tabular(`x & \a\a`):                      "never ends",
		bomb + tabular(`x & \k`):                                    "expand to more than",
		tabular(strings.Repeat("{", 2*maxDepth)):                    "braces are nested",
		tabular(strings.Repeat("^{", 20) + strings.Repeat("}", 20)): "commands are nested",
		strings.Repeat(`\begin{tabular}{l}`, 2*maxDepth):            "tables are nested",
		tabular(`\multicolumn{999999999}{c}{x}`):                    "more than 200000 cells",
		`\begin{tabular}{l} a`:                                      `has no \end`,
	} {
		if _, err := read(source, files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: %v; want %q", source, err, want)
		}
	}
}
