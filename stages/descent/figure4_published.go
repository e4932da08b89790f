package descent

import (
	"slices"

	"phaselab/internal/sheet"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/discrepancy"
	"phaselab/stages/descent/projection"
)

var figure4Points = figureFile{
	words: []string{"quantity", "profile"}, numbers: []string{"n_over_d", "d", "value", "band_lo", "band_hi"}, x: "d",
	parse: func(record sheet.Record, v []float64) (string, estimate.Estimate, error) {
		c := curve{quantity: projection.Quantity(word(record, "quantity")), covariance: covariance.Name(word(record, "profile")), ratio: v[0]}
		// Half a 95% band is taken for 1.96 standard errors. For the norm of a matrix, that is on the safe side.
		e := estimate.WithError(v[2], (v[4]-v[3])/2/estimate.Z95)
		switch {
		case !slices.Contains(quantities, c.quantity):
			return "", e, record.Errorf("quantity is %q; it must be variance or bias", c.quantity)
		case !slices.Contains(covariance.Decays, c.covariance):
			return "", e, record.Errorf("profile is %q; it must be one of %v", c.covariance, covariance.Decays)
		case e.Value <= 0:
			return "", e, record.Errorf("value is %g; a discrepancy is positive", e.Value)
		case e.SE < 0:
			return "", e, record.Errorf("band_lo is above band_hi")
		}
		return c.label(), e, nil
	},
}

func figure4Checks(file *verdict.Sheet, name string, ours experiment.Result) ([]verdict.Check, error) {
	return figure4Points.checks(file, name, ours, compareDiscrepancy)
}

func compareDiscrepancy(ours estimate.Estimate, theirs publishedPoint) (verdict.Comparison, bool) {
	// The paper's precision is a share of the value, and some bands are drawn far narrower than their points' scatter.
	// So none is taken to beat its stopping rule, and the share is of our value, which is the better known.
	theirs.SE = ours.Value * max(theirs.SE/theirs.Value, discrepancy.Within/estimate.Z95)
	c := verdict.Compare(ours, theirs.Estimate)
	if word(theirs.source, "quantity") == string(projection.Bias) {
		// Noise raises the norm of a mean, as descent-protocol shows. It may do so by up to the paper's stated precision.
		c = c.Between(-discrepancy.Within*ours.Value, 0)
	}
	return c, true
}

// readFigure4Run reads the CSV that a run wrote, which has the form of the published file.
func readFigure4Run(file *verdict.Sheet) ([]verdict.Number, error) {
	points, err := figure4Points.read(file)
	numbers := make([]verdict.Number, len(points))
	for i, p := range points {
		numbers[i] = pointOf(p.curve, p.x, p.Estimate)
	}
	return numbers, err
}
