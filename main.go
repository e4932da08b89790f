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
// Each package needs a pattern that ends in * or *.go, which can miss no file: see docs/cache.md.
//
//go:embed *.go go.mod go.deps results/published
//go:embed commands/* commands/*/* commands/*/*/* figures/* tables/* pipeline/* pipeline/*/* stages/* stages/*/* stages/*/*/*
//go:embed internal internal/*/*.go internal/numeric/[^_]*/*
var source embed.FS

func main() {
	// Never touched, this takes no memory, but it spares a short command its many early collections.
	heapFloor := make([]byte, 32<<20)
	status := cli.Main(source, os.Args[1:], os.Stdout, os.Stderr)
	runtime.KeepAlive(heapFloor)
	os.Exit(status)
}
