package stages

import (
	"fmt"
	"math"
	"slices"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
	"phaselab/stages/descent/projection"
	"phaselab/tables"
)

const (
	claimedSlope = -1
	// slopeRoom is half the way to the neighbouring orders, d^(−1/2) and d^(−3/2). Sampling error
	// is not the standard: terms of order 1/d² bend every curve by more than that.
	slopeRoom = 0.25
)

func (b *Builder) descentSlopes() (Pending, error) {
	return b.onDecays("descent-slopes", func(g grid, _ map[string][]figures.Point, o *Output) {
		o.Title, o.Figure = "Slopes of the discrepancies against d", nil
		o.Notes = []string{
			"Least-squares slopes on log axes, ± a standard error from sampling or from the scatter about the line, whichever is larger.",
			"Large d is the upper half of a curve's log range. The last two columns are the ends of that slope's 95% interval.",
		}
		o.Table = &tables.Table{Corner: "slope", Columns: []tables.Heading{
			{Name: "claimed", Label: "claimed"}, {Name: "all", Label: "all d"}, {Name: "large", Label: "large d"},
			{Name: "low", Label: "95% from"}, {Name: "high", Label: "to"},
		}}
		decays, slopes := decaysOf(g), map[projection.Quantity][]float64{}
		covering := map[projection.Quantity]int{}
		for i, c := range decays {
			all, large := c.slopeFrom(0), c.slopeFrom(math.Sqrt(c.cells[0].x.number*c.cells[len(c.cells)-1].x.number))
			low, high := large.Band.Low, large.Band.High
			slopes[c.quantity] = append(slopes[c.quantity], large.Value)
			if low <= claimedSlope && claimedSlope <= high {
				covering[c.quantity]++
			}
			o.Table.Rows = append(o.Table.Rows, tables.Row{
				Heading:  c.heading(),
				Decimals: 3, Rule: i > 0 && decays[i-1].quantity != c.quantity,
				Cells: []tables.Cell{tableCell(estimate.Exact(claimedSlope)), slopeCell(all), slopeCell(large), tables.Derived(low, 3), tables.Derived(high, 3)},
			})
		}
		for _, quantity := range []projection.Quantity{projection.Variance, projection.Bias} {
			steepest, flattest := slices.Min(slopes[quantity]), slices.Max(slopes[quantity])
			o.Claims = append(o.Claims, Claim{
				Name:      string(quantity) + "-slope",
				Statement: fmt.Sprintf("Over the larger published d, the %s discrepancy falls about as 1/d.", quantity),
				Evidence:  fmt.Sprintf("At large d the %d slopes run from %.2f to %.2f; the limit is %d ± %g. Of their 95%% intervals, %d hold %[4]d itself.", len(slopes[quantity]), steepest, flattest, claimedSlope, slopeRoom, covering[quantity]),
				Holds:     steepest >= claimedSlope-slopeRoom && flattest <= claimedSlope+slopeRoom,
			})
		}
	})
}

func (c decay) slopeFrom(least float64) estimate.Estimate {
	var d []float64
	var values []estimate.Estimate
	for _, cell := range c.cells {
		if cell.x.number >= least {
			d, values = append(d, cell.x.number), append(values, cell.value())
		}
	}
	return estimate.FitPowerLaw(d, values).ExponentWithScatter()
}

func slopeCell(s estimate.Estimate) tables.Cell {
	return tables.Cell{Value: tables.Number(s.Value), Std: tables.Absent(), SE: tables.Number(s.SE)}
}
