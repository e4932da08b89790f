//go:build unix

package main

import "fmt"

func (b *bench) tables() {
	dir := b.folder()
	peer, cold := b.peer("tables").CoreSeconds.Total, phaselab(dir, "run tables --jobs 2 --json")
	report("cold run tables, two jobs", "%v; peer %.0f core-s: %.1fx", cold, peer, peer/cold.cpu)
	reportChain(cold)
	report("warm run tables", "%v", median(dir, "run tables"))
	single := phaselab(b.folder(), "run tables --jobs 1")
	report("cold run tables, one job", "%v; two jobs are %.2fx as fast", single, single.wall/cold.wall)
}

// trials times whole commands, so drawing, caching and start-up are all included.
func (b *bench) trials() {
	const trials = 5000
	for _, c := range []struct {
		n, m int
		snr  float64
	}{{500, 20, 2.47}, {500, 100, 0.282}, {600, 150, 0.186}, {333, 37, 0.87}} {
		peer := b.peer("oracle %d %d %g", c.n, c.m, c.snr).Milliseconds
		ours := 1e3 * phaselab(b.folder(), "simulate --jobs 1 --n %d --m %d --trials %d", c.n, c.m, trials).cpu / trials
		report(fmt.Sprintf("oracle trial, n = %d, m = %d", c.n, c.m), "%.3f ms; peer %.3f ms: %.1fx", ours, peer, peer/ours)
	}
	for _, c := range []blindCase{{500, 100, 360, 5000}, {1400, 100, 1190, 1500}} {
		dir := b.folder()
		writeBlind(dir, c)
		peer := b.peer("blind %d %d %d", c.n, c.p, c.moved).Milliseconds
		ours := 1e3 * phaselab(dir, "run blind.toml --jobs 1").cpu / float64(c.trials)
		report(fmt.Sprintf("non-oracle trial, n = %d, p = %d, h = %d", c.n, c.p, c.moved), "%.3f ms; peer %.3f ms: %.1fx", ours, peer, peer/ours)
	}
}

type blindCase struct{ n, p, moved, trials int }

func writeBlind(dir string, c blindCase) {
	writeFile(dir, "blind.toml", fmt.Sprintf("[[row]]\nmeasure = 'recovery'\nestimator = 'paper'\n[setting]\nn = %d\np = %d\nmoved = %d\ntrials = %d\n", c.n, c.p, c.moved, c.trials))
}
