package artifact

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"phaselab/pipeline/artifact/summary"
	"phaselab/pipeline/verdict"
)

func (a *App) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:         "run [TARGET | FILE.toml]...",
		Short:       "Regenerate outputs, computing only what the cache lacks",
		Long:        "Regenerate outputs, computing only what the cache lacks, and print them with their verdicts.\n\n" + a.targetHelp(),
		Example:     a.examples("run --profile quick", "run "+a.targets()[0]+" --seed 2", "run my.toml"),
		Annotations: UsesOut,
		ValidArgs:   a.targets(),
		RunE:        func(cmd *cobra.Command, targets []string) error { return a.run(cmd.Context(), targets) },
	}
	a.AddExecutorFlags(cmd)
	return cmd
}

type runSummary struct {
	Ran     int     `json:"ran"`
	Cached  int     `json:"cached"`
	Trials  int     `json:"trials"`
	Seconds float64 `json:"seconds"`
	Out     string  `json:"out"`

	Work  float64 `json:"work_seconds"`
	Chain float64 `json:"chain_seconds"`
}

func (a *App) run(ctx context.Context, targets []string) error {
	start := time.Now()
	j, err := a.plan(targets)
	if err != nil {
		return err
	}
	ctx, stop := a.allowFunctions(ctx, j)
	defer stop()
	if j, err = a.probeFunctions(ctx, j); err != nil {
		return err
	}
	outputs, err := a.produce(ctx, j)
	stop() // before any printing, which a closed pipe would end
	if err != nil {
		return err
	}
	stats, seconds := a.runner.Stats, func(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }
	ran := runSummary{stats.Ran, stats.Cached, stats.Units, seconds(time.Since(start)), j.dir.String(), seconds(stats.Work), seconds(stats.Chain)}
	if a.JSON {
		err = PrintJSON(a, ran)
	} else {
		for _, o := range outputs {
			a.printOutput(o, false)
		}
		a.printSummary(outputs, false)
		a.Logf("ran %d stages (%d trials), %d cached, in %.1f s; outputs are in %s", ran.Ran, ran.Trials, ran.Cached, ran.Seconds, ran.Out)
	}
	// The papers are judged by diff. A file that names its expected numbers asks to be held to them.
	expected := verdict.Select(summary.FindingsOf(outputs), func(f verdict.Finding) bool { return f.Expected })
	return cmp.Or(err, differences(expected))
}
