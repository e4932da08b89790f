package stages

import (
	"fmt"
	"math"
	"strconv"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/passing"
	"phaselab/tables"
)

// passingSNRs run from certain failure to certain recovery at n = 100 and m = 20.
var passingSNRs = []float64{0.2, 0.5, 0.8, 1, 1.2, 1.5, 2, 2.5}

// checkMessagePassing sets min-sum beside the exact solver.
func (b *Builder) checkMessagePassing() (Pending, error) {
	pending := Pending{Name: "check-message-passing"}
	stage := passing.Comparison{Seed: b.Seed, N: 100, M: 20, Trials: b.Profile.passingTrials, MaxSweeps: 1000}
	var nodes []pipeline.Node[passing.Tally]
	for _, stage.SNR = range passingSNRs {
		node := pipeline.Add(b.Graph, pipeline.Label{Group: pending.Name + " trials", Item: fmt.Sprint("snr = ", stage.SNR)}, stage)
		nodes, pending.Nodes = append(nodes, node), append(pending.Nodes, node)
	}
	pending.Finish = func() Output {
		tallies := make([]passing.Tally, len(nodes))
		for i, node := range nodes {
			tallies[i] = node.Value()
		}
		return Output{
			Name: pending.Name, Title: "Min-sum message passing beside the exact solver",
			Caption: b.caption(fmt.Sprintf("n = %d, m = %d and B = I", stage.N, stage.M),
				fmt.Sprintf("Both solve the same %d trials at each snr; bands are 95%% Wilson intervals.", stage.Trials),
				fmt.Sprintf("The updates (6) have converged once rule (5) selects a permutation and the messages prove it optimal. They are given %d sweeps.", stage.MaxSweeps)),
			Table: passingTable(tallies, stage.Trials), Figure: passingFigure(tallies, stage.Trials), Claims: passingClaims(tallies, stage),
		}
	}
	return pending, nil
}

func numberHeading(value float64) tables.Heading {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	return tables.Heading{Name: text, Label: text}
}

func passingTable(tallies []passing.Tally, trials int) *tables.Table {
	table := &tables.Table{Corner: "snr", Rows: []tables.Row{
		{Heading: tables.Heading{Name: "agreed", Label: "converged on the exact answer"}},
		{Heading: tables.Heading{Name: "disagreed", Label: "converged on another"}},
		{Heading: tables.Heading{Name: "unconverged", Label: "did not converge"}},
		{Heading: tables.Heading{Name: "exact-recovers", Label: "exact solver recovers"}, Rule: true},
		{Heading: tables.Heading{Name: "min-sum-recovers", Label: "min-sum recovers"}},
		{Heading: tables.Heading{Name: "sweeps-50", Label: "sweeps, median"}, Rule: true},
		{Heading: tables.Heading{Name: "sweeps-90", Label: "sweeps, 90th percentile"}},
	}}
	for i, t := range tallies {
		table.Columns = append(table.Columns, numberHeading(passingSNRs[i]))
		count := func(hits int) tables.Cell {
			return tables.Bare(float64(hits), float64(trials)*estimate.Rate{Hits: hits, Trials: trials}.SE(), 0)
		}
		for row, cell := range []tables.Cell{
			count(t.Agreed), tableCell(estimate.Exact(float64(t.Converged - t.Agreed))), count(trials - t.Converged),
			count(t.ExactRight), count(t.PassingRight), sweepsCell(t.MedianSweeps), sweepsCell(t.SlowSweeps),
		} {
			table.Rows[row].Cells = append(table.Rows[row].Cells, cell)
		}
	}
	return table
}

func sweepsCell(sweeps estimate.Estimate) tables.Cell {
	if math.IsInf(sweeps.Value, 1) {
		return tableCell(estimate.Without(math.NaN(), "too few trials converged"))
	}
	return tables.Bare(sweeps.Value, sweeps.SE, 0)
}

func passingFigure(tallies []passing.Tally, trials int) *figures.Figure {
	rates := []figures.Series{
		{Name: "exact solver recovers", Kind: figures.MarkedLine},
		{Name: "min-sum recovers", Kind: figures.MarkedLine, Style: 1},
		{Name: "min-sum does not converge", Kind: figures.MarkedLine, Style: 2},
	}
	sweeps := []figures.Series{{Name: "median", Kind: figures.MarkedLine, Style: 3}, {Name: "90th percentile", Kind: figures.MarkedLine, Style: 4}}
	for i, t := range tallies {
		for k, hits := range []int{t.ExactRight, t.PassingRight, trials - t.Converged} {
			rates[k].Points = append(rates[k].Points, ratePoint(passingSNRs[i], estimate.Rate{Hits: hits, Trials: trials}))
		}
		for k, count := range []estimate.Estimate{t.MedianSweeps, t.SlowSweeps} {
			sweeps[k].Points = append(sweeps[k].Points, unbarredPoint(passingSNRs[i], count.Value, count.SE))
		}
	}
	x := figures.Axis{Label: "snr"}
	return &figures.Figure{Columns: 2, Panels: []figures.Panel{
		{Name: "rates", X: x, Y: figures.Axis{Label: "share of trials", Min: 0, Max: 1}, Series: rates},
		{Name: "sweeps", X: x, Y: figures.Axis{Label: "sweeps to converge", Log: true}, Series: sweeps},
	}}
}

func passingClaims(tallies []passing.Tally, stage passing.Comparison) []Claim {
	var converged, agreed, right, lost, stuck int
	for _, t := range tallies {
		converged, agreed, right = converged+t.Converged, agreed+t.Agreed, right+t.PassingRight
		lost, stuck = max(lost, t.ExactRight-t.PassingRight), max(stuck, stage.Trials-t.Converged)
	}
	return []Claim{{
		Name:      "agrees",
		Statement: "The updates (6) and rule (5) nearly always reach the optimal assignment, on both sides of the transition.",
		Evidence: fmt.Sprintf("Of %d trials that converged, %d on the truth and %d elsewhere, %d differ from the exact solver; none may. At any one snr, at most %d of %d did not converge in %d sweeps; the limit is %g%%.",
			converged, right, converged-right, converged-agreed, stuck, stage.Trials, stage.MaxSweeps, 100*DefaultErrorLevel),
		Holds: agreed == converged && right > 0 && right < converged && float64(stuck) <= DefaultErrorLevel*float64(stage.Trials),
	}, {
		Name:      "same-transition",
		Statement: fmt.Sprintf("At n = %d and m = %d, message passing has the exact solver's transition.", stage.N, stage.M),
		Evidence: fmt.Sprintf("At any one snr it recovers at most %d fewer of the %d trials; the limit is the paper's error level, %g%%.",
			lost, stage.Trials, 100*DefaultErrorLevel),
		Holds: float64(lost) <= DefaultErrorLevel*float64(stage.Trials),
	}}
}
