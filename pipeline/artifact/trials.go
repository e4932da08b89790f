package artifact

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/pipeline/tidy"
)

func (a *App) trialsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "trials [TARGET | FILE.toml]...",
		Short: "Print the cached trials as CSV, one to a line",
		Long: "Print the cached trials as CSV. Each line has the experiment, the setting, the trial's number and its results.\n" +
			"Nothing is computed.\n\n" + a.targetHelp(),
		Example:   a.examples("trials my.toml > trials.csv"),
		ValidArgs: a.targets(),
		RunE:      func(_ *cobra.Command, targets []string) error { return a.printTrials(targets) },
	}
}

func (a *App) printTrials(targets []string) error {
	if a.JSON {
		return fault.Input("trials prints CSV, and has no use for --json")
	}
	j, err := a.survey(targets)
	if err != nil {
		return err
	}
	var sheet tidy.Sheet
	var without []string
	for _, p := range j.outputs {
		if !sheet.Add(p.Name, p.measured) {
			without = append(without, p.Name)
		}
	}
	switch {
	case len(without) == len(j.outputs):
		return errors.New("no single trials are kept for " + strings.Join(without, ", ") + ", only formulas or sums")
	case sheet.Empty():
		return errors.New("the cache holds none of these trials: run them first, with the same --profile and --seed")
	case without != nil:
		a.Logf("%s", wrap("no single trials are kept for "+strings.Join(without, ", "), 0, helpWidth))
	}
	if !j.graph.UpToDate() {
		a.Logf("some stages are not in the cache, so trials may be missing; `%s status` says which", a.program.Name)
	}
	return sheet.Write(a.stdout)
}
