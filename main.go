// Command phaselab regenerates the tables and figures of published papers from seeded
// generators, and says cell by cell whether the rerun agrees with what was printed.
package main

import (
	"embed"
	"os"
	"runtime"

	"phaselab/internal/cli"
)

// The binary carries its own source, so that cache keys describe the code that really runs.
//
//go:embed go.mod go.deps commands figures internal pipeline stages tables results/published
var source embed.FS

func main() {
	// Never touched, this takes no memory, but it spares a short command its many early collections.
	heapFloor := make([]byte, 32<<20)
	status := cli.Main(source, os.Args[1:], os.Stdout, os.Stderr)
	runtime.KeepAlive(heapFloor)
	os.Exit(status)
}
