package compare

import (
	"fmt"
	"strings"
	"testing"

	"phaselab/internal/fault"
	"phaselab/internal/tablefile"
)

// run compares two texts, whose formats are found from their content.
func run(rerun, published string, flags ...string) (*Result, error) {
	var rule Rule
	var want string
	for i := 0; i < len(flags); i += 2 {
		set := map[string]func(string) error{"--spread": rule.Spread.Set, "--tolerance": rule.Tolerance.Set, "--table": func(s string) error { want = s; return nil }}
		if err := set[flags[i]](flags[i+1]); err != nil {
			return nil, err
		}
	}
	ours, err := tablefile.Parse("rerun", []byte(rerun))
	if err != nil {
		return nil, err
	}
	theirs, err := tablefile.Parse("paper", []byte(published))
	if err != nil {
		return nil, err
	}
	return Files(ours, theirs, want, rule)
}

// A scenario gives a letter for each published cell (agrees, differs, no counterpart, unreadable) or "refused", and what must be said.
type scenario struct{ name, rerun, published, flags, want, says string }

func check(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		got, said := "", ""
		if r, err := run(s.rerun, s.published, strings.Fields(s.flags)...); err != nil {
			got, said = map[bool]string{true: "refused"}[fault.IsInput(err)], err.Error()
		} else {
			for _, o := range r.Cells {
				got += string(o.Status[0])
			}
			said = fmt.Sprint(r.Preamble(), "\n", r.Differences(), "\n", r.Advice(), "\n", r.Table(200))
			if r.Agree != (strings.Trim(got, "a") == "") {
				t.Errorf("%s: %s, but Agree is %t", s.name, got, r.Agree)
			}
		}
		if absent, negated := strings.CutPrefix(s.says, "!"); got != s.want || negated == strings.Contains(said, absent) {
			t.Errorf("%s: %s, want %s and %q in:\n%s", s.name, got, s.want, s.says, said)
		}
	}
}

const wide = "model,acc,loss\nalpha,0.5312,1.204\nbeta,0.3468,2.561\n"

func TestPairing(t *testing.T) {
	const grouped = "data,n,cifar_acc,mnist_acc\nx,10,0.11,0.12\nx,20,0.21,0.22\ny,10,0.31,0.32\n"
	check(t, []scenario{
		{"order, case and markup", wide, `& \textbf{Loss} & ACC \\ Beta & 2.56 & .35 \\ $\alpha$ & 1.2 & 0.53`, "", "aaaa", "!paired"},
		{"transposed", wide, "| | beta | alpha |\n|-|-|-|\n| acc | 0.35 | 0.53 |\n", "", "aa", "rows where the published table has columns"},
		{"similar", wide, "Model  Loss ↓  Accuracy (top)\nbeta [3]  2.56  0.35\n", "", "aa", `"Accuracy (top)" with "acc"`},
		{"by position", wide, "| | x | y |\n|-|-|-|\n| p | 0.53 | 1.20 |\n| q | 0.35 | 2.56 |", "", "aaaa", "Rows paired by position"},
		{"no header", wide, `alpha & 0.53 & 1.20 \\ beta & 0.35 & 2.56`, "", "aaaa", "Columns paired by position"},
		{"no headings", "0.5312,1.204\n0.3468,2.561\n", `0.53 & 1.20 \\ 0.35 & 2.57`, "", "aaad", "by position"},
		{"other shape", wide, `& x \\ p & 0.53 \\ q & 0.35 \\ r & 0.1`, "", "refused", `2 rows ("alpha", "beta")`},
		{"no position once one has moved", wide, `& acc & loss \\ beta & 0.35 & 2.56 \\ gamma & 0.53 & 1.20`, "", "aann", `row "gamma" would match the rerun's "alpha"`},
		{"two header rows, two of names", grouped, `\multirow{2}{*}{Data} & & CIFAR & MNIST \\ & $n$ & Acc. & Acc. \\ y & 10 & 0.31 & 0.32 \\ x & 20 & 0.21 & 0.22 \\ & 10 & 0.11 & 0.12`, "", "aaaaaa", "!paired"},
		{"sections", grouped, `n & cifar acc \\ \multicolumn{2}{l}{y} \\ 10 & 0.31 \\ x \\ 10 & 0.11`, "", "aa", ""},
		{"bands", "row,column,value\nP,20,3.2\nP,30,1.4\nP,40,0.9\nS,20,2.5\nS,30,1.3\nS,40,0.8\n", "m 20 30\nP 3.2 1.4\nS 2.5 1.3\nm 40\nP 0.9\nS 0.8", "", "aaaaaa", "!paired"},
		{"bands with no corner", wide, `& acc \\ alpha & 0.53 \\ beta & 0.35 \\ & loss \\ alpha & 1.2 \\ beta & 2.6`, "", "aaaa", "!paired"},
		{"side by side", wide, `Model & acc & Model & acc \\ alpha & 0.53 & beta & 0.36`, "", "ad", "!paired"},
		{"units and citations", wide, `Model & Source & acc & loss \\ & & (1/s) & nats \\ alpha & Li (2020) & 0.53 & 1.2 \\ beta & [12] & 0.35 & --- \\ tuned & & yes & no`, "", "aaa", `the row "tuned"; the column "Source"`},
		{"citations of several", wide, `& acc & Ref. \\ alpha & 0.53 & [12, 13] \\ beta & 0.35 & [3-5]`, "", "aa", `the column "Ref."`},
		{"an interval beside", "m,a,a_low,a_high\nx,5,3,8\n", `& a & CI \\ x & 5 & [3, 7]`, "", "d", "the interval differs"},
		{"a difference under no heading", wide, `alpha & 0.99 & 1.20 \\ beta & 0.35 & 2.56`, "", "daaa", "rerun 0.5312]"},
		{"columns of spreads", "model,acc_mean,acc_std\na,0.531,0.012\n", `& acc \\ a & $0.53 \pm 0.01$`, "", "a", "!paired"},
		{"spreads below", "row,column,value,se\nx,(1),1.21,0.25\nN,(1),1356,\n", `& (1) \\ x & 1.2$^{***}$ \\ & (0.25) \\ N & 1,356 \\ Note: & $^*p<0.1$`, "", "aa", ""},
		{"spreads beside", "row,column,value,se\nx,A,1.21,0.25\n", `& \multicolumn{3}{c}{A} \\ x & 1.2 & $\pm$ & 0.26`, "", "d", "the spread differs"},
		{"title and decimal commas", "Results of 2024;;\n\nmodel;acc;loss\nalpha;0,5312;1,204\n", "model\tacc\tloss\nalpha\t0.53\t1.20", "", "aa", ""},
		{"a row named None", "m,a\nnone,1.5\nx,2.5\n", "Table 3\nm a\nx 2.5\nNone 1.5", "", "aa", "!paired"},
		{"a listing typed loosely", "row,column,value\nx,a,1\nX.,b,2\n", `& a & b \\ x & 1 & 2`, "", "aa", ""},
		{"names in another order", "m,n,err\n1,2,0.12\n2,1,0.21\n1,1,0.11\n", `n & m & Error \\ 1 & 2 & 0.21 \\ 2 & 1 & 0.12 \\ 1 & 1 & 0.11`, "", "aaa", ""},
		{"some of the rows", "method,n,err\nA,10,0.12\nA,100,0.05\nB,10,0.3\nB,100,0.2\n", `n & Method & err \\ 100 & B & 0.20 \\ 10 & A & 0.12`, "", "aa", "!paired"},
		{"repeated names", "k,v\na,1.1\na,2.2\n", `k & v \\ a & 1.1 \\ a & 2.2`, "", "aa", "by position"},
		{"a repeated name", "k,v\na,1.1\na,2.2\nb,3.3\n", `k & v \\ a & 1.10 \\ b & 3.3`, "", "na", "2 rows of that name"},
	})
}

func TestNothingPassesByBeingSkipped(t *testing.T) {
	check(t, []scenario{
		{"a row that the rerun lacks", wide, `& acc \\ alpha & 0.53 \\ beta & 0.35 \\ gamma & 0.1`, "", "aan", "no such row"},
		{"a column that it lacks", wide, `& size & acc & loss \\ alpha & 25 & 0.53 & 1.2`, "", "naa", "no such column"},
		{"an empty cell", "m,a,b\nx,1,\ny,2,3\n", `& a & b \\ x & 1 & 4 \\ y & 2 & 3`, "", "anaa", "no number there"},
		{"a NaN", "m,a\nx,nan\ny,2\n", `& a \\ x & 1 \\ y & 2`, "", "na", ""},
		{"a cell beyond the header", wide, `& acc & loss \\ alpha & 0.53 & 1.2 & 7.5`, "", "aan", ""},
		{"a first row is no header", wide, `gamma & 0.9 & 9.9 \\ alpha & 0.53 & 1.20 \\ beta & 0.35 & 2.56`, "", "nnaaaa", ""},
		{"nor is one of 1, 2", "m,a,b\ny,3,4\n", `x & 1 & 2 \\ y & 3 & 4`, "", "nnaa", ""},
		{"nor an unreadable one", wide, `gamma & 1/2 & 3/4 \\ alpha & 0.53 & 1.20`, "", "uuaa", ""},
		{"a first column is no heading", "m,loss\nalpha,1.2\nbeta,2.6\n", `& acc & loss \\ alpha & 0.5/0.6 & 1.2 \\ beta & 0.3/0.4 & 2.6`, "", "uaua", ""},
		{"a number in a heading", "m,20,30\nP,1.5,2.5\n", `m & 20 & 40 \\ P & 1.5 & 2.5`, "", "an", ""},
		{"one in the first heading", "m,20,30\nP,1.5,2.5\n", `m & 40 & 30 \\ P & 1.5 & 2.5`, "", "na", ""},
		{"a number in a name", "m,a\nnet-50,1.5\nb,2.5\n", `m & a \\ Net-101 & 1.5 \\ b & 2.5`, "", "na", ""},
		{"a sign in a name", "m,a\nk=1,1.5\nb,2.5\n", `m & a \\ $k=-1$ & 1.5 \\ b & 2.5`, "", "na", ""},
		{"an unknown macro", wide, `& acc & loss \\ alpha & \ours & 1.2`, "", "ua", `\ours`},
		{"a letter for a digit", wide, `& acc \\ alpha & O.53 \\ beta & 0.35`, "", "ua", ""},
		{"a word where the rerun has a number", wide, `& acc & loss \\ alpha & TBD & 1.2 \\ beta & 0.35 & 2.6`, "", "uaaa", ""},
		{"a column that is yet to be typed", wide, `& acc & loss \\ alpha & TBD & 1.2 \\ beta & x.xx & 2.6`, "", "uaua", ""},
		{"a word where it has none", "m,a,b\nx,,1\ny,2,3\n", `& a & b \\ x & OOM & 1 \\ y & 2 & 3`, "", "aaa", `"OOM" at paper:1`},
		{"a word amid pasted numbers", "m,a,b\nx,9,\ny,2,3\n", "m a b\nx 1.5 OOM\ny 2 3", "", "daa", ""},
		{"a long pasted name", "m,a\nx,1.5\n", "m a\nx 1.5\nrate 0.1 with a slow start and decay 2.5", "", "an", ""},
		{"a first column that cannot be read", "m,a\nx,1.5\ny,2.5\n", `1/2 & 1.5 \\ 3/4 & 2.5`, "", "refused", ""},
		{"a row's only number", "m,a,b\nx,1,2\nx,3,4\n", `m & a & b \\ x & 1 & 2 \\ x & 3 & 4 \\ w & 7 & --`, "", "aaaan", ""},
		{"a stretched number", "m,a,b\nx,1.5,2.5\n", `& \multicolumn{2}{c}{Score} \\ & a & b \\ x & \multicolumn{2}{c}{1.5}`, "", "ad", ""},
		{"a column's only number", "1,2,3\n4,5,\n", "1,2,77\n4,5,\n", "", "ada", ""},
		{"a heading of no numbers", "m,20\nP,1.5\n", "m,20,30\nP,1.5,-\n", "", "a", `the column "30"`},
		{"a whole one among words", "m,a,b\nx,1.5,2\n", "m a b\nx 1.5 2\ny 12 OOM", "", "aan", ""},
		{"a row that is run together", wide, `& acc & loss \\ alpha & 0.53 & 1.2 \\ beta 0.35 2.6`, "", "refused", "nothing separates"},
		{"a total", wide, "model,acc\nalpha,0.53\nbeta,0.35\nMean,0.44\n", "", "aan", ""},
		{"a spread that the rerun lacks", wide, `& acc \\ alpha & 0.53(2)`, "", "d", "the rerun has no spread"},
		{"a listed spread", "row,column,value,std,se\na,b,1,0.2,0.1\n", "row,column,value,std,se\na,b,1,0.2,0.3\n", "", "d", ""},
		{"a listed extra", "row,column,value\na,b,1\n", "row,column,value,max\na,b,1,7\n", "", "refused", "would go unchecked"},
		{"a cell listed twice", "row,column,value\na,b,1\na,b,2\n", `& b \\ a & 1`, "", "refused", "rerun:3"},
		{"an ambiguous comma", "m;a\nx;1,234\n", `& a \\ x & 1234`, "", "n", "decimal comma"},
		{"no numbers", wide, `& acc \\ alpha & good`, "", "refused", "no table of numbers"},
		{"only dashes", wide, `& acc2 \\ alpha & --`, "", "refused", "no numbers"},
	})
}

func TestRules(t *testing.T) {
	const noisy = "row,column,value,std,se\nx,a,0.35,0.2,0.1\ny,a,0.7012,0.02,0.01\n"
	one := func(cell string) string { return `& a \\ x & ` + cell }
	check(t, []scenario{
		{"however noisy", noisy, one(`0.53 \pm 0.20`), "", "d", "--spread"},
		{"std", noisy, one(`0.35 \pm 0.20`), "", "a", ""},
		{"se throughout", noisy, `& a \\ x & 0.35 (0.1) \\ y & 0.70 (0.01)`, "", "aa", "the rerun's se"},
		{"std and se mixed", noisy, `& a \\ x & 0.35 (0.2) \\ y & 0.70 (0.01)`, "", "ad", ""},
		{"a tie", "m,a\nx,0.125\ny,0.125\nz,0.12501\n", `& a \\ x & 0.12 \\ y & 0.13 \\ z & 0.12`, "", "aad", ""},
		{"trailing zeros count", "m,a\nx,0.53\n", one(`0.50`), "", "d", ""},
		{"whole numbers", "m,a\nx,52.6\n", one(`53`), "", "a", ""},
		{"fewer digits", "m,a\nx,0.53\n", one(`0.531`), "", "d", "fewer digits"},
		{"infinity", "m,a,b\nx,inf,1e300\n", `& a & b \\ x & $\infty$ & $\infty$`, "--tolerance 5%", "ad", ""},
		{"a bound", "m,a,b\nx,0.0002,0.0012\n", `& a & b \\ x & $<0.001$ & $<0.001$`, "", "ad", ""},
		{"percent", "m,a,b\nx,0.531,53.1\ny,0.2,20\n", `& a & b \\ x & 53\% & 53\% \\ y & 20\% & 20\%`, "", "aaaa", `0.53 to 53%: "a".`},
		{"one way down a column", "m,a\nx,0.53\ny,20\nz,0.1\n", `& a \\ x & 53\% \\ y & 20\% \\ z & 10\%`, "", "ada", ""},
		{"percent in the heading", "m,a\nx,0.531\n", `& a (\%) \\ x & 53.1`, "", "a", ""},
		{"percent in the caption", "m,a,b\nx,0.531,2\n", `\begin{table}\caption{Scores (\%)}\begin{tabular}{lll}& a & b \\ x & 53.1 & 200\end{tabular}\end{table}`, "", "ad", ""},
		{"a level is no unit", "m,a\nx,0.531\n", `& a (95 \%) \\ x & 53.1`, "", "d", ""},
		{"millions in the heading", "m,a\nx,25557032\n", `& a (M) \\ x & 25.6`, "", "a", "converted"},
		{"a power in the heading", "m,a,b,c\nx,0.012,0.012,0.012\n", `& a ($\times 10^{-3}$) & b $\times 100$ & c $\times 100$ \\ x & 12 & 1.2 & 12`, "", "aad", ""},
		{"one way for a power too", "m,a\nx,0.012\ny,120\nz,0.013\n", `& a $\times 10^2$ \\ x & 1.2 \\ y & 1.2 \\ z & 1.3`, "", "ada", ""},
		{"no percent, no factor", "m,a\nx,0.531\n", one(`53.1`), "", "d", "multiplied by 100"},
		{"another unit", "m,a\nx,5 s\n", one(`5 ms`), "", "n", "another unit"},
		{"a share of tolerance", "m,a,b\nx,101.9,102.1\n", `& a & b \\ x & 100.0 & 100.0`, "--tolerance 2%", "ad", "within 2%"},
		{"a gap of tolerance", "m,a,b\nx,1.1,0.89\n", `& a & b \\ x & 1.00 & 1.00`, "--tolerance 0.1", "ad", ""},
		// The rerun is exact. Student's limit on 4 degrees of freedom is 4.604, and the rounding allows 0.005 more.
		{"inside sd=5", "m,a\nx,1.2100\n", one(`1.00 \pm 0.10`), "--spread sd=5", "a", ""},
		{"outside sd=5", "m,a\nx,1.2120\n", one(`1.00 \pm 0.10`), "--spread sd=5", "d", "chance explains 4.6"},
		{"se", "m,a\nx,1.2120\n", one(`1.00 \pm 0.10`), "--spread se", "a", ""},
		{"both errors", noisy, one(`0.53 \pm 0.01`), "--spread se", "a", ""},
		{"no error on either side", "m,a\nx,1.00001\n", one(`1.00000`), "--spread se", "d", ""},
		{"a published column of errors", "m,a,a_se\nx,0.53,0.02\ny,0.9,0.02\n", "m,a,a_se\nx,0.54,0.021\ny,0.7,0.031\n", "--spread se", "ad", "0.54 ± 0.021"},
		{"whose digits count without --spread", "m,a,a_se\nx,0.53,0.02\n", "m,a,a_se\nx,0.53,0.03\n", "", "ad", ""},
		{"and are held to a rerun's ±", `& a \\ x & $0.53 \pm 0.02$ \\ y & $0.71 \pm 0.02$`, "m,a_mean,a_std\nx,0.53,0.02\ny,0.71,0.03\n", "", "ad", "the spread differs"},
		{"an error of no number", "m,a\nx,0.53\ny,0.7\n", "m,a,a_se\nx,0.53,0.02\ny,,0.03\n", "--spread se", "ann", ""},
		{"two columns that are no errors", "m,bias,sd,se\nx,0.01,0.2,0.3\n", "m,bias,sd,se\nx,0.01,0.2,0.9\n", "--spread se", "aad", ""},
		{"a deviation that is a result", "m,bias,sd\nx,0.01,0.2\n", "m,bias,sd\nx,0.01,0.9\n", "--spread se", "ad", ""},
		{"an endless error", "m,a\nx,9\n", one(`1 \pm \infty`), "--spread se", "d", ""},
		{"a normal interval", "row,column,value,se\nx,a,2,0.1\n", one(`2.00 [1.80, 2.20]`), "", "a", ""},
		{"Wilson's, of 17 in 20", "row,column,value,se\nx,a,0.85,0.0828982\n", one(`0.85 [0.64, 0.95]`), "", "a", ""},
		{"a wrong interval", "row,column,value,se\nx,a,0.85,0.0828982\n", one(`0.85 [0.64, 0.96]`), "", "d", "the interval differs"},
	})
}

func TestExplanations(t *testing.T) {
	const rerun = "m,a,b,c\nx,0.3098,0.2763,0.2494\ny,0.2972,0.2661,0.2409\nz,1.5178,2.7289,3.1466\n"
	check(t, []scenario{
		{"swapped rows", rerun, "m a b c\nx 0.297 0.266 0.241\ny 0.310 0.276 0.249", "", "dddddd", `rows "x" and "y" seem to be swapped`},
		{"swapped columns", rerun, "m a b\nx 0.276 0.310\nz 2.73 1.52", "", "dddd", `columns "a" and "b" seem to be swapped`},
		{"another row", rerun, "m a b c\nx 1.52 2.73 3.15", "", "ddd", `row "x" would match the rerun's "z"`},
		{"a factor", rerun, "m a b c\nx 0.310 0.276 0.249\nz 0.506 0.910 1.049", "", "aaaddd", `row "z" would match if the rerun's were divided by 3`},
		{"a sign", rerun, "m a b\nx -0.310 0.276\nz -1.52 2.73", "", "dada", `column "a" would match if the rerun's were of the opposite sign`},
		{"cut digits", rerun, "m a b c\nx 0.310 0.276 0.249\nz 1.51 2.72 3.14", "", "aaaddd", `row "z" would match if the rerun's digits were cut`},
		{"no story for noise", rerun, "m a b c\nx 0.318 0.271 0.255\nz 1.62 2.61 3.25", "", "dddddd", "!would match"},
	})
}

func TestChoosingATable(t *testing.T) {
	float := func(label, rows string) string {
		return `\begin{table}\caption{About ` + label + `}\label{tab:` + label + `}\begin{tabular}{lll}` + rows + "\\end{tabular}\\end{table}\n"
	}
	notation, other := float("notation", `x & the input`), float("time", `& seconds \\ gamma & 3.5`)
	main, second := float("main", `& acc \\ alpha & 0.53`), float("second", `& acc & loss \\ alpha & 0.99 & 1.2`)
	check(t, []scenario{
		{"by headings", wide, notation + other + main, "", "a", "table 3 of 3, at paper:3 (tab:main): About main"},
		{"two that fit", wide, main + second, "", "refused", "more than one"},
		{"none", wide, notation + other, "", "refused", "none of the 2"},
		{"a larger one that fails is not passed over", wide, main + float("full", `& acc \\ alpha & 0.53 \\ beta & 0.35 \\ gamma & 0.2`), "", "refused", "more than one"},
		{"nor is a broken one", wide, main + float("broken", "& acc & loss \\\\ alpha & 53% & 1 \\\\\n"), "", "refused", "write \\%"},
		{"by label", wide, main + second, "--table second", "da", ""},
		{"by number", wide, notation + main + second, "--table 2", "a", ""},
		{"an unknown label", wide, main, "--table third", "refused", `"third"`},
		{"in the rerun", other + main, "m,acc\nalpha,0.5\n", "", "a", "Rerun: table 2 of 2"},
		{"in both", main + second, second + main, "--table tab:second", "aa", ""},
		{"in a listing", wide, "table,row,column,value\nt1,alpha,acc,0.9\nt2,alpha,acc,0.5\n", "--table t2", "a", ""},
	})
}

func TestUsersTextStaysText(t *testing.T) {
	const name = "\x1b[2J<script>|@team #12 ![x](https://example.org) `a` $b$"
	r, err := run("m,a\nx,1\n", "row,column,value\nx,a,1\n"+strings.NewReplacer("<", "&lt;", "[x]", `\[x\]`, "`", "\\`", "$", "&#36;").Replace(name)+",a,2\n")
	if err != nil {
		t.Fatal(err)
	}
	want := "|  \\[2J&lt;script&gt;\\|@&#8288;team \\#&#8288;12 \\!\\[x\\](https:&#8288;//example.org) \\`a\\` \\$b\\$ | **2** ? |\n"
	if page := r.Markdown(); !strings.Contains(page, want) || strings.ContainsAny(page+r.Table(80), "\x1b") || strings.Contains(page, "<") {
		t.Error(page)
	}
}
