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
		case e.SE < 0:
			return "", e, record.Errorf("band_lo is above band_hi")
		}
		return c.label(), e, nil
	},
}

var heavyTail = verdict.Correction{
	Name: "heavy-tail",
	Text: "At d = 10 and n = 8 the trace has infinite variance, so a plain average usually falls short and its bootstrap band is too narrow. Figure 4's variance is a quarter too low there for diag_linear and diag_poly.",
}

type pinnedPoint struct {
	curve string
	d     int
	value float64
}

// shortfalls gives, for those two points, our value from a million trials.
var shortfalls = map[pinnedPoint]float64{
	{"variance, diag_linear, n/d 0.8", 10, 2.2986}: 3.08,
	{"variance, diag_poly, n/d 0.8", 10, 1.9031}:   2.50,
}

func figure4Checks(file *verdict.Sheet, name string, ours experiment.Result) ([]verdict.Check, error) {
	return figure4Points.checks(file, name, ours, func(ours verdict.Number, theirs publishedPoint) verdict.Check {
		// Some bands are drawn far too narrow, so none is taken to beat the paper's own stopping rule.
		theirs.SE = max(theirs.SE, discrepancy.Within*theirs.Value/estimate.Z95)
		e := verdict.EstimateOf(ours.Cell)
		check := ours.Check(verdict.Printed, experiment.TableCell(theirs.Estimate).Text(0), verdict.Compare(e, theirs.Estimate))
		check.Detail = ours.Note
		if long, ok := shortfalls[pinnedPoint{theirs.curve, theirs.x, theirs.Value}]; ok && e.Note == "" {
			check.Comparisons = append(check.Comparisons, verdict.Fact(false))
			check = check.Pinned(heavyTail, verdict.Against(e, long))
		}
		return check
	})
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
