package cli

import (
	"context"
	"math"

	"github.com/spf13/cobra"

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
	flags.Float64SliceVar(&s.spectrum, "spectrum", nil, "singular values of B, in equal blocks, such as 1,0.5; the first ones take any spare columns (default 1)")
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
		flags  settingFlags
		design string
		trials int
	)
	cmd := &cobra.Command{
		Use:     "simulate --n N --m M",
		Short:   "Measure the snr that the oracle estimator needs at one setting",
		Example: "  phaselab simulate --n 600 --m 100 --spectrum 1,0.5 --design uniform",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setting := flags.setting(cmd)
			setting.Design, setting.Trials = new(model.Design(design)), given(cmd, "trials", &trials)
			return a.simulate(cmd.Context(), setting)
		},
	}
	flags.add(cmd)
	cmd.Flags().StringVar(&design, "design", string(model.Gauss), "law of X's entries: gauss or uniform")
	cmd.Flags().IntVar(&trials, "trials", 0, "trials (default: the profile's)")
	return cmd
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
	if err := a.compute(ctx, builder.Graph); err != nil {
		return err
	}
	cell, method := threshold()
	if a.json {
		return printJSON(a, simulation{finite(float64(cell.Value)), cell.SE, cell.Note})
	}
	a.printf("threshold snr: %s\n", cell.Text(0))
	if cell.Note != "" {
		a.printf("%s\n", cell.Note)
	}
	a.printf("%s\n", method)
	return nil
}
