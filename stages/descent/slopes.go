package descent

import (
	"fmt"
	"math"
	"slices"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/descent/projection"
	"phaselab/tables"
)

const (
	claimedSlope = -1
	// slopeRoom is half the way to the neighbouring orders, d^(−1/2) and d^(−3/2). Sampling error
	// is not the standard: terms of order 1/d² bend every curve by more than that.
	slopeRoom = 0.25
)

func slopes(b *experiment.Builder) func() experiment.Result {
	g := b.Grid(b.Load(figure4File))
	return func() experiment.Result {
		r := experiment.Result{Title: "Slopes of the discrepancies against d", Caption: g.Result().Caption, Notes: []string{
			"Least-squares slopes on log axes, ± a standard error from sampling or from the scatter about the line, whichever is larger.",
			"Large d is the upper half of a curve's log range. The last two columns are the ends of that slope's 95% interval.",
		}}
		r.Table = &tables.Table{Corner: "slope", Columns: []tables.Heading{
			{Name: "claimed", Label: "claimed"}, {Name: "all", Label: "all d"}, {Name: "large", Label: "large d"},
			{Name: "low", Label: "95% from"}, {Name: "high", Label: "to"},
		}}
		withError := func(e estimate.Estimate) tables.Cell { // The interval has columns of its own.
			e.Band = nil
			return experiment.TableCell(e)
		}
		atLargeD := map[projection.Quantity][]float64{}
		for i, c := range curvesOf(g) {
			all, large := c.slopeFrom(0), c.slopeFrom(math.Sqrt(c.cells[0].X.Number*c.cells[len(c.cells)-1].X.Number))
			r.Table.Rows = append(r.Table.Rows, tables.Row{
				Heading: c.heading(), Decimals: 3, Rule: i > 0 && atLargeD[c.quantity] == nil,
				Cells: []tables.Cell{exactCell(claimedSlope), withError(all), withError(large), tables.Derived(large.Band.Low, 3), tables.Derived(large.Band.High, 3)},
			})
			atLargeD[c.quantity] = append(atLargeD[c.quantity], large.Value)
		}
		for _, quantity := range quantities {
			r.Checks = append(r.Checks, slopeCheck(quantity, atLargeD[quantity]))
		}
		return r
	}
}

func (c curve) slopeFrom(least float64) estimate.Estimate {
	var d []float64
	var values []estimate.Estimate
	for _, cell := range c.cells {
		if cell.X.Number >= least {
			d, values = append(d, cell.X.Number), append(values, cell.Value())
		}
	}
	return estimate.FitPowerLaw(d, values).ExponentWithScatter()
}

func slopeCheck(quantity projection.Quantity, slopes []float64) verdict.Check {
	check := verdict.Claim(verdict.Claimed, string(quantity)+"-slope",
		fmt.Sprintf("On Gaussian rows, the %s discrepancy, which is the share by which that term of Theorem 1 is off, falls as 1/d. The paper conjectures this from its Figure 4.", quantity))
	for _, slope := range slopes {
		check.Comparisons = append(check.Comparisons, verdict.Exactly(slope, claimedSlope).Within(slopeRoom))
	}
	return check.In("Section 5, Figure 4", "as d grows with n/d fixed below 1").
		Saying(fmt.Sprintf("Over the larger d of the figure, the %d curves have slopes from %.2f to %.2f on log axes. A fall as 1/d has slope %d, and we allow %g either way.",
			len(slopes), slices.Min(slopes), slices.Max(slopes), claimedSlope, slopeRoom))
}
