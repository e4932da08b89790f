package artifact

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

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
}

func (a *App) run(ctx context.Context, targets []string) error {
	start := time.Now()
	j, err := a.plan(targets)
	if err != nil {
		return err
	}
	records, findings, err := a.produce(ctx, j)
	if err != nil {
		return err
	}
	stats := a.runner.Stats
	summary := runSummary{stats.Ran, stats.Cached, stats.Units, time.Since(start).Round(time.Millisecond).Seconds(), j.dir.String()}
	if a.JSON {
		err = PrintJSON(a, summary)
	} else {
		a.printFindings(records, findings)
		a.printTally(findings)
		a.Logf("ran %d stages (%d trials), %d cached, in %.1f s; outputs are in %s", summary.Ran, summary.Trials, summary.Cached, summary.Seconds, summary.Out)
	}
	// The papers are judged by diff. A file that names its expected numbers asks to be held to them.
	expected := slices.DeleteFunc(findings, func(f verdict.Finding) bool { return !f.Expected })
	return cmp.Or(err, differences(expected))
}

// differences answers no if any finding is different.
func differences(findings []verdict.Finding) error {
	if different := verdict.Count(findings, verdict.Different); different > 0 {
		return No(fmt.Sprintf("%d of %d comparisons are different", different, len(findings)))
	}
	return nil
}
