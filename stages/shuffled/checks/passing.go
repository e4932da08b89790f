package checks

import (
	"fmt"
	"math"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/passing"
	"phaselab/tables"
)

var (
	// passingSNRs run from certain failure to certain recovery at n = 100 and m = 20.
	passingSNRs   = []float64{0.2, 0.5, 0.8, 1, 1.2, 1.5, 2, 2.5}
	passingTrials = experiment.ByProfile[int]{Quick: 20, Default: 300, Paper: 1200} // at each snr
)

// MessagePassing sets min-sum beside the exact solver.
func MessagePassing(b *experiment.Builder) func() experiment.Result {
	stage := passing.Comparison{Seed: b.Seed, N: 100, M: 20, Trials: passingTrials.In(b.Profile), MaxSweeps: 1000}
	var nodes []pipeline.Node[passing.Tally]
	for _, stage.SNR = range passingSNRs {
		nodes = append(nodes, experiment.Add(b.At(fmt.Sprint("snr = ", stage.SNR)), "trials", stage))
	}
	return func() experiment.Result {
		tallies := values(nodes)
		return experiment.Result{
			Title: "Min-sum message passing beside the exact solver",
			Caption: b.Caption(fmt.Sprintf("n = %d, m = %d and B = I", stage.N, stage.M),
				fmt.Sprintf("Both solve the same %d trials at each snr. The table gives shares of them, and the bands are 95%% Wilson intervals.", stage.Trials),
				fmt.Sprintf("The updates (6) have converged once rule (5) selects a permutation and the messages prove it optimal. They are given %d sweeps.", stage.MaxSweeps)),
			Table: passingTable(tallies, stage.Trials), Figure: passingFigure(tallies, stage.Trials), Checks: passingChecks(tallies, stage),
		}
	}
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
	share := func(hits int) tables.Cell {
		rate := estimate.Rate{Hits: hits, Trials: trials}
		return tables.Bare(rate.Share(), rate.SE(), 3)
	}
	for i, t := range tallies {
		table.Columns = append(table.Columns, experiment.NumberHeading(passingSNRs[i]))
		for row, cell := range []tables.Cell{
			share(t.Agreed), share(t.Converged - t.Agreed), share(trials - t.Converged),
			share(t.ExactRight), share(t.PassingRight), sweepsCell(t.MedianSweeps), sweepsCell(t.SlowSweeps),
		} {
			table.Rows[row].Cells = append(table.Rows[row].Cells, cell)
		}
	}
	return table
}

func sweepsCell(sweeps estimate.Estimate) tables.Cell {
	if math.IsInf(sweeps.Value, 1) {
		return experiment.TableCell(estimate.Without(math.NaN(), "too few trials converged"))
	}
	return tables.Bare(sweeps.Value, sweeps.SE, 0)
}

func passingFigure(tallies []passing.Tally, trials int) *figures.Figure {
	var series []figures.Series
	for style, name := range []string{"exact solver recovers", "min-sum recovers", "min-sum does not converge", "median", "90th percentile"} {
		series = append(series, figures.Series{Name: name, Kind: figures.MarkedLine, Style: style})
	}
	rates, sweeps := series[:3], series[3:]
	for i, t := range tallies {
		for k, hits := range []int{t.ExactRight, t.PassingRight, trials - t.Converged} {
			rates[k].Points = append(rates[k].Points, experiment.FigurePoint(passingSNRs[i], estimate.Rate{Hits: hits, Trials: trials}.Estimate()))
		}
		for k, count := range []estimate.Estimate{t.MedianSweeps, t.SlowSweeps} {
			sweeps[k].Points = append(sweeps[k].Points, bare(passingSNRs[i], count.Value, count.SE))
		}
	}
	x := figures.Axis{Label: "snr"}
	return &figures.Figure{Columns: 2, Panels: []figures.Panel{
		{Name: "rates", X: x, Y: figures.Axis{Label: "share of trials", Min: 0, Max: 1}, Series: rates},
		{Name: "sweeps", X: x, Y: figures.Axis{Label: "sweeps to converge", Log: true}, Series: sweeps},
	}}
}

func passingChecks(tallies []passing.Tally, stage passing.Comparison) []verdict.Check {
	var optimal []verdict.Comparison
	for _, t := range tallies {
		optimal = append(optimal, verdict.Against(estimate.Rate{Hits: t.Agreed, Trials: stage.Trials}.Estimate(), 1).Within(measures.DefaultErrorLevel))
	}
	return []verdict.Check{
		verdict.Claim(verdict.Claimed, "finds-the-optimum", "Message passing, by the updates (6) and rule (5), finds the cheapest matching of the rows.", optimal...).
			In("Section 2.2", "with B known, on both sides of the threshold").
			Saying(fmt.Sprintf("Within %d sweeps it finds the exact solver's answer in %s of the trials, depending on the snr. It may miss %g%%, the paper's error level.",
				stage.MaxSweeps, ratios(optimal), 100*measures.DefaultErrorLevel)),
	}
}
