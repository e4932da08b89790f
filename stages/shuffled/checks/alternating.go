package checks

import (
	"fmt"
	"math"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/alternating"
	"phaselab/stages/shuffled/hsearch"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/threshold"
	"phaselab/stages/shuffled/trial"
)

// A coarseEffort is so many searches over multiples of 1/steps in τₕ, with one trial a step.
type coarseEffort struct{ steps, searches int }

// coarseThreshold is the τₕ near which half the trials recover, where Algorithm 1 would cost too much.
func coarseThreshold[E trial.Estimator](at experiment.Place, estimator E, s experiment.Setting, effort coarseEffort) experiment.Cell {
	law, err := measures.Law(s)
	at.Fail(err)
	searches := experiment.Repeat(at, effort.searches, func(number int) hsearch.Coarse[E] {
		return hsearch.Coarse[E]{Setting: trial.Setting[E]{Estimator: estimator, Seed: at.Seed, Regression: law}, Steps: effort.steps, Number: number}
	})
	return experiment.Computed(experiment.Then(at, threshold.MovedShare{N: effort.steps}, searches...), "")
}

// An alternating trial near its threshold costs as much as a hundred of estimator (18).
var alternatingEffort = experiment.ByProfile[coarseEffort]{Quick: coarseEffort{32, 2}, Default: coarseEffort{128, 3}, Paper: coarseEffort{128, 12}}

// Alternating is Table 3, whose trials it shares, with a row for the default method of recover.
func Alternating(b *experiment.Builder) func() experiment.Result {
	e, effort := b.Load(File("table3")), alternatingEffort.In(b.Profile)
	if columns := e.Sweep[measures.P.Name]; b.Profile.Rough() && len(columns) > 2 {
		e.Sweep[measures.P.Name] = columns[:2]
	}
	e.Title = "How far the alternating method moves Table 3's thresholds"
	e.Notes = []string{
		"There is no noise, m = p and B = I. P and S are those of Table 3, for estimator (18).",
		fmt.Sprintf("The alternating row is coarser: it is from %d searches over multiples of 1/%d with one trial a step, which end near where half the trials recover. Where they all agree, the spread is the standard error that the grid leaves.", effort.searches, effort.steps),
		"The gain is over S (5% recover), ± its standard error.",
	}
	g := b.Grid(e)
	var paper []experiment.GridCell
	var ours []experiment.Cell
	for _, line := range g.LinesOf("S") {
		paper = line.Cells
	}
	for _, c := range paper {
		ours = append(ours, coarseThreshold(b.At("alternating at p = "+c.X.Text), alternating.Estimator{}, c.Setting, effort))
	}
	return func() experiment.Result {
		r := g.Result()
		panel := &r.Figure.Panels[0]
		series := figures.Series{Name: "alternating", Kind: figures.MarkedLine, Style: len(panel.Series)}
		var gains []verdict.Comparison
		for j, c := range ours {
			series.Points = append(series.Points, experiment.FigurePoint(paper[j].X.Number, c.Value()))
			gains = append(gains, verdict.Compare(c.Value(), paper[j].Value()).Within(goodInMoved).Exceeds())
		}
		panel.Series = append(panel.Series, series)
		row := experiment.AddRow(r.Table, "alternating", "alternating", func(c int) estimate.Estimate { return ours[c].Value() })
		row.Decimals, row.Rule = 3, true
		experiment.AddRow(r.Table, "gain", "gain", func(c int) estimate.Estimate {
			return estimate.WithError(gap(gains[c]), math.Hypot(ours[c].Value().SE, paper[c].Value().SE))
		}).Decimals = 3
		r.Checks = []verdict.Check{
			verdict.Claim(verdict.Ours, "alternating-gains", "At every setting of Table 3, our alternating method still matches every row when far more rows have moved than the paper's estimator can bear.", gains...).
				Saying(fmt.Sprintf("The share of rows that may move is larger by %s; more than %g is needed.", list("%.2f", gains, gap), goodInMoved)),
		}
		return r
	}
}
