package memory

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// runtimeReserve is the address space that the runtime still takes beside its heap, which grows in arenas of 64 MiB.
const runtimeReserve = 128 << 20

// addressSpaceLeft returns what ulimit -v and -d leave. Go reserves much address space as it starts, and that counts.
func addressSpaceLeft() float64 {
	var all, data, other float64 // in pages
	if text, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(text), &all, &other, &other, &other, &other, &data) // What is not read counts as none.
	}
	least := math.Inf(1)
	for resource, pages := range map[int]float64{syscall.RLIMIT_AS: all, syscall.RLIMIT_DATA: data} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil {
			least = min(least, float64(limit.Cur)-pages*float64(os.Getpagesize())-runtimeReserve)
		}
	}
	return max(least, runtimeReserve)
}
