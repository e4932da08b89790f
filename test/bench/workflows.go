//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// compare checks a LaTeX table against the CSV that it was rounded from.
func (b *bench) compare() {
	for _, size := range [][2]int{{7, 3}, {997, 47}} {
		dir, rows, cols := b.folder(), size[0], size[1]
		var rerun, published strings.Builder
		fmt.Fprintf(&published, "\\begin{tabular}{l%s}\n", strings.Repeat("r", cols))
		for i := range rows + 1 {
			plain, typeset := []string{fmt.Sprint("method", i)}, []string{fmt.Sprint("Method ", i)}
			for j := range cols {
				if value := float64(i*cols+j) / 7; i == 0 {
					plain, typeset = append(plain, fmt.Sprint("task", j)), append(typeset, fmt.Sprint("Task ", j))
				} else {
					plain, typeset = append(plain, fmt.Sprintf("%.5f", value)), append(typeset, fmt.Sprintf("$%.2f$", value))
				}
			}
			fmt.Fprintln(&rerun, strings.Join(plain, ","))
			fmt.Fprintln(&published, strings.Join(typeset, " & "), `\\`)
		}
		writeFile(dir, "rerun.csv", rerun.String())
		writeFile(dir, "paper.tex", published.String()+`\end{tabular}`)
		report(fmt.Sprintf("compare, %d rows of %d numbers", rows, cols), "%v", phaselab(dir, "compare rerun.csv paper.tex"))
	}
}

// export prints cached trials.
func (b *bench) export() {
	for _, trials := range []int{250, 500_000} {
		dir := b.folder()
		writeFile(dir, "small.toml", fmt.Sprintf("[[row]]\nmeasure = 'threshold'\n[setting]\nn = 3\nm = 2\ntrials = %d\n", trials))
		phaselab(dir, "run small.toml")
		report(fmt.Sprintf("trials, %d of them", trials), "%v", phaselab(dir, "trials small.toml"))
	}
}

// function runs a Python estimator that does no work, so its time is that of the draws, the calls and the interpreter's start.
func (b *bench) function() {
	python := b.python
	if strings.ContainsRune(python, filepath.Separator) {
		var err error
		python, err = filepath.Abs(python)
		check(err)
	}
	check(os.Setenv("PHASELAB_PYTHON", python))
	for _, c := range []struct{ n, m, trials int }{{37, 3, 2000}, {2003, 211, 100}} {
		dir := b.folder()
		writeFile(dir, "idle.py", "import numpy as np\ndef estimate(X, Y):\n    return np.arange(len(Y))\n")
		writeFile(dir, "idle.toml", fmt.Sprintf("[functions]\nidle = 'idle.py:estimate'\n[[row]]\nmeasure = 'matched'\nestimator = 'idle'\n"+
			"[setting]\nn = %d\nm = %d\nmoved = 10\ntrials = %d\n", c.n, c.m, c.trials))
		run := phaselab(dir, "run idle.toml --jobs 1")
		report(fmt.Sprintf("%d calls of Python, n = %d, p = m = %d", c.trials, c.n, c.m), "%v: %.3g ms a call", run, 1e3*run.cpu/float64(c.trials))
	}
}

func writeFile(dir, name, text string) {
	check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}
