package commands

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/pipeline/artifact"
	"phaselab/pipeline/experiment"
	"phaselab/stages/descent"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/forecast"
	"phaselab/tables"
)

// maxRiskRows bounds the table, and with it the work.
const maxRiskRows = 10_000

// weightAssumption is what a risk assumes about w*, which a spectrum alone does not fix.
const weightAssumption = "The true weights w* have norm 1 and are spread evenly over the eigenvectors of Σ, which also gives the mean MSE over a random direction. For another norm, multiply the bias by ‖w*‖²."

type riskFlags struct {
	covariance, file, ns string
	d                    int
	kappa, noise         float64
}

// Risk is the command that evaluates the second paper's theory for any spectrum.
func Risk(a *artifact.App) *cobra.Command {
	var f riskFlags
	cmd := &cobra.Command{
		Use:   "risk {--d D | --eigenvalues FILE}",
		Short: "Predict the MSE of least-norm regression against the number of samples",
		Long: `Predict the MSE of least-norm regression, its bias and variance, and its implicit ridge penalty
against the number of samples n, by Theorems 1 and 2 of the double-descent paper.
The table and its plot are also written to --out, by default results/runs/risk.

` + strings.ReplaceAll(weightAssumption, ", which", ",\nwhich"),
		Example: `  phaselab risk --d 100 --kappa 1e5
  phaselab risk --covariance diag_poly --d 1000 --noise 0.01 --n 100:2000:100
  phaselab risk --eigenvalues spectrum.csv --n 50,100,200 --json`,
		Args: cobra.NoArgs, Annotations: artifact.UsesOut,
		RunE: func(cmd *cobra.Command, _ []string) error {
			curve, err := f.predict(cmd.Context(), cmd.Flags().Changed)
			if err != nil {
				return err
			}
			return showRisk(cmd.Context(), a, curve)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.covariance, "covariance", "geometric", "named spectrum: geometric, isotropic, diag_exp, diag_linear, diag_poly or diag_poly_2")
	flags.IntVar(&f.d, "d", 0, "number of features of a named spectrum")
	flags.Float64Var(&f.kappa, "kappa", 1, "condition number of the geometric spectrum")
	flags.StringVar(&f.file, "eigenvalues", "", "text or CSV file with the eigenvalues of Σ, in a column or a row")
	flags.Float64Var(&f.noise, "noise", 1, "variance σ² of the noise (not its standard deviation)")
	flags.StringVar(&f.ns, "n", "", "numbers of samples: a list of N, FROM:TO or FROM:TO:STEP (default 1, and steps of d/10 up to 2d)")
	return cmd
}

func (f riskFlags) predict(ctx context.Context, given func(flag string) bool) (c riskCurve, err error) {
	var ns []int
	switch named := given("covariance") || given("d") || given("kappa"); {
	case named && given("eigenvalues"):
		return c, fault.Input("--eigenvalues gives the whole spectrum, so it goes without --covariance, --d and --kappa")
	case !given("d") && f.file == "":
		return c, fault.Input("give --d for a named spectrum, or --eigenvalues FILE")
	case given("n"):
		if ns, err = parseCounts(f.ns); err != nil {
			return c, err
		}
	}
	if err := (experiment.Keys{descent.Noise}).Check(descent.Noise.Is(f.noise)); err != nil {
		return c, err
	}
	tau, words, err := f.eigenvalues(given("kappa"))
	if err != nil {
		return c, err
	}
	c = riskCurve{Covariance: words, D: len(tau), Noise: f.noise, Assumption: weightAssumption}
	err = c.evaluate(ctx, forecast.NewModel(tau), ns)
	return c, err
}

func (f riskFlags) eigenvalues(kappaGiven bool) (tau []float64, words string, err error) {
	if f.file != "" {
		return readEigenvalues(f.file)
	}
	s := descent.D.Is(f.d).With(descent.Covariance.Is(covariance.Name(f.covariance)))
	if kappaGiven {
		s = s.With(descent.Kappa.Is(f.kappa))
	}
	spectrum, err := descent.SpectrumOf(s)
	if err := cmp.Or(experiment.Keys{descent.Covariance, descent.D, descent.Kappa}.Check(s), err); err != nil {
		return nil, "", fault.Input("%w", err)
	}
	if words = fmt.Sprintf("the %s spectrum", spectrum.Name); spectrum.Kappa > 0 {
		words += fmt.Sprintf(" with κ = %g, scaled to tr Σ⁻¹ = d", spectrum.Kappa)
	}
	return spectrum.Eigenvalues(), words, nil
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

func showRisk(ctx context.Context, a *artifact.App, curve riskCurve) (err error) {
	r := curve.result()
	if curve.Out, err = a.Save(ctx, "risk", r); err != nil {
		return err
	}
	if a.JSON {
		return artifact.PrintJSON(a, curve)
	}
	a.Printf("%s\n%s", tables.Printable(r.Caption), r.Table.Text(a.Width()))
	for _, note := range r.Notes {
		a.Prose(0, "%s", note)
	}
	a.Logf("the table and its plot are in %s", curve.Out)
	return nil
}
