package descent

import (
	"fmt"
	"math"
	"slices"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/discrepancy"
	"phaselab/stages/descent/projection"
	"phaselab/tables"
)

const (
	// drawnBiasBand is the half-width that the bias bands of the paper's figure reach. Its text gives half of that.
	drawnBiasBand = 0.25
	// No bias band is that narrow sooner, and a bootstrap costs more than so few trials.
	firstBiasTrials = 1024
	// paperVarianceTrials is Appendix F's "up to one thousand".
	paperVarianceTrials = 1024
	// These keep a stage short, so that many cores can share the work.
	biasRunsPerStage, varianceRunsPerStage = 1, 50
	// heavyTailD is the one d of the figure at which n/d = 0.8 leaves d − n = 2, where the trace has no variance.
	heavyTailD, heavyTailRatio = 10, 0.8
)

// A rerun is one published point of Figure 4, measured by our estimator and by runs of the paper's.
type rerun struct {
	curve
	published float64
	ours      pipeline.Node[discrepancy.Result]
	runs      pipeline.Node[[]discrepancy.Result]
}

// protocol runs the paper's own estimator, to see whether it accounts for the places where Figure 4 parts from ours.
func protocol(b *experiment.Builder) func() experiment.Result {
	published := figure4Points.shipped(b, figure4Published)
	add := func(c curve, d, runsPerStage int, runs discrepancy.Protocol) rerun {
		at, plan := b.At(fmt.Sprintf("%s, d %d", c.label(), d)), discrepancyPlan(b, c.settingAt(d))
		runs.Plan.Seed, runs.Plan.Setting, runs.Plan.Batches = b.Seed, plan.Setting, bootstrapBatches.Default
		parts := runs.Split(runsPerStage)
		stages := experiment.Repeat(at, len(parts), func(part int) discrepancy.Protocol { return parts[part] })
		r := rerun{curve: c, published: math.NaN(), ours: experiment.Plan(at, plan), runs: experiment.Then(at, discrepancy.AllRuns{}, stages...)}
		if i := slices.IndexFunc(published[c.label()], func(p figures.Point) bool { return p.X == float64(d) }); i >= 0 {
			r.published = published[c.label()][i].Y
		}
		return r
	}
	var bias [][]rerun // by curve
	// The other two spectra need eight times the trials.
	for _, name := range []covariance.Name{covariance.Exp, covariance.Poly2} {
		for _, ratio := range figure4Ratios {
			var points []rerun
			for _, d := range []int{10, 11, 12, 14, 16, 17, 20} {
				if d <= protocolMaxD.In(b.Profile) {
					points = append(points, add(curve{quantity: projection.Bias, covariance: name, ratio: ratio}, d, biasRunsPerStage, discrepancy.Protocol{
						Plan: discrepancy.Plan{First: firstBiasTrials, Cap: discrepancyTrialCap.Paper}, Within: drawnBiasBand, Runs: protocolBiasRuns.In(b.Profile),
					}))
				}
			}
			bias = append(bias, points)
		}
	}
	var variance []rerun
	for _, name := range []covariance.Name{covariance.Linear, covariance.Poly} {
		variance = append(variance, add(curve{quantity: projection.Variance, covariance: name, ratio: heavyTailRatio}, heavyTailD, varianceRunsPerStage, discrepancy.Protocol{
			Plan: discrepancy.Plan{First: paperVarianceTrials, Cap: paperVarianceTrials}, Within: discrepancy.Within, Runs: protocolVarianceRuns.In(b.Profile),
		}))
	}
	return func() experiment.Result {
		return experiment.Result{
			Title: "The paper's own estimator beside the points of its Figure 4", Table: protocolTable(bias, variance),
			Checks: []verdict.Check{biasExcessCheck(slices.Concat(bias...)), heavyTailCheck(variance)},
			Caption: b.Caption("each number is a percentage",
				"The first two columns say how far a discrepancy lies above the value of our variance-reduced estimator.",
				fmt.Sprintf("A bias row averages the published d up to %d. Its trials double until the band is within ±%g%%, which is what the paper's figure draws.", protocolMaxD.In(b.Profile), 100*drawnBiasBand),
				fmt.Sprintf("A variance row is the one point at d = %d, measured %d times from %d trials each.", heavyTailD, protocolVarianceRuns.In(b.Profile), paperVarianceTrials),
				"Each ± is a standard error."),
		}
	}
}

func (r rerun) plainMean() float64 {
	var values []float64
	for _, run := range r.runs.Value() {
		values = append(values, run.Value)
	}
	return estimate.Mean(values).Value
}

// plainExcess and publishedExcess are percentages of our value.
func (r rerun) plainExcess() float64     { return 100 * (r.plainMean()/r.ours.Value().Value - 1) }
func (r rerun) publishedExcess() float64 { return 100 * (r.published/r.ours.Value().Value - 1) }

// asLow is the share of runs that end at or below the published value.
func (r rerun) asLow() estimate.Estimate {
	var rate estimate.Rate
	for _, run := range r.runs.Value() {
		if rate.Trials++; run.Value <= r.published {
			rate.Hits++
		}
	}
	return estimate.WithError(100*rate.Share(), 100*rate.SE())
}

func meanOver(points []rerun, of func(rerun) float64) estimate.Estimate {
	values := make([]float64, len(points))
	for i, p := range points {
		values[i] = of(p)
	}
	return estimate.Mean(values).WithoutStd()
}

func protocolTable(bias [][]rerun, variance []rerun) *tables.Table {
	table := &tables.Table{Corner: "discrepancy", Columns: []tables.Heading{
		{Name: "plain", Label: "paper's estimator"}, {Name: "published", Label: "published"}, {Name: "as-low", Label: "runs as low as published"},
	}}
	blank := exactCell(math.NaN())
	biasRow := func(heading tables.Heading, points []rerun) tables.Row {
		cells := []tables.Cell{experiment.TableCell(meanOver(points, rerun.plainExcess)), experiment.TableCell(meanOver(points, rerun.publishedExcess)), blank}
		for i := range cells {
			cells[i].Derived = len(points) == 1 // One point gives no error.
		}
		return tables.Row{Heading: heading, Decimals: 1, Cells: cells}
	}
	for _, points := range bias {
		table.Rows = append(table.Rows, biasRow(points[0].heading(), points))
	}
	table.Rows = append(table.Rows, biasRow(tables.Heading{Name: "bias", Label: "bias, all six curves"}, slices.Concat(bias...)))
	for i, r := range variance {
		table.Rows = append(table.Rows, tables.Row{
			Heading: r.heading(), Decimals: 1, Rule: i == 0,
			Cells: []tables.Cell{blank, tables.Derived(r.publishedExcess(), 1), experiment.TableCell(r.asLow())},
		})
	}
	return table
}

func biasExcessCheck(points []rerun) verdict.Check {
	plain, published := meanOver(points, rerun.plainExcess), meanOver(points, rerun.publishedExcess)
	unexplained := meanOver(points, func(r rerun) float64 { return r.publishedExcess() - r.plainExcess() })
	return verdict.Claim(verdict.Ours, "bias-reads-high",
		"At small d, the paper's points for the bias discrepancy lie a few percent above ours, and so does our rerun of its estimator. That takes the norm of a noisy matrix, and noise raises a norm.",
		verdict.Against(unexplained, 0)).
		Saying(fmt.Sprintf("Over %d points, the published values are on average %.1f%% above ours, and the paper's estimator is %.1f%% above, with a standard error of %.1f%%.", len(points), published.Value, plain.Value, plain.SE))
}

func heavyTailCheck(points []rerun) verdict.Check {
	const rare = 5 // percent of runs
	check := verdict.Claim(verdict.Ours, "heavy-tail",
		"Two published points for the variance discrepancy, at d = 10 and n = 8, are a quarter below ours. That is ordinary for the paper's estimator, which there averages a quantity of infinite variance and usually falls short.")
	var shares []float64
	for _, r := range points {
		check.Comparisons, shares = append(check.Comparisons, verdict.Against(r.asLow(), rare).Exceeds().Labelled(r.label())), append(shares, r.asLow().Value)
	}
	return check.
		Saying(fmt.Sprintf("Of its runs, %.0f%% to %.0f%% end at least as low as the published point. We would call under %d%% rare.", slices.Min(shares), slices.Max(shares), rare))
}
