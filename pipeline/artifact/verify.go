package artifact

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/pipeline"
)

func (a *App) verifyCommand() *cobra.Command {
	var (
		all        bool
		perGroup   int
		sampleSeed uint64
	)
	cmd := &cobra.Command{
		Use:       "verify [TARGET | FILE.toml]...",
		Short:     "Recompute a sample of cached stages and compare",
		Long:      "Recompute a sample of cached stages and compare. Exit status 3 means a mismatch or a damaged entry.\n\n" + a.targetHelp(),
		ValidArgs: a.targets(),
		RunE: func(cmd *cobra.Command, targets []string) error {
			if perGroup < 1 {
				return fault.Input("--sample is %d; it must be at least 1", perGroup)
			}
			if all {
				perGroup = math.MaxInt
			}
			return a.verify(cmd.Context(), targets, perGroup, sampleSeed)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "recompute every cached stage")
	cmd.Flags().IntVar(&perGroup, "sample", 2, "stages to recompute from each group")
	cmd.Flags().Uint64Var(&sampleSeed, "sample-seed", 1, "picks the sample")
	return cmd
}

type verification struct {
	Checked    int                 `json:"checked"`
	Mismatches []pipeline.Mismatch `json:"mismatches"`
	Damaged    []string            `json:"damaged"`
}

func (a *App) verify(ctx context.Context, targets []string, perGroup int, seed uint64) error {
	j, err := a.survey(targets)
	if err != nil {
		return err
	}
	ctx, stopFunctions := a.allowFunctions(ctx, j)
	defer stopFunctions()
	sample := j.graph.Sample(perGroup, seed)
	result := verification{Checked: sample.Len(), Damaged: append([]string{}, j.graph.Damaged()...)}
	if result.Checked+len(result.Damaged) == 0 {
		return errors.New("the cache holds none of these stages, so there is nothing to verify")
	}
	stop := a.showProgress(sample.Seconds())
	mismatches, err := a.runner.Verify(ctx, sample)
	if stop(); err != nil {
		return err
	}
	result.Mismatches = append([]pipeline.Mismatch{}, mismatches...)
	if a.JSON {
		err = PrintJSON(a, result)
	} else {
		for _, m := range mismatches {
			a.Printf("mismatch: %s; delete %s to recompute it\n", m.Stage, m.File)
		}
		for _, damage := range result.Damaged {
			a.Printf("%s; the next run recomputes it\n", damage)
		}
		a.Printf("%d stages recomputed, %d match\n", result.Checked, result.Checked-len(mismatches))
	}
	if len(mismatches)+len(result.Damaged) > 0 {
		return No(fmt.Sprintf("%d mismatched and %d damaged entries", len(mismatches), len(result.Damaged)))
	}
	return err
}
