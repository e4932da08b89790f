package stages

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/theory"
	"phaselab/stages/shuffled/threshold"
	"phaselab/tables"
)

// growth returns the values of n over which the oracle transition is followed, and the trials at each.
func (p Profile) growth() (sizes []int, trials int) {
	if p.Rough {
		return []int{100, 200, 500}, p.oracleTrials
	}
	return []int{100, 200, 500, 1000, 2000}, min(p.oracleTrials/5, 4000)
}

func (b *Builder) checkSharpening() (Pending, error) {
	pending, m := Pending{Name: "check-sharpening"}, 50
	sizes, trials := b.Profile.growth()
	stage := threshold.Transition{Seed: b.Seed, Trials: trials, Multiples: floats.Span(make([]float64, 37), 0.7, 1.6)}
	var nodes []pipeline.Node[threshold.Shape]
	for _, n := range sizes {
		at := site{b, pending.Name, fmt.Sprintf("n = %d", n)}
		pt, err := Setting{N: &n, M: &m}.resolve()
		if err != nil {
			return Pending{}, err
		}
		shards, err := oracleShards(at, pt, trials)
		if err != nil {
			return Pending{}, err
		}
		node := pipeline.Then(b.Graph, at.estimates(), stage, shards...)
		nodes, pending.Nodes = append(nodes, node), append(pending.Nodes, node)
	}
	pending.Finish = func() Output {
		curves := figures.Panel{Name: "error rate", X: figures.Axis{Label: "snr over its median", Min: 0.7, Max: 1.6}, Y: figures.Axis{Label: "error rate", Max: 1}}
		widths := figures.Panel{Name: "width", X: figures.Axis{Label: "n", Log: true}, Y: figures.Axis{Label: "width over median", Max: 0.7}}
		var shapes []threshold.Shape
		for i, node := range nodes {
			shape, name := node.Value(), fmt.Sprintf("n = %d", sizes[i])
			series := figures.Series{Name: name, Style: i}
			for j, rate := range shape.Errors {
				series.Points = append(series.Points, ratePoint(stage.Multiples[j], rate))
			}
			shapes, curves.Series = append(shapes, shape), append(curves.Series, series)
			widths.Series = append(widths.Series, figures.Series{Name: name, Kind: figures.Dots, Style: i, Points: []figures.Point{estimatePoint(float64(sizes[i]), shape.Width)}})
		}
		first, last := shapes[0].Width, shapes[len(shapes)-1].Width
		fall := (first.Value - last.Value) / math.Hypot(first.SE, last.SE)
		return Output{
			Name: pending.Name, Title: "How the oracle transition sharpens with n",
			Caption: b.caption(fmt.Sprintf("m = %d and B = I", m), fmt.Sprintf(
				"Left: the error rate of %d trials, against the snr over that at which half fail. Right: the range of snr from 95%% to 5%% error, on the same scale. Bands and bars are 95%% intervals.", trials)),
			Figure: &figures.Figure{Columns: 2, Panels: []figures.Panel{curves, widths}},
			Claims: []Claim{{
				Name: "sharpens", Statement: "The oracle transition sharpens as n grows.", Holds: fall > clearly,
				Evidence: fmt.Sprintf("From n = %d to %d the median snr goes from %.3f to %.3f, and the width from %.2f to %.2f of it. That fall is %.0f standard errors; %d are needed.",
					sizes[0], sizes[len(sizes)-1], shapes[0].Median, shapes[len(shapes)-1].Median, first.Value, last.Value, fall, clearly),
			}},
		}
	}
	return pending, nil
}

var (
	remark4Columns     = []int{1, 2, 5, 10}
	remark4OmitsFactor = Correction{
		Name: "remark4-factor",
		Text: "Remark 4 puts the threshold at n⁴ᐟᵐ. That is how 1 + snr grows, but at 5% error a factor stands before it, which counting swaps gives: 9.6 at m = 1 and 2.4 at m = 2.",
	}
)

func (b *Builder) checkRemark4() (Pending, error) {
	pending := Pending{Name: "check-remark4"}
	sizes, trials := b.Profile.growth()
	cells := make([][]cell, len(remark4Columns))
	for i, m := range remark4Columns {
		for _, n := range sizes {
			pt, err := Setting{N: &n, M: &m, Trials: &trials}.resolve()
			if err != nil {
				return Pending{}, err
			}
			c, err := quantileThreshold(site{b, pending.Name, fmt.Sprintf("n = %d, m = %d", n, m)}, pt)
			if err != nil {
				return Pending{}, err
			}
			cells[i], pending.Nodes = append(cells[i], c), append(pending.Nodes, c.node)
		}
	}
	pending.Finish = func() Output {
		table := &tables.Table{Corner: "m"}
		// Longer cycles, which the count of swaps leaves out, move these by a few percent at the smallest n.
		exponent, factor := misfit{allowance: 0.05}, misfit{allowance: 0.05}
		printed := misfit{allowance: goodPrediction}
		var fits []estimate.PowerLaw
		for i, m := range remark4Columns {
			var ns []float64
			var shifted []estimate.Estimate
			for j, n := range sizes {
				e := cells[i][j].value()
				e.Value++
				ns, shifted = append(ns, float64(n)), append(shifted, e)
			}
			fit := estimate.FitPowerLaw(ns, shifted)
			printed.add(fit.FactorAt(4/float64(m)), 1)
			exponent.add(fit.Exponent, 4/float64(m))
			factor.add(fit.FactorAt(4/float64(m)), theory.SwapFactor(m, DefaultErrorLevel))
			fits, table.Columns = append(fits, fit), append(table.Columns, numberHeading(float64(m)))
		}
		for j, n := range sizes {
			addRow(table, "n="+strconv.Itoa(n), fmt.Sprintf("snr at n = %d", n), false, func(c int) estimate.Estimate { return cells[c][j].value() })
		}
		addRow(table, "exponent", "exponent of n in 1 + snr", true, func(c int) estimate.Estimate { return fits[c].Exponent })
		addRow(table, "exponent-remark4", "4/m", false, func(c int) estimate.Estimate { return estimate.Exact(4 / float64(remark4Columns[c])) })
		addRow(table, "factor", "(1 + snr)/n⁴ᐟᵐ", true, func(c int) estimate.Estimate { return fits[c].FactorAt(4 / float64(remark4Columns[c])) })
		addRow(table, "factor-swaps", "from counting swaps", false, func(c int) estimate.Estimate {
			return estimate.Exact(theory.SwapFactor(remark4Columns[c], DefaultErrorLevel))
		})
		value := printed.claim("remark4-value", "At m = 1, 2, 5 and 10, 1 + snr at the threshold equals n⁴ᐟᵐ (Remark 4).")
		if !value.Holds && exponent.fits() && factor.fits() {
			value.Correction = &remark4OmitsFactor
		}
		return Output{
			Name: pending.Name, Title: "Remark 4: the oracle threshold against n⁴ᐟᵐ", Table: table,
			Caption: b.caption("B = I", cells[0][0].method, "The exponent is a least-squares slope on log scales, and the factor a geometric mean over n."),
			Notes:   []string{"n⁴ᐟᵐ gives the growth of the threshold, not its value: the factor depends on the error level, and is far from 1 at small m."},
			Claims: []Claim{
				value,
				exponent.claim("remark4", "At m = 1, 2, 5 and 10, 1 + snr at the threshold grows as n⁴ᐟᵐ."),
				factor.claim("swap-factor", "The factor before n⁴ᐟᵐ is the one that counting swaps gives."),
			},
		}
	}
	return pending, nil
}
