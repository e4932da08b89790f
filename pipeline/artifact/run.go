package artifact

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"phaselab/pipeline/artifact/provenance"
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
	outputs, dir, err := a.bringUpToDate(ctx, targets)
	if err != nil {
		return err
	}
	stats, seconds := a.runner.Stats, func(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }
	ran := runSummary{stats.Ran, stats.Cached, stats.Units, seconds(time.Since(start)), dir.String(), seconds(stats.Work), seconds(stats.Chain)}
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

// bringUpToDate returns the outputs with their verdicts, and their folder. It prints no result, as a closed pipe would leave functions running.
func (a *App) bringUpToDate(ctx context.Context, targets []string) ([]summary.Output, provenance.Dir, error) {
	if found, names, ok := a.findUnchanged(targets); ok {
		all, err := a.saveSummaries(ctx, found)
		return slices.DeleteFunc(all, func(o summary.Output) bool { return !slices.Contains(names, o.Name) }), found.Dir, err
	}
	j, err := a.plan(targets)
	if err != nil {
		return nil, provenance.Dir{}, err
	}
	ctx, stop := a.allowFunctions(ctx, j)
	defer stop()
	if j, err = a.probeFunctions(ctx, j); err != nil {
		return nil, provenance.Dir{}, err
	}
	outputs, err := a.produce(ctx, j)
	return outputs, j.dir, err
}
