package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/internal/outdir"
	"phaselab/internal/verdict"
)

func (a *app) diffCommand() *cobra.Command {
	var against, published string
	cmd := &cobra.Command{
		Use:   "diff",
		Short: "Judge the rerun against the published numbers, or against another run",
		Long: `Judge the outputs that this machine computed with this code. Shipped or stale copies are
listed as not rerun. Exit status 3 means that something is different; 1, that nothing was rerun.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.diff(against, published) },
	}
	cmd.Flags().StringVar(&against, "against", "", "compare with the run in this results folder, allowing for sampling errors")
	cmd.Flags().StringVar(&published, "published", "", "take published numbers from the files in this folder")
	return cmd
}

type diffSummary struct {
	Findings []verdict.Finding `json:"findings"`
	NotRerun []outdir.Copy     `json:"not_rerun"`
}

func (a *app) diff(against, published string) error {
	if against != "" && published != "" {
		return fault.Input("give --against or --published, not both")
	}
	if info, err := os.Stat(against + published); against+published != "" && (err != nil || !info.IsDir()) {
		return fault.Input("%s is not a folder", against+published)
	}
	records, copies, err := a.reruns()
	if err != nil {
		return err
	}
	var findings []verdict.Finding
	otherSide := "published"
	if against == "" {
		findings, err = a.judge(records, published)
	} else {
		var unmatched []string
		findings, unmatched, err = verdict.Against(records, a.outDir(), outdir.Dir(against))
		for _, name := range unmatched {
			a.logf("not compared: %s is not in %s", name, against)
		}
		otherSide = "other run"
	}
	if err != nil {
		return err
	}
	if a.json {
		err = printJSON(a, diffSummary{append([]verdict.Finding{}, findings...), append([]outdir.Copy{}, copies...)})
	} else {
		a.printFindings(records, findings, otherSide)
		for _, c := range copies {
			a.printf("not rerun: %s (%s)\n", c.Name, c.Reason)
		}
	}
	switch different := verdict.Count(findings, verdict.Different); {
	case len(records) == 0:
		return fmt.Errorf("nothing in %s was rerun here by this code: run `phaselab run tables` first", a.outDir())
	case len(findings) == 0:
		return fmt.Errorf("nothing in %s has a number to compare with", a.outDir())
	case different > 0:
		return noError(fmt.Sprintf("%d of %d comparisons are different", different, len(findings)))
	}
	return err
}
