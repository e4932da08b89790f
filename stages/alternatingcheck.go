package stages

import (
	"fmt"
	"math"

	"phaselab/stages/estimate"
	"phaselab/tables"
)

// alternatingGain adds the gap between the first two rows of check-alternating, and tests that it is positive throughout.
func alternatingGain(_ *Builder, g grid, o *Output) {
	row := tables.Row{Heading: tables.Heading{Name: "gain", Label: "gain, half recover"}, Decimals: 3, Rule: true}
	least, most, leastZ := math.Inf(1), math.Inf(-1), math.Inf(1)
	for j, c := range g.lines[0].cells {
		ours, theirs := c.value(), g.lines[1].cells[j].value()
		gain := estimate.Exact(ours.Value - theirs.Value)
		gain.SE = math.Hypot(ours.SE, theirs.SE)
		row.Cells = append(row.Cells, tableCell(gain))
		least, most, leastZ = min(least, gain.Value), max(most, gain.Value), min(leastZ, gain.Value/gain.SE)
	}
	o.Table.Rows = append(o.Table.Rows, row)
	o.Notes = append(o.Notes, "The gain is the first row less the second, ± its standard error.")
	o.Claims = []Claim{{
		Name:      "alternating-gains",
		Statement: "At every p of Table 3, the alternating method bears more moved rows than estimator (18).",
		Evidence:  fmt.Sprintf("It moves the threshold in τₕ by %.3f to %.3f. The least clear gain is %.1f standard errors; %d are needed.", least, most, leastZ, clearly),
		Holds:     leastZ > clearly,
	}}
}
