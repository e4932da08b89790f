package cli

import (
	"context"
	"math"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/stages"
	"phaselab/stages/shuffled/model"
	"phaselab/tables"
)

// A settingFlags is one setting of the first paper, as flags.
type settingFlags struct {
	n, m       int
	spectrum   []float64
	errorLevel float64
}

func (s *settingFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&s.n, "n", 0, "rows")
	flags.IntVar(&s.m, "m", 0, "columns of Y")
	flags.Float64SliceVar(&s.spectrum, "spectrum", nil, "singular values of B, in equal blocks, such as 1,0.5; the first ones take any spare columns")
	flags.Lookup("spectrum").DefValue = "1"
	flags.Float64Var(&s.errorLevel, "error-level", stages.DefaultErrorLevel, "share of trials that may fail")
}

func (s *settingFlags) setting(cmd *cobra.Command) stages.Setting {
	return stages.Setting{N: given(cmd, "n", &s.n), M: given(cmd, "m", &s.m), Spectrum: s.spectrum, ErrorLevel: &s.errorLevel}
}

// given returns a flag's value, or nil if the flag was not used.
func given[T any](cmd *cobra.Command, flag string, value *T) *T {
	if cmd.Flags().Changed(flag) {
		return value
	}
	return nil
}

func (a *app) simulateCommand() *cobra.Command {
	var (
		flags                     settingFlags
		design, signal, estimator string
		trials, p, moved          int
		snr                       float64
	)
	cmd := &cobra.Command{
		Use:   "simulate --n N --m M [--p P --moved H --snr S]",
		Short: "Measure the oracle's threshold, or how well an estimator does, at one setting",
		Long: `Measure the snr that the oracle estimator needs. With --moved or --snr, measure instead how often
an estimator matches every row, and the share of rows that it matches.`,
		Example: `  phaselab simulate --n 600 --m 100 --spectrum 1,0.5 --design uniform
  phaselab simulate --n 500 --p 100 --moved 200 --snr 10
  phaselab simulate --n 500 --m 20 --snr 2 --estimator oracle`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s := flags.setting(cmd)
			s.Design, s.Signal = given(cmd, "design", new(model.Design(design))), given(cmd, "signal", new(model.Signal(signal)))
			s.Trials, s.P, s.Moved, s.SNR = given(cmd, "trials", &trials), given(cmd, "p", &p), given(cmd, "moved", &moved), given(cmd, "snr", &snr)
			s.Estimator, s.ErrorLevel = given(cmd, "estimator", new(stages.Estimator(estimator))), given(cmd, "error-level", s.ErrorLevel)
			if s.Moved == nil && s.SNR == nil && (s.Estimator == nil || *s.Estimator == stages.Oracle) {
				return a.simulate(cmd.Context(), s)
			}
			return a.simulateEstimator(cmd.Context(), s)
		},
	}
	flags.add(cmd)
	a.executor.add(cmd)
	cmd.Flags().StringVar(&design, "design", string(model.Gauss), "law of X: gauss, uniform, rademacher, student-t[:DEGREES] or correlated[:RHO]")
	cmd.Flags().IntVar(&trials, "trials", 0, "trials (default: the profile's)")
	cmd.Flags().IntVar(&p, "p", 0, "columns of X (each of m and p defaults to the other)")
	cmd.Flags().IntVar(&moved, "moved", 0, "number of rows out of place")
	cmd.Flags().Float64Var(&snr, "snr", 0, "signal-to-noise ratio (default: no noise)")
	cmd.Flags().StringVar(&estimator, "estimator", "", "oracle, paper or alternating (default: paper with --moved, else oracle)")
	cmd.Flags().StringVar(&signal, "signal", string(model.Diagonal), "kind of B: diagonal or gaussian")
	return cmd
}

type performance struct {
	Estimator  stages.Estimator `json:"estimator"`
	Recovery   tables.Number    `json:"recovery"`
	RecoverySE tables.Number    `json:"recovery_se"`
	Low        tables.Number    `json:"recovery_low"`
	High       tables.Number    `json:"recovery_high"`
	Matched    tables.Number    `json:"matched"`
	MatchedSE  tables.Number    `json:"matched_se"`
}

func (a *app) simulateEstimator(ctx context.Context, s stages.Setting) error {
	switch {
	case s.ErrorLevel != nil:
		return fault.Input("--error-level places a threshold; at a given --moved or --snr the error rate is measured instead")
	case s.Spectrum != nil && s.Signal != nil && *s.Signal == model.Gaussian:
		return fault.Input("--spectrum is for a diagonal B; a Gaussian B has singular values of its own")
	case s.Estimator == nil && s.Moved == nil:
		s.Estimator = new(stages.Oracle)
	case s.Estimator == nil:
		s.Estimator = new(stages.Paper)
	}
	builder := a.newBuilder()
	result, err := builder.Performance(s)
	if err != nil {
		return err
	}
	if err := a.execute(ctx, builder.Graph, blueprint{Performance: &s}); err != nil {
		return err
	}
	r := result()
	if a.json {
		return printJSON(a, performance{*s.Estimator, r.Recovery.Value, r.Recovery.SE, tables.Number(r.Low), tables.Number(r.High), r.Matched.Value, r.Matched.SE})
	}
	a.printf("recovery rate: %s (95%% band %.3f to %.3f)\nshare of rows matched: %s\n", r.Recovery.Text(0), r.Low, r.High, r.Matched.Text(0))
	if s.SNR == nil {
		r.Caption = "There is no noise. " + r.Caption
	}
	a.printProse(0, "%s", r.Caption)
	return nil
}

type simulation struct {
	Threshold tables.Number `json:"threshold"`
	SE        tables.Number `json:"se"`
	Note      string        `json:"note,omitempty"`
}

// finite returns v, or the Number that JSON prints as null.
func finite(v float64) tables.Number {
	if math.IsInf(v, 0) {
		return tables.Absent()
	}
	return tables.Number(v)
}

func (a *app) simulate(ctx context.Context, setting stages.Setting) error {
	builder := a.newBuilder()
	threshold, err := builder.Threshold(setting)
	if err != nil {
		return err
	}
	if err := a.execute(ctx, builder.Graph, blueprint{Threshold: &setting}); err != nil {
		return err
	}
	cell, method := threshold()
	if a.json {
		return printJSON(a, simulation{finite(float64(cell.Value)), cell.SE, cell.Note})
	}
	a.printf("threshold snr: %s\n", cell.Text(0))
	if cell.Note != "" {
		a.printProse(0, "%s", cell.Note)
	}
	a.printProse(0, "%s", method)
	return nil
}
