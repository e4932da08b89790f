//go:build unix

package main

import (
	"fmt"
	"slices"
	"time"
)

// artifact runs each target cold, in the order of `make all`, and then all of them warm.
func (b *bench) artifact() {
	dir, peer, total := b.folder(), b.peer("tables").CoreSeconds.Total, 0.0
	for _, target := range []string{"tables", "figures", "checks", "descent"} {
		cold := phaselab(dir, "run %s --json", target)
		total += cold.cpu
		report("cold run "+target, "%v; announced %s", cold, announced(cold))
		reportChain(cold)
	}
	report("all four", "%.0f core-s; the peer's tables %.0f: %.1fx", total, peer, peer/total)
	for _, command := range []string{"run all", "status", "diff"} {
		report("warm "+command, "%v", median(dir, command))
	}
}

// reportChain bounds what many cores could gain on a run made with --json. A schedule that
// leaves no core idle while a stage is ready takes at most its share of the work plus the chain.
func reportChain(run cost) {
	const cores = 16
	s := summaryOf(run)
	least, most := s.Work/((s.Work-s.Chain)/cores+s.Chain), min(cores, s.Work/s.Chain)
	report("  its longest chain of stages", "%.3g s of %.3g: %d cores could give %.1f to %.1f times one", s.Chain, s.Work, cores, least, most)
}

// shards shows how a warm run grows with the number of shards.
func (b *bench) shards() {
	var first cost
	for i, shards := range []int{2000, 20_000} {
		dir, command := b.folder(), fmt.Sprintf("simulate --n 3 --m 2 --trials %d", 250*shards)
		phaselab(dir, "%s", command)
		warm := median(dir, command)
		if i == 0 {
			first = warm
		}
		report(fmt.Sprintf("warm, %d shards", shards), "%v: %.1f times the first", warm, warm.wall/first.wall)
	}
}

// median times a command five times. The pauses let each run mark its entries as used, as a real one does.
func median(dir, command string) cost {
	costs := make([]cost, 5)
	for i := range costs {
		time.Sleep(1100 * time.Millisecond)
		costs[i] = phaselab(dir, "%s", command)
	}
	slices.SortFunc(costs, func(a, b cost) int { return int(1e6 * (a.wall - b.wall)) })
	return costs[len(costs)/2]
}
