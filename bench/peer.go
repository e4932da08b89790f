//go:build unix

package main

import "fmt"

func (b *bench) tables() {
	dir := b.folder()
	peer, cold := b.peer("tables").CoreSeconds.Total, phaselab(dir, "run tables")
	report("cold run tables", "%v; peer %.0f core-s: %.1fx", cold, peer, peer/cold.cpu)
	report("warm run tables", "%v", phaselab(dir, "run tables"))
}

// trials times whole commands, so drawing, caching and start-up are all included.
func (b *bench) trials() {
	const trials = 5000
	for _, c := range []struct {
		n, m int
		snr  float64
	}{{500, 20, 2.47}, {500, 100, 0.282}, {600, 150, 0.186}} {
		peer := b.peer("oracle %d %d %g", c.n, c.m, c.snr).Milliseconds
		ours := 1e3 * phaselab(b.folder(), "simulate --jobs 1 --n %d --m %d --trials %d", c.n, c.m, trials).cpu / trials
		report(fmt.Sprintf("oracle trial, n = %d, m = %d", c.n, c.m), "%.3f ms; peer %.3f ms: %.1fx", ours, peer, peer/ours)
	}
}
