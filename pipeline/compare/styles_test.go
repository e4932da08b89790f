package compare

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"phaselab/internal/tablefile"
)

// A style writes lines of cells, header first.
type style struct {
	name    string
	write   func(lines [][]string) string
	numbers []string // formats of a value and its spread
}

func joined(before, between, after string) func([][]string) string {
	return func(lines [][]string) (text string) {
		for _, line := range lines {
			text += before + strings.Join(line, between) + after + "\n"
		}
		return text
	}
}

var laTeXRows = joined("", " & ", ` \\`)

func environment(begin, end string) func([][]string) string {
	return func(lines [][]string) string {
		return begin + "\n" + laTeXRows(lines[:1]) + "\\midrule % a & comment\n" + laTeXRows(lines[1:]) + end
	}
}

func styles() []style {
	plain := []string{"%s ± %s", "%s (%s)", "%s±%s", "%s* +/- %s"}
	tex := []string{`$%s \pm %s$`, `%s (%s)`, `$%s_{\pm %s}$`, `\textbf{%s}$^{**}$ {\tiny $\pm$%s}`, `\num{%s +- %s}`, `\both{%s}{%s}`, `\cellcolor{red!10}$%s^\dagger\,(%s)$`}
	const macro = `\newcommand{\both}[2]{\ensuremath{#1\pm#2}}`
	return []style{
		{"CSV", joined("", ",", ""), plain},
		{"semicolons", joined(`"`, `";"`, `"`), plain},
		{"TSV", joined("", "\t", ""), plain},
		{"spaces", joined("", " ", ""), plain},
		{"aligned", func(lines [][]string) (text string) {
			for _, line := range lines {
				text += fmt.Sprintf("%-14s"+strings.Repeat("%30s", len(line)-1)+"\n", anys(line)...)
			}
			return text
		}, plain},
		{"Markdown", func(lines [][]string) string {
			rows := joined("| ", " | ", " |")
			return "# Results\n\n" + rows(lines[:1]) + strings.Repeat("|:--", len(lines[0])) + "|\n" + rows(lines[1:])
		}, append(plain, `**%s** ± %s`, `$%s \pm %s$`, `<b>%s</b><sup>a</sup> &plusmn; %s`)},
		{"bare rows", func(lines [][]string) string { return macro + laTeXRows(lines) }, tex},
		{"booktabs", environment(macro+`\begin{table}\begin{tabular}{@{}l*{9}{r}}\toprule`, `\bottomrule\end{tabular}\end{table}`), tex},
		{"tabularx", environment(macro+`\begin{tabularx}{\linewidth}{lXXXX}`, `\end{tabularx}`), tex},
		{"longtable", func(lines [][]string) string {
			head := laTeXRows(lines[:1])
			return macro + `\begin{longtable}{lllll}` + head + `\endfirsthead ` + head + `\endhead ` + laTeXRows(lines[1:]) + `\end{longtable}`
		}, tex},
		{"bands", func(lines [][]string) (text string) {
			for j := 1; j < len(lines[0]); j += 2 {
				for _, line := range lines {
					text += laTeXRows([][]string{append(line[:1:1], line[j:min(j+2, len(line))]...)})
				}
			}
			return macro + `\begin{tabular*}{5cm}{lrr}` + text + `\end{tabular*}`
		}, tex},
	}
}

func anys(texts []string) (values []any) {
	for _, text := range texts {
		values = append(values, text)
	}
	return values
}

// A table written in any style, with its rows and columns in any order, is read back cell for cell, and a changed digit is found.
func TestEveryStyleReadsBack(t *testing.T) {
	for _, s := range styles() {
		t.Run(s.name, rapid.MakeCheck(func(t *rapid.T) {
			some := func(label string, names ...string) []string {
				return rapid.Permutation(names).Draw(t, label)[:rapid.IntRange(1, 4).Draw(t, "count")]
			}
			rows := some("rows", "ours", "Base", "ResNet-50", "two words", "GPT-3.5")
			columns := some("columns", "acc", "F1", "loss", "time")
			if rapid.Bool().Draw(t, "numbered") {
				columns = some("numbers", "20", "100", "0.5", "1", "2")
			}
			format := rapid.SampledFrom(append(s.numbers, "%s%.0s")).Draw(t, "format")
			lines, listing, want := [][]string{append([]string{"name"}, columns...)}, []string{}, map[[2]string]string{}
			wrongRow, wrongColumn := rapid.IntRange(0, len(rows)).Draw(t, "wrong row"), rapid.IntRange(0, len(columns)-1).Draw(t, "wrong column")
			for i, row := range rows {
				line := []string{row}
				for j, column := range columns {
					places := rapid.IntRange(0, 4).Draw(t, "places")
					value, spread := rapid.Float64Range(-5000, 5000).Draw(t, "value"), rapid.Float64Range(0, 9).Draw(t, "spread")
					text := strconv.FormatFloat(value, rapid.SampledFrom([]byte("fe")).Draw(t, "notation"), places, 64)
					if strings.Contains(format, `\num`) {
						text = strconv.FormatFloat(value, 'f', places, 64)
					}
					want[[2]string{row, column}] = string(Agrees)
					if i == wrongRow && j == wrongColumn {
						mantissa, _, _ := strings.Cut(text, "e")
						last := len(mantissa) - 1
						text, want[[2]string{row, column}] = text[:last]+string('0'+(text[last]-'0'+3)%10)+text[last+1:], string(Differs)
					}
					line = append(line, fmt.Sprintf(format, text, strconv.FormatFloat(spread, 'f', places+1, 64)))
					listing = append(listing, fmt.Sprintf("%s,%s,%v,%v,\n", row, column, value, spread))
				}
				lines = append(lines, line)
			}
			rerun := "row,column,value,std,se\n" + strings.Join(rapid.Permutation(listing).Draw(t, "order"), "")
			r, err := run(rerun, s.write(lines))
			if err != nil {
				t.Fatalf("%v\n%s", err, s.write(lines))
			}
			got := map[[2]string]string{}
			for _, o := range r.Cells {
				got[[2]string{o.Row, o.Column}] = string(o.Status)
			}
			if fmt.Sprint(got) != fmt.Sprint(want) || len(r.Cells) != len(want) || len(r.Notes) > 0 {
				t.Fatalf("%s\n%v\n%v\n%v", s.write(lines), got, r.Notes, r.Differences())
			}
		}))
	}
}

var (
	everyDigit  = flag.Bool("every-digit", false, "change each digit of our tables in turn")
	printedCell = regexp.MustCompile(`& \\ensuremath\{[^&\n]*`)
	digit       = regexp.MustCompile(`\d`)
)

const ourTables = "../../results/reference/tables"

// Each committed table agrees with its own LaTeX. Some digits are changed in turn, or all of them with -every-digit.
func TestOurTablesAgreeWithTheirLaTeX(t *testing.T) {
	lists, _ := filepath.Glob(ourTables + "/*.csv")
	if len(lists) == 0 {
		t.Fatal("no tables in", ourTables)
	}
	for _, list := range lists {
		ours, err := tablefile.Read(list)
		if err != nil {
			t.Fatal(err)
		}
		failing := func(text string) (failed []Outcome, count int) {
			theirs, err := tablefile.Parse("table.tex", []byte(text))
			var r *Result
			if err == nil {
				r, err = Files(ours, theirs, "", Rule{})
			}
			if err != nil {
				t.Fatal(list, err)
			}
			return slices.DeleteFunc(slices.Clone(r.Cells), func(o Outcome) bool { return o.Status == Agrees }), len(r.Cells)
		}
		for _, ending := range []string{".tex", "-float.tex"} {
			data, err := os.ReadFile(strings.TrimSuffix(list, ".csv") + ending)
			if err != nil {
				t.Fatal(err)
			}
			text := string(data)
			var digits []int
			cells := printedCell.FindAllStringIndex(text, -1)
			for _, cell := range cells {
				for _, at := range digit.FindAllStringIndex(text[cell[0]:cell[1]], -1) {
					digits = append(digits, cell[0]+at[0])
				}
			}
			if failed, count := failing(text); len(failed) > 0 || count != len(cells) {
				t.Fatalf("%s%s: %d of %d cells were judged, and these fail: %+v", list, ending, count, len(cells), failed)
			}
			for k := 0; k < len(digits); k += 1 + count(!*everyDigit)*len(digits)/5 {
				at := digits[k]
				changed := text[:at] + string('0'+(text[at]-'0'+2)%10) + text[at+1:] // A tie may round to either neighbour.
				if failed, _ := failing(changed); len(failed) != 1 || failed[0].Line != 1+strings.Count(text[:at], "\n") {
					t.Errorf("%s%s: a change to %q gives %+v", list, ending, text[at-5:at+1], failed)
				}
			}
		}
	}
}

// FuzzFiles reads any text as LaTeX, and as whatever it looks like. Nothing may crash or hang, and nothing agrees with no cells.
func FuzzFiles(f *testing.F) {
	for _, s := range styles() {
		f.Add(s.write([][]string{{"model", "acc", "loss"}, {"alpha", fmt.Sprintf(s.numbers[2], "0.53", "0.1"), "1.2e3"}, {"beta", "35", "--"}}))
	}
	f.Add(`\def\a#1{#1\b}\let\b\relax\newif\ifx\newenvironment{e}[1][x]{\begin{tabular}{l*{2}{r@{.}l}}}{\end{tabular}}\iffalse x\else\input{x}\fi` +
		`\begin{table}\caption{c\label{l}}\begin{e}&\multicolumn{2}{c}{acc}\\[1pt]\multirow{-2}{*}{alpha}&\a{0}&5^{a}_{1}\\&(0.1)&\SI{1(2)e3}{\percent}\end{e}\verb|x|\end{table}`)
	f.Add("table,row,column,value,std,se\nt,alpha,acc,0.5 [0.1, 0.9],1,2\n")
	f.Fuzz(func(t *testing.T, text string) {
		plain, _ := tablefile.Parse("rerun", []byte(wide))
		for _, name := range []string{filepath.Join("absent", "paper.tex"), filepath.Join("absent", "paper")} {
			if strings.Contains(text, "/") && (strings.Contains(text, "put") || strings.Contains(text, `\i`) || strings.Contains(text, `\sub`) || strings.Contains(text, `\use`)) {
				t.Skip("it could name a real file")
			}
			file, err := tablefile.Parse(name, []byte(text))
			for _, rerun := range []tablefile.File{plain, file} {
				if err != nil {
					break
				}
				if r, err := Files(rerun, file, "", Rule{Spread: Spread{Known: len(text)%2 == 0}}); err == nil && (len(r.Cells) == 0 || r.Markdown()+r.Table(80) == "") {
					t.Errorf("%+v", r)
				}
			}
		}
	})
}

// Small whole numbers look much like headings. Whatever is taken for one, a number that the rerun lacks is not passed over.
func TestAStrayNumberNeverAgrees(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := make([][]string, rapid.IntRange(2, 4).Draw(t, "rows"))
		width := rapid.IntRange(2, 4).Draw(t, "columns")
		for i := range lines {
			texts := []string{"1", "2", "3", "0.5", "1", "2", "", "--"}
			if rapid.Bool().Draw(t, "wordy row") {
				texts = []string{"a", "b", "c", "", "1"}
			}
			lines[i] = rapid.SliceOfN(rapid.SampledFrom(texts), width, width).Draw(t, "line")
			// A row with the corner's name would rightly be the header of a band.
			if rapid.Bool().Draw(t, "named") || i > 0 && lines[i][0] == lines[0][0] {
				lines[i][0] = "wxyz"[i : i+1]
			}
		}
		lines[0][width-1] = cmp.Or(lines[0][width-1], "d") // or the line might be a title
		rerun := joined("", ",", "")(lines)
		// The first row and column may rightly be the headings of no numbers.
		lines[rapid.IntRange(1, len(lines)-1).Draw(t, "row")][rapid.IntRange(1, width-1).Draw(t, "column")] = rapid.SampledFrom([]string{"77", "7.7", "7/7"}).Draw(t, "stray")
		// Between spaces, "a 77 b" may rightly be a name.
		published := rapid.SampledFrom(styles()).Filter(func(s style) bool { return !slices.Contains([]string{"bands", "spaces", "aligned"}, s.name) }).Draw(t, "style").write(lines)
		if r, err := run(rerun, published); err == nil && r.Agree {
			t.Fatalf("%s\n%s\n%v\n%s", rerun, published, r.Preamble(), r.Table(80))
		}
	})
}
