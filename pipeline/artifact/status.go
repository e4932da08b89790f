package artifact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"phaselab/pipeline"
	"phaselab/pipeline/function"
	"phaselab/tables"
)

func (a *App) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "status [TARGET | FILE.toml]...",
		Short:     "Say what a run would compute, and why",
		Long:      "Say what a run would compute, and why. Nothing is computed or written.\n\n" + a.targetHelp(),
		ValidArgs: a.targets(),
		RunE:      func(_ *cobra.Command, targets []string) error { return a.status(targets) },
	}
}

type statusSummary struct {
	Groups   []pipeline.Group `json:"groups"`
	UpToDate bool             `json:"up_to_date"`
	Seconds  float64          `json:"seconds"`
}

func (a *App) status(targets []string) error {
	j, err := a.survey(targets)
	if err != nil {
		return err
	}
	groups, err := a.runner.Status(j.graph)
	if err != nil {
		return err
	}
	left := a.wallTime(j.graph.SecondsLeft())
	if a.JSON {
		return PrintJSON(a, statusSummary{groups, j.graph.UpToDate(), left.Seconds()})
	}
	lines := [][]string{{"output", "cached", "to run", "time", "why"}}
	for _, group := range a.fitScreen(a.byOutput(groups)) {
		line := []string{group.Name, fmt.Sprint(group.Cached), fmt.Sprint(group.ToRun + group.Waiting), "", why(group)}
		if group.ToRun+group.Waiting > 0 {
			line[3] = roughly(a.wallTime(group.Seconds))
		}
		lines = append(lines, line)
	}
	a.Printf("%s", tables.Align(lines))
	if j.graph.UpToDate() {
		a.Printf("Everything is up to date.\n")
	} else {
		a.Printf("A run would take about %s.\n", roughly(left))
		if len(j.probes) > 0 {
			a.Printf("That guesses %g ms for each call of a function.\n", 1000*function.GuessedSeconds)
		}
	}
	return nil
}

// byOutput merges groups such as "table1 trials" and "table1 estimates", and leaves out an output with no stage of its own.
func (a *App) byOutput(groups []pipeline.Group) []pipeline.Group {
	var merged []pipeline.Group
	for _, group := range groups {
		name, _, _ := strings.Cut(group.Name, " ")
		i := slices.IndexFunc(merged, func(g pipeline.Group) bool { return g.Name == name })
		if i < 0 {
			i, merged = len(merged), append(merged, pipeline.Group{Name: name})
		}
		absorb(&merged[i], group)
	}
	slices.SortStableFunc(merged, func(g, h pipeline.Group) int { return a.position(g.Name) - a.position(h.Name) })
	return slices.DeleteFunc(merged, func(g pipeline.Group) bool { return g.Cached+g.ToRun+g.Waiting == 0 })
}

// fitScreen shortens a long list: the outputs of one target share a line if they have the same reason.
func (a *App) fitScreen(outputs []pipeline.Group) []pipeline.Group {
	const most = 20
	if len(outputs) <= most {
		return outputs
	}
	type kind struct{ target, why string }
	var merged []pipeline.Group
	line, count := map[kind]int{}, map[kind]int{}
	for _, output := range outputs {
		k := kind{output.Name, why(output)}
		if o, _ := a.builtin(output.Name); o.Target != "" {
			k.target = o.Target
		}
		count[k]++
		if count[k] == 1 {
			line[k], merged = len(merged), append(merged, output)
			continue
		}
		absorb(&merged[line[k]], output)
		merged[line[k]].Name = fmt.Sprintf("%s (%d outputs)", k.target, count[k])
	}
	return merged
}

func absorb(m *pipeline.Group, group pipeline.Group) {
	m.Cached, m.ToRun, m.Waiting, m.Seconds = m.Cached+group.Cached, m.ToRun+group.ToRun, m.Waiting+group.Waiting, m.Seconds+group.Seconds
	for _, cause := range group.Causes { // The trials' causes come first, so they are never the ones cut off.
		if !slices.Contains(m.Causes, cause) {
			m.Causes = append(m.Causes, cause)
		}
	}
}

func why(group pipeline.Group) string {
	const most = 3
	if len(group.Causes) > 1 {
		// New stages are the effect of the other causes.
		group.Causes = slices.DeleteFunc(slices.Clone(group.Causes), func(cause string) bool { return cause == pipeline.NotComputed })
	}
	switch {
	case len(group.Causes) > most:
		return fmt.Sprintf("%s; and %d more", strings.Join(group.Causes[:most], "; "), len(group.Causes)-most)
	case len(group.Causes) == 0 && group.Waiting > 0:
		return "only if its inputs come out differently"
	}
	return strings.Join(group.Causes, "; ")
}
