package artifact

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/pipeline"
)

// A notation spells a graph. Its formats take a node's number and name, or two nodes' numbers.
type notation struct{ head, stages, output, edge, tail string }

var notations = map[string]notation{
	"dot":     {"digraph phaselab {\n  rankdir=LR;\n", "  n%d [label=%q, shape=box];\n", "  n%d [label=%q, shape=note];\n", "  n%d -> n%d;\n", "}\n"},
	"mermaid": {"flowchart LR\n", "  n%d[%q]\n", "  n%d([%q])\n", "  n%d --> n%d\n", ""},
}

func (a *App) graphCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:       "graph [TARGET | FILE.toml]...",
		Short:     "Print the graph of stages, grouped, as DOT or Mermaid",
		Long:      "Print the graph of stages, grouped, as DOT or Mermaid.\n\n" + a.targetHelp(),
		Example:   a.examples("graph | dot -Tpng > graph.png"),
		ValidArgs: a.targets(),
		RunE:      func(_ *cobra.Command, targets []string) error { return a.graph(targets, format) },
	}
	cmd.Flags().StringVar(&format, "format", "dot", "dot or mermaid")
	return cmd
}

func (a *App) graph(targets []string, format string) error {
	spelling, ok := notations[strings.ToLower(format)]
	if !ok {
		return fault.Input("--format is %q; it must be dot or mermaid", format)
	}
	j, err := a.plan(targets)
	if err != nil {
		return err
	}
	groups := j.graph.Groups()
	stageGroups := len(groups)
	for _, output := range j.outputs {
		groups = append(groups, pipeline.Group{Name: output.Name, Inputs: pipeline.GroupsOf(output.nodes)})
	}
	if a.JSON {
		return PrintJSON(a, groups)
	}
	a.Printf("%s", spelling.head)
	for i, group := range groups {
		if i < stageGroups {
			a.Printf(spelling.stages, i, group.Name)
		} else {
			a.Printf(spelling.output, i, group.Name)
		}
	}
	for i, group := range groups {
		for _, input := range group.Inputs {
			a.Printf(spelling.edge, slices.IndexFunc(groups, func(g pipeline.Group) bool { return g.Name == input }), i)
		}
	}
	a.Printf("%s", spelling.tail)
	return nil
}
