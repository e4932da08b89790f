package commands

import (
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/pipeline/artifact"
	"phaselab/stages/shuffled/checks"
	"phaselab/stages/shuffled/cycles"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/rivals"
	"phaselab/stages/shuffled/theory"
	"phaselab/tables"
)

// Predict is the command that gives the formulas' thresholds for one setting of shuffled regression.
func Predict(a *artifact.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict --n N --m M",
		Short: "Predict the snr needed to match every row, without running trials",
		Example: `  phaselab predict --n 500 --m 20 --error-level 0.01     B is known
  phaselab predict --n 500 --m 100 --p 100 --moved 250   B is not`,
		Args: cobra.NoArgs,
	}
	keys := newSettingFlags(cmd)
	bind(keys, measures.P, cmd.Flags().Int, "p", 0, "columns of X, with --moved (default m)")
	moved := cmd.Flags().Int("moved", 0, "number of rows out of place; predicts for an unknown B")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, unknownB := keys.setting(), cmd.Flags().Changed("moved")
		switch law, err := measures.Law(s); {
		case measures.P.Given(s) && !unknownB:
			return fault.Input("--p is for the non-oracle prediction, which also needs --moved")
		case err != nil:
			return fault.Input("%w", err)
		case unknownB:
			return predictBlind(a, law, *moved, measures.Level(s))
		default:
			return predictOracle(a, law, measures.Level(s))
		}
	}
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

func predictOracle(a *artifact.App, law model.Regression, level float64) error {
	const exactRows, checkedLevel = 3, 0.5
	var caveat string
	if law.N > exactRows && level > checkedLevel {
		caveat = "Above an error level of 50% the best estimate is rough, and it may not exist: use simulate."
	}
	n, m, spectrum := law.N, law.M, law.Spectrum
	count := cycles.New(n, m, spectrum)
	best, bound := count.Threshold(level), count.BoundThreshold(level)
	prop1, prop2, lemma1, remark4 := theory.Prop1(n, m, spectrum), theory.Prop2(n, m, spectrum), theory.Lemma1(n, m, spectrum), theory.Remark4(n, m, spectrum)
	if a.JSON {
		return artifact.PrintJSON(a, oraclePrediction{finite(best), finite(bound), finite(prop1), finite(prop2), finite(lemma1), finite(remark4), caveat})
	}
	a.Printf("snr needed to match every row in %.6g%% of draws, with B known and X Gaussian:\n", 100*(1-level))
	printSNR(a, "best estimate", best, "corrected cycle count")
	printSNR(a, "guaranteed", roundUp(bound), "bound from all cycles")
	if caveat != "" {
		a.Prose(0, "%s", caveat)
	}
	a.Printf("The paper's predictions, which take no error level:\n")
	printSNR(a, "Proposition 1", prop1, "equation (14)")
	printSNR(a, "Proposition 2", prop2, "Gaussian approximation (17)")
	printSNR(a, "Lemma 1", lemma1, "(11) solved exactly")
	printSNR(a, "Remark 4", remark4, "n^(4/m) - 1, for B = I")
	return nil
}

type blindPrediction struct {
	SNR        tables.Number `json:"snr"`
	MaxMoved   tables.Number `json:"max_moved"`
	Note       string        `json:"note,omitempty"`
	Equation20 tables.Number `json:"equation20"`
	Prop3      tables.Number `json:"prop3"`
	Pole       tables.Number `json:"pole"`
	Oracle     tables.Number `json:"oracle"`
	Accuracy   string        `json:"accuracy"`
}

// byRivals returns our prediction, or NaN where there is none. The note explains any snr but a positive number.
func byRivals(law model.Regression, moved int, level float64) (snr, maxMoved float64, note string) {
	setting, unchecked := rivals.SettingOf(law)
	if unchecked != "" {
		return math.NaN(), math.NaN(), fmt.Sprintf("There is no best estimate here, as %s: use simulate.", unchecked)
	}
	snr, most := setting.Threshold(moved, level)
	switch {
	case math.IsInf(snr, 1):
		note = "With so many rows moved, errors are too common even without noise."
	case snr == 0:
		note = "The estimator favours leaving rows in place, so with none moved it needs no signal."
	}
	return snr, float64(most), note
}

func predictBlind(a *artifact.App, law model.Regression, moved int, level float64) error {
	if moved < 0 || moved == 1 || moved > law.N {
		return fault.Input("moved is %d; it must be 0, or a number of rows from 2 to n = %d", moved, law.N)
	}
	best, maxMoved, note := byRivals(law, moved, level)
	equation20, prop3, pole := math.NaN(), math.NaN(), theory.Pole(law.N, law.P)
	if tauH := float64(moved) / float64(law.N); moved > 0 { // both take log h
		equation20 = theory.Equation20(law.N, law.P, tauH)
		prop3 = theory.Blind{N: law.N, P: law.P, M: law.M, Spectrum: law.Spectrum, TauH: tauH}.Prop3()
	}
	// Columns beyond B's rank do not affect the oracle, but the snr is an average over all m.
	rank := min(law.P, law.M)
	oracle := cycles.New(law.N, rank, law.Spectrum).Threshold(level) * float64(rank) / float64(law.M)
	if a.JSON {
		return artifact.PrintJSON(a, blindPrediction{finite(best), finite(maxMoved), note, finite(equation20), finite(prop3), finite(pole), finite(oracle), checks.BlindAccuracy})
	}
	a.Printf("snr needed to match every row in %.6g%% of draws, with B unknown and %d of %d rows moved:\n", 100*(1-level), moved, law.N)
	printSNR(a, "best estimate", best, "count of rival matchings, for estimator (18) and Gaussian X")
	printSNR(a, "with B known", oracle, "corrected cycle count")
	if note != "" {
		a.Prose(0, "%s", note)
	}
	if !math.IsNaN(maxMoved) {
		a.Printf("Without noise, up to %.0f rows may move: a share of %.3f.\n", maxMoved, maxMoved/float64(law.N))
	}
	a.Printf("The paper's predictions, which take no error level:\n")
	printSNR(a, "equation (20)", equation20, "ignores m and B")
	printSNR(a, "Proposition 3", prop3, "with every term of Theorem 3")
	a.Printf("By (20), no snr is enough once a share %.3f of the rows has moved.\n", pole)
	a.Prose(0, "These are rough. %s", checks.BlindAccuracy)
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

func printSNR(a *artifact.App, name string, snr float64, source string) {
	text := strconv.FormatFloat(snr, 'g', snrDigits, 64)
	switch {
	case math.IsNaN(snr):
		text = "unknown"
	case math.IsInf(snr, 1):
		text = "infinite"
	case snr == 0:
		text = "any"
	}
	a.Printf("  %-14s %-10s %s\n", name, text, source)
}
