package artifact

import (
	"errors"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/internal/tablefile"
	"phaselab/pipeline/compare"
	"phaselab/tables"
)

func (a *App) compareCommand() *cobra.Command {
	var rule compare.Rule
	var table string
	var markdown bool
	cmd := &cobra.Command{
		Use:   "compare RERUN PUBLISHED",
		Short: "Compare any rerun with the table in any paper",
		Long: `Check each number of a published table against a rerun. Either file may be CSV, TSV, xlsx,
Markdown, a table pasted as text, or LaTeX, up to a whole manuscript. Cells are paired by their
headings. By default the rerun must round to the printed digits, spread included.

Exit status: 0 if all agree, 3 if not, 2 if the tables cannot be read or paired.`,
		Example: a.examples("compare results.csv paper.tex", "compare results.csv paper.tex --table tab:main --markdown", "compare rerun.xlsx pasted.txt --spread sd=5"),
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) != 2 {
				return fault.Input("compare needs two files: first the rerun, then the published table")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, files []string) error {
			if markdown && a.JSON {
				return fault.Input("give --json or --markdown, not both")
			}
			result, err := a.compare(files[0], files[1], table, rule)
			switch {
			case err != nil:
				return err
			case a.JSON:
				err = PrintJSON(a, result)
			case markdown:
				a.Printf("%s", result.Markdown())
			default:
				a.printComparison(result)
			}
			if err == nil && !result.Agree {
				return No(result.Summary())
			}
			return err
		},
	}
	cmd.Flags().StringVar(&table, "table", "", "the table's `LABEL` or number, if the file has several")
	cmd.Flags().Var(&rule.Tolerance, "tolerance", "also allow a gap this large: a percentage such as 2%, or an amount such as 0.01")
	cmd.Flags().Var(&rule.Spread, "spread", "allow for sampling error: a ± is a standard error, or a standard deviation over N repeats")
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print the result as Markdown, for a pull request")
	return cmd
}

func (a *App) compare(rerunPath, publishedPath, table string, rule compare.Rule) (*compare.Result, error) {
	rerun, err := tablefile.Read(rerunPath)
	if err != nil {
		return nil, err
	}
	published, err := tablefile.Read(publishedPath)
	if err != nil {
		return nil, err
	}
	result, err := compare.Files(rerun, published, table, rule)
	if choice := (compare.ChoiceError{}); errors.As(err, &choice) {
		for _, line := range append(append(choice.Lines(), published.Notes...), rerun.Notes...) {
			a.Logf("%s", tables.Printable(line))
		}
		return nil, fault.Input("%w: choose one with --table and its label or number", err)
	}
	return result, err
}

func (a *App) printComparison(r *compare.Result) {
	for _, sentence := range r.Preamble() {
		a.Prose(0, "%s", sentence)
	}
	if table := r.Table(a.Width()); table != "" {
		a.Printf("\n%s", table)
	}
	a.Printf("\n")
	if r.Agree {
		a.Printf("%s.\n", compare.Capital(r.Summary()))
		return
	}
	for _, line := range r.Differences() {
		a.Printf("%s\n", tables.Printable(line))
	}
	for i, sentence := range r.Advice() {
		if i == 0 {
			a.Printf("\n")
		}
		a.Prose(0, "%s", sentence)
	}
}
