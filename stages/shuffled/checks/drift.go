package checks

import (
	"fmt"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/population"
	"phaselab/tables"
)

// Population dynamics run at one cell of Table 1.
const populationN, populationM = 500, 100

var (
	driftSNRs  = []float64{0.2, 0.3, 0.4} // below, near and above the walk's threshold
	driftSizes = []int{10, 100, 1000, 10_000, 100_000}
	walkBatch  = experiment.ByProfile[int]{Quick: 6, Default: 80, Paper: 320} // generations in each batch
)

func dynamics(b *experiment.Builder, snr float64, size int, batch experiment.ByProfile[int]) population.Dynamics {
	return population.Dynamics{Seed: b.Seed, Setting: population.Setting{N: populationN, M: populationM, SNR: snr}, Size: size, Batch: batch.In(b.Profile)}
}

func populationCaption(b *experiment.Builder, d population.Dynamics, methods ...string) string {
	drift := fmt.Sprintf("A drift is the gain in the mean of H per generation, over %d generations, with a standard error from batch means.", d.Generations())
	return b.Caption(fmt.Sprintf("n = %d, m = %d and B = I", d.N, d.M), append([]string{drift}, methods...)...)
}

// withinLag requires a drift to lie between its limit and the lag of a finite population.
func withinLag(drift estimate.Estimate, limit population.Limit, size int) verdict.Comparison {
	return verdict.Against(drift, limit.Drift).Between(0, limit.Lag(size))
}

// A walk is (8) at one snr, with a drift for each of driftSizes.
type walk struct {
	population.Setting
	drifts []pipeline.Node[estimate.Estimate]
}

// Drift sets the branching random walk (8) beside Theorem 1.
func Drift(b *experiment.Builder) func() experiment.Result {
	walks := make([]walk, len(driftSNRs))
	var d population.Dynamics
	for i, snr := range driftSNRs {
		for _, size := range driftSizes {
			d = dynamics(b, snr, size, walkBatch)
			drift := experiment.Add(b.At(fmt.Sprintf("%d at snr = %g", size, snr)), "populations", population.Walk{Dynamics: d})
			walks[i] = walk{d.Setting, append(walks[i].drifts, drift)}
		}
	}
	return func() experiment.Result {
		return experiment.Result{
			Title:   "The drift of the branching random walk beside Theorem 1",
			Caption: populationCaption(b, d, "The walk is (8), with the Ξ of (10). Theorem 1 is for an infinite population."),
			Table:   driftTable(walks), Figure: driftFigure(walks), Checks: driftChecks(walks),
		}
	}
}

func driftTable(walks []walk) *tables.Table {
	table := &tables.Table{Corner: "snr"}
	for _, w := range walks {
		table.Columns = append(table.Columns, experiment.NumberHeading(w.SNR))
	}
	for k, size := range driftSizes {
		experiment.AddRow(table, fmt.Sprint("size-", size), fmt.Sprint("population of ", size), func(c int) estimate.Estimate { return walks[c].drifts[k].Value().WithoutStd() }).Decimals = 2
	}
	theorem := experiment.AddRow(table, "theorem1", "Theorem 1", func(c int) estimate.Estimate { return estimate.Exact(walks[c].WalkLimit().Drift) })
	theorem.Decimals, theorem.Rule = 2, true
	return table
}

func driftFigure(walks []walk) *figures.Figure {
	figure := &figures.Figure{Columns: len(walks)}
	for _, w := range walks {
		measured := figures.Series{Name: "population dynamics", Kind: figures.Dots}
		for k, size := range driftSizes {
			measured.Points = append(measured.Points, experiment.FigurePoint(float64(size), w.drifts[k].Value()))
		}
		x, limit := figures.Axis{Label: "population", Log: true, Min: 5, Max: 200_000}, w.WalkLimit().Drift
		theorem := figures.Series{Name: "Theorem 1", Style: figures.Neutral, Points: []figures.Point{figures.Exact(x.Min, limit), figures.Exact(x.Max, limit)}}
		title := fmt.Sprint("snr = ", w.SNR)
		y := figures.Axis{Label: "drift of H", Min: limit - 1, Max: max(measured.Points[0].High, limit) + 1}
		figure.Panels = append(figure.Panels, figures.Panel{Name: title, Title: title, X: x, Y: y, Series: []figures.Series{measured, theorem}})
	}
	return figure
}

func driftChecks(walks []walk) []verdict.Check {
	last := len(driftSizes) - 1
	var near, falls []verdict.Comparison
	for _, w := range walks {
		near = append(near, withinLag(w.drifts[last].Value(), w.WalkLimit(), driftSizes[last]))
		for k := 2; k <= last; k += 2 {
			falls = append(falls, verdict.Compare(w.drifts[k-2].Value(), w.drifts[k].Value()).Exceeds())
		}
	}
	return []verdict.Check{
		verdict.Claim(verdict.Claimed, "theorem1", "The branching random walk (8) moves at the speed that Theorem 1 gives.", append(falls, near...)...).
			In("Section 2.3, Theorem 1", "for an infinite population of walkers").
			Saying(fmt.Sprintf("Each hundredfold growth of the population must bring its speed nearer. At %d walkers it is too high by %s, and a finite population explains up to %s.", driftSizes[last],
				list("%.2f", near, gap), list("%.2f", near, func(c verdict.Comparison) float64 { return float64(c.High) }))),
	}
}
