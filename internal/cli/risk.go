package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/stages"
	"phaselab/tables"
)

// maxRiskRows bounds the table, and with it the work.
const maxRiskRows = 10_000

func (a *app) riskCommand() *cobra.Command {
	var (
		covariance, file, ns string
		d                    int
		kappa, noise         float64
	)
	cmd := &cobra.Command{
		Use:   "risk {--d D | --eigenvalues FILE}",
		Short: "Predict the MSE of least-norm regression against the number of samples",
		Long: `Predict the MSE of least-norm regression, its bias and variance, and its implicit ridge penalty
against the number of samples n, by Theorems 1 and 2 of the double-descent paper.
The table and its plot are also written to --out, by default results/runs/risk.

` + strings.ReplaceAll(stages.WeightAssumption, ", which", ",\nwhich"),
		Example: `  phaselab risk --d 100 --kappa 1e5
  phaselab risk --covariance diag_poly --d 1000 --noise 0.01 --n 100:2000:100
  phaselab risk --eigenvalues spectrum.csv --n 50,100,200 --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			s := stages.Setting{Covariance: given(cmd, "covariance", &covariance), D: given(cmd, "d", &d), Kappa: given(cmd, "kappa", &kappa), Noise: &noise}
			query := stages.RiskQuery{Setting: s, File: file}
			switch named := s.Covariance != nil || s.D != nil || s.Kappa != nil; {
			case named && cmd.Flags().Changed("eigenvalues"):
				return fault.Input("--eigenvalues gives the whole spectrum, so it goes without --covariance, --d and --kappa")
			case s.D == nil && file == "":
				return fault.Input("give --d for a named spectrum, or --eigenvalues FILE")
			case cmd.Flags().Changed("n"):
				if query.N, err = parseCounts(ns); err != nil {
					return err
				}
			}
			return a.risk(cmd.Context(), query)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&covariance, "covariance", "geometric", "named spectrum: geometric, isotropic, diag_exp, diag_linear, diag_poly or diag_poly_2")
	flags.IntVar(&d, "d", 0, "number of features of a named spectrum")
	flags.Float64Var(&kappa, "kappa", 1, "condition number of the geometric spectrum")
	flags.StringVar(&file, "eigenvalues", "", "text or CSV file with the eigenvalues of Σ, in a column or a row")
	flags.Float64Var(&noise, "noise", 1, "variance σ² of the noise (not its standard deviation)")
	flags.StringVar(&ns, "n", "", "numbers of samples: a list of N, FROM:TO or FROM:TO:STEP (default 1, and steps of d/10 up to 2d)")
	return cmd
}

// parseCounts reads a list such as "5,10:20,50:500:50".
func parseCounts(text string) ([]int, error) {
	var counts []int
	for part := range strings.SplitSeq(text, ",") {
		var v []int
		for word := range strings.SplitSeq(part, ":") {
			word = strings.TrimSpace(word)
			number, err := strconv.ParseFloat(word, 64)
			// A leading zero is a thousands separator's doing, as in 1,000.
			if err != nil || !(number >= 1 && number <= 1e9) || number != float64(int(number)) || word[0] == '0' {
				return nil, fault.Input("--n has %q; it takes whole numbers from 1 to 1e9, as in 50,100,200 or 10:200:10", word)
			}
			v = append(v, int(number))
		}
		from, to, step := v[0], v[min(1, len(v)-1)], 1
		if len(v) == 3 {
			step = v[2]
		}
		switch {
		case len(v) > 3 || to < from || len(v) == 3 && step > to-from && to > from:
			return nil, fault.Input("--n has %q; a range is FROM:TO or FROM:TO:STEP, with FROM ≤ TO and a step that fits between them", part)
		case len(counts)+(to-from)/step >= maxRiskRows:
			return nil, fault.Input("--n lists more than %d values; give a step, as in FROM:TO:STEP", maxRiskRows)
		}
		for n := from; n <= to; n += step {
			counts = append(counts, n)
		}
	}
	return counts, nil
}

type riskSummary struct {
	Covariance string      `json:"covariance"`
	D          int         `json:"d"`
	Noise      float64     `json:"noise"`
	Assumption string      `json:"assumption"`
	Points     []riskPoint `json:"points"`
	Out        string      `json:"out"`
}

type riskPoint struct {
	N        int     `json:"n"`
	MSE      float64 `json:"mse"`
	Bias     float64 `json:"bias"`
	Variance float64 `json:"variance"`
	Ridge    float64 `json:"ridge"`
}

func (a *app) risk(ctx context.Context, query stages.RiskQuery) error {
	curve, err := stages.PredictRisk(ctx, query)
	if err != nil {
		return err
	}
	o := curve.Output()
	j := job{graph: a.newBuilder().Graph, dir: a.outDir(o.Name), outputs: []stages.Pending{{Name: o.Name, Finish: func() stages.Output { return o }}}}
	if _, err := a.save(ctx, j); err != nil {
		return err
	}
	if err := a.saveSummaries(j.dir); err != nil {
		return err
	}
	if a.json {
		summary := riskSummary{Covariance: curve.Covariance, D: curve.D, Noise: curve.Noise, Assumption: stages.WeightAssumption, Out: string(j.dir.Dir)}
		for _, p := range curve.Points {
			summary.Points = append(summary.Points, riskPoint{p.N, p.MSE(), p.Bias, p.Variance, p.Ridge})
		}
		return printJSON(a, summary)
	}
	a.printf("%s\n%s", tables.Printable(o.Caption), o.Table.Text(a.width()))
	for _, note := range o.Notes {
		a.printProse(0, "%s", note)
	}
	a.logf("the table and its plot are in %s", j.dir)
	return nil
}
