//go:build unix

package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"phaselab/internal/numeric/isa"
)

// eachKernel runs do with each kernel that this processor has, the fastest first.
func eachKernel(do func(set isa.Set)) {
	isa.Default() // It keeps its first answer, which must not be one of ours.
	defer os.Setenv(isa.Variable, os.Getenv(isa.Variable))
	for _, set := range slices.Backward(isa.Available()) {
		check(os.Setenv(isa.Variable, string(set)))
		do(set)
	}
}

var announcement = regexp.MustCompile(`computing: (about \d+ \w+)`)

// announced returns the time that a run said it would take.
func announced(run cost) string {
	if match := announcement.FindSubmatch(run.stderr); match != nil {
		return string(match[1])
	}
	return "none"
}

func (b *bench) tables() {
	peer := b.peer("tables").CoreSeconds
	report("the peer", "%.0f core-s: %.0f, %.0f and %.0f for Tables 1, 2 and 3", peer.Total, peer.Table1, peer.Table2, peer.Table3)
	eachKernel(func(set isa.Set) {
		cold := phaselab(b.folder(), "run tables --jobs 2 --json")
		report(fmt.Sprint("cold run tables, two jobs, ", set), "%v: %.1fx; announced %s", cold, peer.Total/cold.cpu, announced(cold))
		if set == isa.Default() {
			reportChain(cold)
			single := phaselab(b.folder(), "run tables --jobs 1")
			report("  with one job", "%v; two jobs are %.2fx as fast", single, single.wall/cold.wall)
			for i, share := range []float64{peer.Table1, peer.Table2, peer.Table3} {
				alone := phaselab(b.folder(), "run table%d --json", i+1)
				report(fmt.Sprint("  table", i+1), "%v: %.1fx, with %d trials", alone, share/alone.cpu, summaryOf(alone).Trials)
			}
		}
	})
}

// trials times whole commands, so drawing, caching and start-up are all included.
func (b *bench) trials() {
	race := func(what string, peer float64, run func(trials int) cost) {
		var ratios []string
		eachKernel(func(set isa.Set) {
			trials := 2500 // so that start-up counts for little
			if set == isa.Portable {
				trials = 250
			}
			done := run(trials)
			ours := 1e3 * done.cpu / float64(summaryOf(done).Trials)
			ratios = append(ratios, fmt.Sprintf("%s %.3f ms, %.2fx", set, ours, peer/ours))
		})
		report(what, "peer %.3f ms; %s", peer, strings.Join(ratios, "; "))
	}
	for _, c := range []struct {
		n, m    int
		snr     float64
		rotates bool
	}{
		{500, 2, 7e5, false}, {500, 5, 190, false}, {500, 20, 2.47, true}, {333, 37, 0.87, false}, {500, 100, 0.282, true},
		{600, 150, 0.186, true}, {777, 91, 0.34, true}, {2003, 61, 0.65, false},
	} {
		peer := b.peer("oracle %d %d %g", c.n, c.m, c.snr).Milliseconds
		oracle := func(row string) cost {
			dir := b.folder()
			writeFile(dir, "oracle.toml", fmt.Sprintf("[setting]\nn = %d\nm = %d\n[[row]]\n%s\n", c.n, c.m, row))
			return phaselab(dir, "run oracle.toml --jobs 1 --json")
		}
		race(fmt.Sprintf("oracle trial, n = %d, m = %d", c.n, c.m), peer, func(trials int) cost {
			return oracle(fmt.Sprint("measure = 'threshold'\ntrials = ", trials))
		})
		if c.rotates {
			race("  as a turn of a shared draw", peer, func(int) cost { return oracle("measure = 'snr-search'") })
		}
	}
	for _, c := range []blindCase{{n: 500, p: 100, moved: 360}, {n: 1400, p: 100, moved: 1190}, {n: 731, p: 157, moved: 520}} {
		peer := b.peer("blind %d %d %d", c.n, c.p, c.moved).Milliseconds
		race(fmt.Sprintf("non-oracle trial, n = %d, p = %d, h = %d", c.n, c.p, c.moved), peer, func(trials int) cost {
			dir := b.folder()
			c.trials = trials
			writeBlind(dir, c)
			return phaselab(dir, "run blind.toml --jobs 1 --json")
		})
	}
}

type blindCase struct{ n, p, moved, trials int }

func writeBlind(dir string, c blindCase) {
	writeFile(dir, "blind.toml", fmt.Sprintf("[[row]]\nmeasure = 'recovery'\nestimator = 'paper'\n[setting]\nn = %d\np = %d\nmoved = %d\ntrials = %d\n", c.n, c.p, c.moved, c.trials))
}
