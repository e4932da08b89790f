// Command phaselab regenerates the tables and figures of published papers from seeded
// generators, and says cell by cell whether the rerun agrees with what was printed.
package main

import (
	"embed"
	"os"

	"github.com/spf13/cobra"

	"phaselab/commands"
	"phaselab/pipeline/artifact"
	"phaselab/stages/descent"
	"phaselab/stages/shuffled"
)

// The binary carries its own source, so that cache keys describe the code that really runs.
// Each package needs a pattern that ends in * or *.go, which can miss no file: see docs/cache.md.
//
//go:embed *.go go.mod go.deps results/published results/reference/*/*.csv results/reference/quick
//go:embed commands/* commands/*/* commands/*/*/* figures/* tables/* pipeline/* pipeline/*/* pipeline/*/*/* stages/* stages/*/* stages/*/*/*
//go:embed internal/* internal/*/*.go internal/numeric/[^_]*/*
var source embed.FS

func main() {
	os.Exit(artifact.Program{
		Name:          "phaselab",
		Source:        source,
		Papers:        []artifact.Paper{shuffled.Paper, descent.Paper},
		SelfContained: true,
		Commands:      []func(*artifact.App) *cobra.Command{commands.Simulate, commands.Predict, commands.Risk, commands.Sample, commands.Recover},
		About: `phaselab regenerates the results of "The Phase Transition Phenomenon of Shuffled Regression",
and of a paper on double descent, from seeded generators, and says whether the rerun agrees.`,
		Examples: `  phaselab run tables     regenerate Tables 1-3 under results/
  phaselab diff           judge them against the paper
  phaselab predict --n 300 --m 40
  phaselab recover X.csv Y.csv --out matched`,
	}.Run(os.Args[1:], os.Stdout, os.Stderr))
}
