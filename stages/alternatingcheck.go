package stages

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/stages/estimate"
	"phaselab/stages/shuffled/alternating"
	"phaselab/stages/shuffled/hsearch"
	"phaselab/tables"
)

// recoverRow is the row of Table 3 at which 5% of trials recover: the paper's own threshold.
const recoverRow = 1

// checkAlternating is Table 3, whose trials it shares, with a row for the default method of recover.
func (b *Builder) checkAlternating() (Pending, error) {
	e, err := builtinExperiment("table3")
	if err != nil {
		return Pending{}, err
	}
	// An alternating trial near its threshold costs as much as several hundred of estimator (18).
	steps, repeats := 32, max(1, b.Profile.movedSearches/5)
	if b.Profile.Rough {
		steps, e.Sweep.P = 16, e.Sweep.P[:2]
	}
	e.Name, e.Title, e.YRange = "check-alternating", "How far the alternating method moves Table 3's thresholds", []float64{0, 1}
	e.Notes = []string{
		"There is no noise, m = p and B = I. P and S are those of Table 3, for estimator (18).",
		fmt.Sprintf("The alternating row is coarser: it is from %d bisection(s) over multiples of 1/%d with one trial a step, which ends near where half the trials recover. "+
			"It gives the middle of the last step, ± one step. The gain is over S (5%% recover).", repeats, steps),
	}
	searches := make([][]pipeline.Node[hsearch.Result], len(e.Sweep.P))
	var nodes []pipeline.Handle
	for j := range searches {
		pt, err := Setting{N: e.Setting.N, P: &e.Sweep.P[j], Estimator: new(Alternating)}.resolve()
		if err != nil {
			return Pending{}, err
		}
		setting, err := pt.unknownB()
		if err != nil {
			return Pending{}, err
		}
		for i := range repeats {
			label := site{b, e.Name, "alternating at p = " + strconv.Itoa(pt.p)}.trials(i)
			node := pipeline.Add(b.Graph, label, alternating.CoarseSearch{Seed: b.Seed, Setting: setting, Steps: steps, Number: i})
			searches[j], nodes = append(searches[j], node), append(nodes, node)
		}
	}
	e.finish = func(g grid, o *Output) {
		passed := make([]float64, len(searches))
		for j, repeated := range searches {
			for _, search := range repeated {
				passed[j] += float64(search.Value().Moved) / float64(steps*repeats)
			}
		}
		addAlternating(o, g.lines[recoverRow].cells, passed, 1/float64(steps))
	}
	pending, err := b.Experiment(e)
	pending.Nodes = append(pending.Nodes, nodes...)
	return pending, err
}

// addAlternating is given, for each of the paper's cells, the largest τₕ at which an alternating trial recovered.
func addAlternating(o *Output, paper []gridCell, passed []float64, step float64) {
	ours := tables.Row{Heading: tables.Heading{Name: "alternating", Label: "alternating"}, Decimals: 2, Rule: true}
	gains := tables.Row{Heading: tables.Heading{Name: "gain", Label: "gain"}, Decimals: 2}
	panel := &o.Figure.Panels[0]
	series := figures.Series{Name: ours.Label, Kind: figures.Dots, Style: len(panel.Series)}
	var margins []float64
	for j, c := range paper {
		middle, theirs := passed[j]+step/2, c.value()
		ours.Cells = append(ours.Cells, tableCell(estimate.Estimate{Value: middle, Std: math.NaN(), SE: step}))
		gains.Cells = append(gains.Cells, tableCell(estimate.Estimate{Value: middle - theirs.Value, Std: math.NaN(), SE: math.Hypot(step, theirs.SE)}))
		series.Points = append(series.Points, figures.Point{X: c.x.number, Y: middle, Low: middle - step, High: min(1, middle+step), SE: step})
		margins = append(margins, passed[j]-theirs.Value)
	}
	o.Table.Rows, panel.Series = append(o.Table.Rows, ours, gains), append(panel.Series, series)
	o.Claims = []Claim{{
		Name:      "alternating-gains",
		Statement: "At every p of Table 3, the alternating method matches every row well beyond the threshold of estimator (18).",
		Evidence: fmt.Sprintf("It recovers at a τₕ that is %.2f to %.2f above the one at which (18) recovers in 5%% of trials; more than %g is needed.",
			slices.Min(margins), slices.Max(margins), nearPole),
		Holds: slices.Min(margins) > nearPole,
	}}
}
