package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"phaselab/pipeline"
	"phaselab/stages"
	"phaselab/tables"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "status [TARGET]...",
		Short:     "Say what a run would compute, and why",
		Long:      "Say what a run would compute, and why. Nothing is computed or written.\n\n" + targetHelp(),
		ValidArgs: stages.Targets(),
		RunE:      func(_ *cobra.Command, targets []string) error { return a.status(targets) },
	}
}

type statusSummary struct {
	Groups   []pipeline.Group `json:"groups"`
	UpToDate bool             `json:"up_to_date"`
	Seconds  float64          `json:"seconds"`
}

func (a *app) status(targets []string) error {
	j, err := a.plan(targets)
	if err != nil {
		return err
	}
	if err := a.runner.Peek(j.graph); err != nil {
		return err
	}
	j.finish()
	if err := a.runner.Peek(j.graph); err != nil {
		return err
	}
	groups, err := a.runner.Status(j.graph)
	if err != nil {
		return err
	}
	left := a.wallTime(j.graph.SecondsLeft())
	if a.json {
		return printJSON(a, statusSummary{groups, j.graph.UpToDate(), left.Seconds()})
	}
	lines := [][]string{{"stages", "cached", "to run", "why"}}
	for _, group := range groups {
		lines = append(lines, []string{group.Name, fmt.Sprint(group.Cached), fmt.Sprint(group.ToRun + group.Waiting), why(group)})
	}
	a.printf("%s", tables.Align(lines))
	if j.graph.UpToDate() {
		a.printf("Everything is up to date.\n")
	} else {
		a.printf("A run would take about %s.\n", roughly(left))
	}
	return nil
}

func why(group pipeline.Group) string {
	const most = 3
	switch {
	case len(group.Causes) > most:
		return fmt.Sprintf("%s; and %d more", strings.Join(group.Causes[:most], "; "), len(group.Causes)-most)
	case len(group.Causes) == 0 && group.Waiting > 0:
		return "only if its inputs come out differently"
	}
	return strings.Join(group.Causes, "; ")
}
