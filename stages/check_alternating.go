package stages

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/alternating"
	"phaselab/stages/shuffled/hsearch"
	"phaselab/stages/shuffled/threshold"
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
	// An alternating trial near its threshold costs as much as a hundred of estimator (18).
	steps, repeats := 128, 3*b.Profile.movedSearches/5
	if b.Profile.Rough {
		steps, repeats, e.Sweep.P = 32, 2, e.Sweep.P[:2]
	}
	e.Name, e.Title = "check-alternating", "How far the alternating method moves Table 3's thresholds"
	e.Notes = []string{
		"There is no noise, m = p and B = I. P and S are those of Table 3, for estimator (18).",
		fmt.Sprintf("The alternating row is coarser: it is from %d searches over multiples of 1/%d with one trial a step, which end near where half the trials recover. Where they all agree, the spread is the standard error that the grid leaves.", repeats, steps),
		"The gain is over S (5% recover), ± its standard error.",
	}
	var ours []cell
	for _, p := range e.Sweep.P {
		c, err := coarseThreshold(site{b, e.Name, "alternating at p = " + strconv.Itoa(p)}, Setting{N: e.Setting.N, P: &p}, steps, repeats)
		if err != nil {
			return Pending{}, err
		}
		ours = append(ours, c)
	}
	e.finish = func(g grid, o *Output) { addAlternating(o, ours, g.lines[recoverRow].cells) }
	pending, err := b.Experiment(e)
	for _, c := range ours {
		pending.Nodes = append(pending.Nodes, c.node)
	}
	return pending, err
}

func coarseThreshold(at site, s Setting, steps, repeats int) (cell, error) {
	pt, err := s.resolve()
	if err != nil {
		return cell{}, err
	}
	setting, err := pt.blind()
	searches := make([]pipeline.Node[hsearch.Result], repeats)
	for i := range searches {
		searches[i] = pipeline.Add(at.Graph, at.trials(i), alternating.CoarseSearch{Seed: at.Seed, Setting: setting, Steps: steps, Number: i})
	}
	return computed(pipeline.Then(at.Graph, at.estimates(), threshold.MovedShare{N: steps}, searches...), ""), err
}

// addAlternating adds our thresholds to the table and the figure, and compares them with the paper's.
func addAlternating(o *Output, ours []cell, paper []gridCell) {
	row := tables.Row{Heading: tables.Heading{Name: "alternating", Label: "alternating"}, Decimals: 3, Rule: true}
	gainRow := tables.Row{Heading: tables.Heading{Name: "gain", Label: "gain"}, Decimals: 3}
	panel := &o.Figure.Panels[0]
	series := figures.Series{Name: row.Label, Kind: figures.MarkedLine, Style: len(panel.Series)}
	var gains []float64
	for j, c := range ours {
		e, theirs, point := c.value(), paper[j].value(), c.plot()
		gain := estimate.Estimate{Value: e.Value - theirs.Value, Std: math.NaN(), SE: math.Hypot(e.SE, theirs.SE)}
		row.Cells, gainRow.Cells = append(row.Cells, tableCell(e)), append(gainRow.Cells, tableCell(gain))
		point.X = paper[j].x.number
		series.Points, gains = append(series.Points, point), append(gains, gain.Value)
	}
	o.Table.Rows, panel.Series = append(o.Table.Rows, row, gainRow), append(panel.Series, series)
	o.Claims = []Claim{{
		Name:      "alternating-gains",
		Statement: "At every p of Table 3, the alternating method matches every row well beyond the threshold of estimator (18).",
		Evidence: fmt.Sprintf("It recovers at a τₕ that is %.2f to %.2f above the one at which (18) recovers in 5%% of trials; more than %g is needed.",
			slices.Min(gains), slices.Max(gains), nearPole),
		Holds: slices.Min(gains) > nearPole,
	}}
}
