package descent

import (
	"fmt"
	"math"

	"phaselab/internal/sheet"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/descent/iid"
)

func figure1Curve(panel string, log10Kappa float64) string {
	return fmt.Sprintf("panel %s, κ = %.6g", panel, math.Pow(10, log10Kappa))
}

var figure1Points = figureFile{
	words: []string{"panel"}, numbers: []string{"log10_kappa", "n", "empirical", "halfwidth"}, x: "n",
	parse: func(record sheet.Record, v []float64) (string, estimate.Estimate, error) {
		const errorsInBar = 3
		panel, log10Kappa, value, halfWidth := word(record, "panel"), v[0], v[2], v[3]
		switch {
		case halfWidth < 0:
			return "", estimate.Estimate{}, record.Errorf("halfwidth cannot be negative")
		case panel == "a":
			return figure1Curve(panel, log10Kappa), estimate.WithError(value, halfWidth/errorsInBar), nil
		case panel == "b": // Its bars are not errors of the plotted norm.
			return figure1Curve(panel, log10Kappa), estimate.Exact(value), nil
		}
		return "", estimate.Estimate{}, record.Errorf("panel is %q; it must be a or b", panel)
	},
}

func figure1Checks(file *verdict.Sheet, name string, ours experiment.Result) ([]verdict.Check, error) {
	return figure1Points.checks(file, name, ours, compareRisk)
}

func compareRisk(ours estimate.Estimate, theirs publishedPoint) (verdict.Comparison, bool) {
	const lastDigit = 1e-4 // as read from the figure
	// In panel b for n > d, every trial recovers w*. The norm is then 1 by algebra, and agreement would show nothing.
	if ours.SE == 0 && math.Abs(ours.Value-theirs.Value) < lastDigit {
		return verdict.Comparison{}, false
	}
	if math.IsNaN(theirs.SE) {
		theirs.SE = ours.Std // the spread of our own means of as many trials
	}
	theirs.SE = math.Hypot(theirs.SE, lastDigit/math.Sqrt(12))
	c := verdict.Compare(ours, theirs.Estimate)
	c.Freedom = iid.PaperTrials - 1 // A published error is itself estimated from the paper's few trials.
	return c, true
}
