package stages

import (
	"fmt"
	"math"
	"strings"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/population"
	"phaselab/tables"
)

// Population dynamics run at one cell of Table 1.
const populationN, populationM = 500, 100

// driftNoise is the standard errors allowed to a drift. With errors from 20 batches, that is
// a false alarm in about 1% of runs over some twenty-five one-sided comparisons.
const driftNoise = 4

var (
	driftSNRs  = []float64{0.2, 0.3, 0.4} // below, near and above the walk's threshold
	driftSizes = []int{10, 100, 1000, 10_000, 100_000}
)

func (b *Builder) dynamics(snr float64, size, batch int) population.Dynamics {
	return population.Dynamics{Seed: b.Seed, Setting: population.Setting{N: populationN, M: populationM, SNR: snr}, Size: size, Batch: batch}
}

func (b *Builder) populationCaption(d population.Dynamics, methods ...string) string {
	drift := fmt.Sprintf("A drift is the gain in the mean of H per generation, over %d generations, with a standard error from batch means.", d.Generations())
	return b.caption(fmt.Sprintf("n = %d, m = %d and B = I", d.N, d.M), append([]string{drift}, methods...)...)
}

// withinLag reports whether a drift lies between its limit and the lag of a finite population.
func withinLag(drift estimate.Estimate, limit population.Limit, size int) bool {
	lag, noise := drift.Value-limit.Drift, driftNoise*drift.SE
	return lag >= -noise && lag <= limit.Lag(size)+noise
}

// A walked is the walk at one snr, with a run for each of driftSizes.
type walked struct {
	population.Setting
	runs []pipeline.Node[estimate.Estimate]
}

// checkDrift sets the branching random walk (8) beside Theorem 1.
func (b *Builder) checkDrift() (Pending, error) {
	pending := Pending{Name: "check-drift"}
	walks := make([]walked, len(driftSNRs))
	var d population.Dynamics
	for i, snr := range driftSNRs {
		for _, size := range driftSizes {
			d = b.dynamics(snr, size, 2*b.Profile.populationBatch)
			label := pipeline.Label{Group: pending.Name + " populations", Item: fmt.Sprintf("%d at snr = %g", size, snr)}
			node := pipeline.Add(b.Graph, label, population.Walk{Dynamics: d})
			walks[i], pending.Nodes = walked{d.Setting, append(walks[i].runs, node)}, append(pending.Nodes, node)
		}
	}
	pending.Finish = func() Output {
		return Output{
			Name: pending.Name, Title: "The drift of the branching random walk beside Theorem 1",
			Caption: b.populationCaption(d, "The walk is (8), with the Ξ of (10). Theorem 1 is for an infinite population."),
			Table:   driftTable(walks), Figure: driftFigure(walks), Claims: driftClaims(walks),
		}
	}
	return pending, nil
}

func driftTable(walks []walked) *tables.Table {
	table := &tables.Table{Corner: "snr"}
	for _, size := range driftSizes {
		table.Rows = append(table.Rows, tables.Row{Heading: tables.Heading{Name: fmt.Sprint("size-", size), Label: fmt.Sprint("population of ", size)}, Decimals: 2})
	}
	theorem := tables.Row{Heading: tables.Heading{Name: "theorem1", Label: "Theorem 1"}, Decimals: 2, Rule: true}
	for _, w := range walks {
		table.Columns = append(table.Columns, numberHeading(w.SNR))
		theorem.Cells = append(theorem.Cells, tableCell(estimate.Exact(w.WalkLimit().Drift)))
		for k, run := range w.runs {
			drift := run.Value()
			drift.Std = math.NaN() // so that the standard error is printed
			table.Rows[k].Cells = append(table.Rows[k].Cells, tableCell(drift))
		}
	}
	table.Rows = append(table.Rows, theorem)
	return table
}

func driftFigure(walks []walked) *figures.Figure {
	figure := &figures.Figure{Columns: len(walks)}
	for _, w := range walks {
		measured := figures.Series{Name: "population dynamics", Kind: figures.Dots}
		theorem := figures.Series{Name: "Theorem 1", Style: figures.Neutral}
		for k, size := range driftSizes {
			measured.Points = append(measured.Points, estimatePoint(float64(size), w.runs[k].Value()))
		}
		x, limit := figures.Axis{Label: "population", Log: true, Min: 5, Max: 200_000}, w.WalkLimit().Drift
		theorem.Points = []figures.Point{figures.Exact(x.Min, limit), figures.Exact(x.Max, limit)}
		title := fmt.Sprint("snr = ", w.SNR)
		y := figures.Axis{Label: "drift of H", Min: limit - 1, Max: max(measured.Points[0].High, limit) + 1}
		figure.Panels = append(figure.Panels, figures.Panel{Name: title, Title: title, X: x, Y: y, Series: []figures.Series{measured, theorem}})
	}
	return figure
}

func driftClaims(walks []walked) []Claim {
	last := len(driftSizes) - 1
	var lags, allowed []string
	near, leastFall := true, math.Inf(1)
	for _, w := range walks {
		limit, drift := w.WalkLimit(), w.runs[last].Value()
		lags = append(lags, fmt.Sprintf("%.2f", drift.Value-limit.Drift))
		allowed = append(allowed, fmt.Sprintf("%.2f", limit.Lag(driftSizes[last])))
		near = near && withinLag(drift, limit, driftSizes[last])
		for k := 2; k <= last; k += 2 {
			small, large := w.runs[k-2].Value(), w.runs[k].Value()
			leastFall = min(leastFall, (small.Value-large.Value)/math.Hypot(small.SE, large.SE))
		}
	}
	return []Claim{{
		Name:      "theorem1",
		Statement: "The walk (8) drifts as Theorem 1 says, up to the lag of a finite population.",
		Evidence: fmt.Sprintf("A population of %d exceeds Theorem 1 by %s. Each must lie between 0 and Brunet and Derrida's lag (%s), within %d standard errors.",
			driftSizes[last], strings.Join(lags, ", "), strings.Join(allowed, ", "), driftNoise),
		Holds: near,
	}, {
		Name:      "lag-shrinks",
		Statement: "The drift falls towards Theorem 1's as the population grows.",
		Evidence:  fmt.Sprintf("The smallest fall over a hundredfold growth is %.1f standard errors; %d are needed.", leastFall, clearly),
		Holds:     leastFall > clearly,
	}}
}
