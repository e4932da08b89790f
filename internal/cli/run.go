package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"phaselab/internal/provenance"
	"phaselab/internal/verdict"
	"phaselab/stages"
)

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "run [TARGET | FILE.toml]...",
		Short:     "Regenerate outputs, computing only what the cache lacks",
		Long:      "Regenerate outputs, computing only what the cache lacks, and print them with their verdicts.\n\n" + targetHelp(),
		Example:   "  phaselab run tables --profile quick\n  phaselab run figure2 check-drift --seed 2\n  phaselab run my.toml",
		ValidArgs: stages.Targets(),
		RunE:      func(cmd *cobra.Command, targets []string) error { return a.run(cmd.Context(), targets) },
	}
	a.executor.add(cmd)
	return cmd
}

type runSummary struct {
	Ran     int     `json:"ran"`
	Cached  int     `json:"cached"`
	Trials  int     `json:"trials"`
	Seconds float64 `json:"seconds"`
	Out     string  `json:"out"`
}

func (a *app) run(ctx context.Context, targets []string) error {
	start := time.Now()
	j, err := a.plan(targets)
	if err != nil {
		return err
	}
	if err := a.execute(ctx, j.graph, blueprint{Run: j.request}); err != nil {
		return err
	}
	records, err := a.save(ctx, j)
	if err != nil {
		return err
	}
	if err := a.saveSummaries(j.dir); err != nil {
		return err
	}
	stats := a.runner.Stats
	summary := runSummary{stats.Ran, stats.Cached, stats.Units, time.Since(start).Round(time.Millisecond).Seconds(), string(j.dir.Dir)}
	findings, err := a.judge(records, "")
	if err != nil {
		return err
	}
	if a.json {
		err = printJSON(a, summary)
	} else {
		a.printFindings(records, findings, verdict.Finding.Side)
		a.printTally(findings)
		a.logf("ran %d stages (%d trials), %d cached, in %.1f s; outputs are in %s", summary.Ran, summary.Trials, summary.Cached, summary.Seconds, summary.Out)
	}
	// The papers are judged by diff. A file that names its expected numbers asks to be held to them.
	expected := slices.DeleteFunc(findings, func(f verdict.Finding) bool { return !f.Expected })
	return cmp.Or(err, differences(expected))
}

// differences answers no if any finding is different.
func differences(findings []verdict.Finding) error {
	if different := verdict.Count(findings, verdict.Different); different > 0 {
		return noError(fmt.Sprintf("%d of %d comparisons are different", different, len(findings)))
	}
	return nil
}

// judge compares reruns with the published numbers, those in dir if it is given.
func (a *app) judge(records []provenance.Record, dir string) ([]verdict.Finding, error) {
	published, err := a.published(dir)
	if err != nil {
		return nil, err
	}
	var findings []verdict.Finding
	for _, record := range records {
		found, err := published.Judge(record)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	return findings, nil
}
