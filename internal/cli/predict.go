package cli

import (
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/stages"
	"phaselab/tables"
)

func (a *app) predictCommand() *cobra.Command {
	var (
		flags    settingFlags
		p, moved int
	)
	cmd := &cobra.Command{
		Use:   "predict --n N --m M",
		Short: "Predict the snr needed to match every row, without running trials",
		Example: `  phaselab predict --n 500 --m 20 --error-level 0.01     B is known
  phaselab predict --n 500 --m 100 --p 100 --moved 250   B is not`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setting := flags.setting(cmd)
			setting.P = given(cmd, "p", &p)
			switch {
			case cmd.Flags().Changed("moved"):
				return a.predictBlind(setting, moved)
			case setting.P != nil:
				return fault.Input("--p is for the non-oracle prediction, which also needs --moved")
			}
			return a.predictOracle(setting)
		},
	}
	flags.add(cmd)
	cmd.Flags().IntVar(&p, "p", 0, "columns of X, with --moved (default m)")
	cmd.Flags().IntVar(&moved, "moved", 0, "number of rows out of place; predicts for an unknown B")
	return cmd
}

type oraclePrediction struct {
	Cycles  tables.Number `json:"cycles"`
	Bound   tables.Number `json:"bound"`
	Prop1   tables.Number `json:"prop1"`
	Prop2   tables.Number `json:"prop2"`
	Lemma1  tables.Number `json:"lemma1"`
	Remark4 tables.Number `json:"remark4"`
	Note    string        `json:"note,omitempty"`
}

func (a *app) predictOracle(setting stages.Setting) error {
	p, err := stages.PredictOracle(setting)
	if err != nil {
		return err
	}
	if a.json {
		return printJSON(a, oraclePrediction{finite(p.Cycles), finite(p.Bound), finite(p.Prop1), finite(p.Prop2), finite(p.Lemma1), finite(p.Remark4), p.Caveat})
	}
	a.printf("snr needed to match every row in %.6g%% of draws, with B known and X Gaussian:\n", 100*(1-*setting.ErrorLevel))
	a.printSNR("best estimate", p.Cycles, "corrected cycle count")
	a.printSNR("guaranteed", roundUp(p.Bound), "bound from all cycles")
	if p.Caveat != "" {
		a.printProse(0, "%s", p.Caveat)
	}
	a.printf("The paper's predictions, which take no error level:\n")
	a.printSNR("Proposition 1", p.Prop1, "equation (14)")
	a.printSNR("Proposition 2", p.Prop2, "Gaussian approximation (17)")
	a.printSNR("Lemma 1", p.Lemma1, "(11) solved exactly")
	a.printSNR("Remark 4", p.Remark4, "n^(4/m) - 1, for B = I")
	return nil
}

type blindPrediction struct {
	Equation20 tables.Number `json:"equation20"`
	Prop3      tables.Number `json:"prop3"`
	Pole       tables.Number `json:"pole"`
	Oracle     tables.Number `json:"oracle"`
	Accuracy   string        `json:"accuracy"`
}

func (a *app) predictBlind(setting stages.Setting, moved int) error {
	p, err := stages.PredictBlind(setting, moved)
	if err != nil {
		return err
	}
	if a.json {
		return printJSON(a, blindPrediction{finite(p.Equation20), finite(p.Prop3), finite(p.Pole), finite(p.Oracle), stages.BlindAccuracy})
	}
	a.printf("snr needed to match every row, with B unknown and %d of %d rows moved:\n", moved, *setting.N)
	a.printSNR("equation (20)", p.Equation20, "ignores m and B")
	a.printSNR("Proposition 3", p.Prop3, "with every term of Theorem 3")
	a.printSNR("with B known", p.Oracle, fmt.Sprintf("corrected cycle count at %.6g%% error; the others take no error level", 100**setting.ErrorLevel))
	a.printf("By (20), no snr is enough once a share %.3f of the rows has moved.\n", p.Pole)
	a.printProse(0, "These are rough. %s", stages.BlindAccuracy)
	return nil
}

// snrDigits is the number of significant digits of a printed snr.
const snrDigits = 4

// roundUp keeps a guarantee true in print.
func roundUp(snr float64) float64 {
	if snr == 0 {
		return 0
	}
	unit := math.Pow10(int(math.Floor(math.Log10(snr))) + 1 - snrDigits)
	return math.Ceil(snr/unit) * unit
}

func (a *app) printSNR(name string, snr float64, source string) {
	text := strconv.FormatFloat(snr, 'g', snrDigits, 64)
	switch {
	case math.IsNaN(snr):
		text = "unknown"
	case math.IsInf(snr, 1):
		text = "infinite"
	case snr == 0:
		text = "any"
	}
	a.printf("  %-14s %-10s %s\n", name, text, source)
}
