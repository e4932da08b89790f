package commands

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/pipeline/artifact"
	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/model"
	"phaselab/tables"
)

// Simulate is the command that runs one setting of shuffled regression.
func Simulate(a *artifact.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate --n N --m M [--p P --moved H --snr S]",
		Short: "Measure the oracle's threshold, or how well an estimator does, at one setting",
		Long: `Measure the snr that the oracle estimator needs. With --moved or --snr, measure instead how often
an estimator matches every row, and the share of rows that it matches.`,
		Example: `  phaselab simulate --n 600 --m 100 --spectrum 1,0.5 --design uniform
  phaselab simulate --n 500 --p 100 --moved 200 --snr 10
  phaselab simulate --n 500 --m 20 --snr 2 --estimator oracle`,
		Args: cobra.NoArgs,
	}
	keys, flags := newSettingFlags(cmd), cmd.Flags()
	a.AddExecutorFlags(cmd)
	bind(keys, experiment.Key[string](measures.Design), flags.String, "design", string(model.Gauss), "law of X: gauss, uniform, rademacher, student-t[:DEGREES] or correlated[:RHO]")
	bind(keys, experiment.Trials, flags.Int, "trials", 0, "trials (default: the profile's)")
	bind(keys, measures.P, flags.Int, "p", 0, "columns of X (each of m and p defaults to the other)")
	bind(keys, measures.Moved, flags.Int, "moved", 0, "number of rows out of place")
	bind(keys, measures.SNR, flags.Float64, "snr", 0, "signal-to-noise ratio (default: no noise)")
	bind(keys, measures.Estimator, flags.String, "estimator", "", "one of "+strings.Join(measures.Estimator.Choices, ", ")+" (default: paper with --moved, else oracle)")
	bind(keys, experiment.Key[string](measures.Signal), flags.String, "signal", string(model.Diagonal), "kind of B: diagonal or gaussian")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s := keys.setting()
		if !measures.Moved.Given(s) && !measures.SNR.Given(s) && measures.Estimator.Or(s, measures.Oracle) == measures.Oracle {
			return simulateThreshold(cmd.Context(), a, s)
		}
		return simulateEstimator(cmd.Context(), a, s)
	}
	return cmd
}

type performance struct {
	Estimator  string        `json:"estimator"`
	Recovery   tables.Number `json:"recovery"`
	RecoverySE tables.Number `json:"recovery_se"`
	Low        tables.Number `json:"recovery_low"`
	High       tables.Number `json:"recovery_high"`
	Matched    tables.Number `json:"matched"`
	MatchedSE  tables.Number `json:"matched_se"`
}

func simulateEstimator(ctx context.Context, a *artifact.App, s experiment.Setting) error {
	estimator := measures.Estimator.Or(s, measures.Oracle)
	switch {
	case measures.ErrorLevel.Given(s):
		return fault.Input("--error-level places a threshold; at a given --moved or --snr the error rate is measured instead")
	case measures.Spectrum.Given(s) && measures.Signal.Of(s) == model.Gaussian:
		return fault.Input("--spectrum is for a diagonal B; a Gaussian B has singular values of its own")
	case measures.Moved.Given(s):
		estimator = measures.Estimator.Or(s, measures.Paper)
	}
	results, caption, err := a.Measure(ctx, s.With(measures.Estimator.Is(estimator)), measures.Recovery.Name, measures.Matched.Name)
	if err != nil {
		return err
	}
	recovery, band, matched := experiment.TableCell(results[0]), results[0].Interval(), experiment.TableCell(results[1])
	if a.JSON {
		return artifact.PrintJSON(a, performance{estimator, recovery.Value, recovery.SE, tables.Number(band.Low), tables.Number(band.High), matched.Value, matched.SE})
	}
	a.Printf("recovery rate: %s\nshare of rows matched: %s\n", recovery.Text(0), matched.Text(0))
	if !measures.SNR.Given(s) {
		caption = "There is no noise. " + caption
	}
	a.Prose(0, "%s", caption)
	return nil
}

type simulation struct {
	Threshold tables.Number `json:"threshold"`
	SE        tables.Number `json:"se"`
	Note      string        `json:"note,omitempty"`
}

func simulateThreshold(ctx context.Context, a *artifact.App, s experiment.Setting) error {
	results, caption, err := a.Measure(ctx, s, measures.Threshold.Name)
	if err != nil {
		return err
	}
	cell := experiment.TableCell(results[0])
	if a.JSON {
		return artifact.PrintJSON(a, simulation{finite(results[0].Value), cell.SE, cell.Note})
	}
	a.Printf("threshold snr: %s\n", cell.Text(0))
	if cell.Note != "" {
		a.Prose(0, "%s", cell.Note)
	}
	a.Prose(0, "%s", caption)
	return nil
}
