//go:build unix

package main

import (
	"fmt"
	"slices"
	"time"
)

// artifact runs each target cold, in the order of `make all`, and then all of them warm.
func (b *bench) artifact() {
	dir := b.folder()
	var tables float64
	for _, target := range []string{"tables", "figures", "checks", "descent"} {
		cold := phaselab(dir, "run %s", target)
		if target == "tables" {
			tables = cold.cpu
		}
		report("cold run "+target, "%v: %.2f of tables", cold, cold.cpu/tables)
	}
	for _, command := range []string{"run all", "status", "diff"} {
		report("warm "+command, "%v", median(dir, command))
	}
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
