package commands

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"phaselab/commands/recovery"
	"phaselab/commands/recovery/dataset"
	"phaselab/internal/fault"
	"phaselab/internal/linkage"
	"phaselab/internal/outdir"
	"phaselab/pipeline/artifact"
)

type recoverFlags struct {
	method, coefficients string
	xColumns, yColumns   []string
	blocks, sheets, ids  []string
	movedShare           float64
	headers              []int
}

// Recover is the command that matches the rows of two files.
func Recover(a *artifact.App) *cobra.Command {
	var f recoverFlags
	cmd := &cobra.Command{
		Use:   "recover X.csv Y.csv --out DIR",
		Short: "Find which row of Y belongs to which row of X",
		Long: `Find which row of Y belongs to which row of X, when Y's numbers are roughly linear in X's
and some rows may be out of place. A row moves only when a better partner is shown. If both
files have an ID column, the rows are paired by it and checked. The files are separated text or .xlsx workbooks.

It writes match.csv, joined.csv, coefficients.csv, estimates.csv, suspects.csv, outliers.csv,
diagnostic.png and summary.txt.
If the matching cannot be trusted, the join is named joined-untrusted.csv and the exit status is 3.

--id, --blocks, --sheet and --header take one value for both files, or X's and Y's with a comma between.`,
		Example: `  phaselab sample --out demo
  phaselab recover demo/X.csv demo/Y.csv --out demo/recovered
  phaselab recover merged.xlsx --x-columns age,4-9 --y-columns 10- --out fixed`,
		Args:        cobra.RangeArgs(1, 2),
		Annotations: artifact.UsesOut,
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := f.request(args[0], args[len(args)-1])
			if err != nil {
				return err
			}
			request.Jobs, request.Progress = a.Jobs, progress(a)
			return recoverRows(cmd.Context(), a, request)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.method, "method", "", "alternating (the default), paper for estimator (18), or oracle, which --coefficients implies")
	flags.StringVar(&f.coefficients, "coefficients", "", "`file` of known coefficients, with a row for each column of X: gives the oracle estimator (9)")
	flags.StringArrayVar(&f.xColumns, "x-columns", nil, "`list` of X's columns to regress on: names, numbers and ranges, such as age,4-9")
	flags.StringArrayVar(&f.yColumns, "y-columns", nil, "the same `list` for Y")
	flags.StringSliceVar(&f.blocks, "blocks", nil, "match only rows that share a value in this `column`")
	flags.StringSliceVar(&f.ids, "id", nil, "pair the rows by this `column`, or by their order if it is none (default: an ID column that both files have)")
	flags.Float64Var(&f.movedShare, "moved-share", 0, "the `share` of rows known to be mismatched, such as 0.1: the coefficients are corrected for it")
	flags.StringSliceVar(&f.sheets, "sheet", nil, "`name` or number of the worksheet (default: the one that holds numbers)")
	flags.IntSliceVar(&f.headers, "header", nil, "`line` of the header, or 0 for none (default: found)")
	return cmd
}

// forBoth spreads a flag's values over X and Y.
func forBoth[T any](flag string, values []T, absent T, x, y *T) error {
	switch len(values) {
	case 0:
		*x, *y = absent, absent
	case 1, 2:
		*x, *y = values[0], values[len(values)-1]
	default:
		return fault.Input("--%s has %d values; it takes one for both files, or one for each", flag, len(values))
	}
	return nil
}

func (f recoverFlags) request(xPath, yPath string) (recovery.Request, error) {
	r := recovery.Request{
		X:         recovery.Source{Path: xPath, Columns: strings.Join(f.xColumns, ",")},
		Y:         recovery.Source{Path: yPath, Columns: strings.Join(f.yColumns, ",")},
		Estimator: linkage.Estimator(f.method), Coefficients: f.coefficients, MovedShare: f.movedShare,
	}
	if f.coefficients != "" {
		r.Estimator = cmp.Or(r.Estimator, linkage.Oracle)
	}
	r.Estimator = cmp.Or(r.Estimator, linkage.Alternating)
	switch {
	case !slices.Contains([]linkage.Estimator{linkage.Alternating, linkage.Paper, linkage.Oracle}, r.Estimator):
		return r, fault.Input("--method is %q; it must be alternating, paper or oracle", f.method)
	case (r.Estimator == linkage.Oracle) != (f.coefficients != ""):
		return r, fault.Input("--coefficients goes with the oracle method, which needs it; the method is %s", r.Estimator)
	case slices.Contains(f.blocks, ""):
		return r, fault.Input("--blocks needs a column in each file")
	case slices.Contains(f.ids, "") || len(f.ids) == 2 && (f.ids[0] == recovery.NoID) != (f.ids[1] == recovery.NoID):
		return r, fault.Input("--id needs a column in each file, or none")
	case !(f.movedShare >= 0 && f.movedShare < 1):
		return r, fault.Input("--moved-share is %v; it must be a share from 0 to under 1, such as 0.1 for 10%%", f.movedShare)
	case len(f.headers) > 0 && slices.Min(f.headers) < 0:
		return r, fault.Input("--header takes a line number, or 0 for no header")
	}
	return r, cmp.Or(
		forBoth("blocks", f.blocks, "", &r.X.Block, &r.Y.Block),
		forBoth("id", f.ids, "", &r.X.ID, &r.Y.ID),
		forBoth("sheet", f.sheets, "", &r.X.Tab, &r.Y.Tab),
		forBoth("header", f.headers, dataset.FindHeader, &r.X.HeaderLine, &r.Y.HeaderLine))
}

// progress names each step of a recovery that has run long enough to make one wonder.
func progress(a *artifact.App) func(step string) {
	const patience = time.Second
	start := time.Now()
	last := start
	return func(step string) {
		if time.Since(last) > patience {
			last = time.Now()
			a.Logf("%3.0f s: %s", time.Since(start).Seconds(), step)
		}
	}
}

func recoverRows(ctx context.Context, a *artifact.App, request recovery.Request) error {
	folder, err := outFolder(a, "recover", recovery.OutputNames(), request.X.Path, request.Y.Path, request.Coefficients)
	if err != nil {
		return err
	}
	// Both files stay in memory to the end; the default would let garbage grow as large as they are.
	defer debug.SetGCPercent(debug.SetGCPercent(30))
	join, err := recovery.Run(ctx, request)
	if err != nil {
		return err
	}
	files, err := join.Files(ctx)
	if err != nil {
		return err
	}
	if err := a.LogNotes(folder.Replace(files)); err != nil {
		return err
	}
	summary := join.Summary()
	if a.JSON {
		err = artifact.PrintJSON(a, summary)
	} else {
		a.Printf("%sWrote to %s: %s\n", summary.Text(), a.Out, strings.Join(fileNames(files), ", "))
	}
	if err == nil && !summary.Trusted {
		return artifact.No("the matching is not to be trusted; the best guess is in " + filepath.Join(a.Out, join.JoinedName()))
	}
	return err
}

// outFolder returns --out, once it is known to be safe to write the names there.
func outFolder(a *artifact.App, command string, names []string, inputs ...string) (outdir.Shared, error) {
	folder := outdir.Shared{Dir: outdir.Dir(a.Out), Command: command, Names: names, Inputs: inputs}
	if a.Out == "" {
		return folder, fault.Input("%s needs a folder to write to: add --out DIR", command)
	}
	return folder, folder.Check()
}

func fileNames(files []outdir.File) []string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Path
	}
	return names
}
