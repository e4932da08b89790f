// Package memory finds how much memory this process may take.
package memory

import (
	"fmt"
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Available returns the bytes that the machine has, or fewer if a container, a Slurm job or ulimit allows fewer.
var Available = sync.OnceValue(func() float64 {
	least := addressSpaceLeft()
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := source(); err == nil && bytes > 0 { // A limit that cannot be read is taken to be absent.
			least = min(least, float64(bytes))
		}
	}
	return least
})

// The shares of what is Available. Larger ones would refuse less work, and leave less room for errors in its estimates.
const (
	workShare = 0.7
	heapShare = 0.8
)

// ForWork returns the bytes that computations may take together. The rest is for the program, its results and garbage.
func ForWork() float64 { return workShare * Available() }

// LimitHeap makes the collector work harder before the heap outgrows what is Available.
func LimitHeap() {
	const unchanged = -1
	if limit := heapShare * Available(); limit < float64(debug.SetMemoryLimit(unchanged)) {
		debug.SetMemoryLimit(int64(limit))
	}
}

// Size spells a number of bytes.
func Size(bytes float64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.0f MiB", math.Ceil(bytes/(1<<20)))
	}
	return fmt.Sprintf("%.1f GiB", bytes/(1<<30))
}
