package descent

import (
	"fmt"
	"math"
	"slices"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/discrepancy"
	"phaselab/stages/descent/projection"
	"phaselab/tables"
)

// figure4Ratios are the paper's values of n/d.
var figure4Ratios = []float64{0.4, 0.6, 0.8}

// An estimatorPair is one point of a curve under both estimators.
type estimatorPair struct {
	curve
	reduced, plain pipeline.Node[discrepancy.Result]
}

// saving counts the trials that our estimator saves over the paper's.
func saving(b *experiment.Builder) func() experiment.Result {
	d, pilotTrials := savingDimension.In(b.Profile), savingTrials.In(b.Profile)
	var pairs []estimatorPair
	for _, quantity := range quantities {
		for _, name := range covariance.Decays {
			for _, ratio := range figure4Ratios {
				c := curve{quantity: quantity, covariance: name, ratio: ratio}
				plan := discrepancyPlan(b, c.settingAt(d))
				reduced := experiment.Plan(b.At(c.label()), plan)
				plan.Plain, plan.First, plan.Cap = true, pilotTrials, pilotTrials
				pairs = append(pairs, estimatorPair{c, reduced, experiment.Add(b.At(c.label()), "plain trials", discrepancy.Pilot{Plan: plan})})
			}
		}
	}
	return func() experiment.Result {
		method := fmt.Sprintf("The aim is a 95%% band within ±%g%%. The paper's plain estimator was not run that far: its need is extrapolated from %d trials, as a band narrows with their square root.", 100*discrepancy.Within, pilotTrials)
		return experiment.Result{
			Title: "Trials saved by the variance-reduced estimator", Caption: b.Caption(fmt.Sprintf("d = %d", d), method),
			Notes: []string{
				"The saving is the ratio of trials at which the two bands would be equally wide. It is not the ratio of the first two columns: the reduced estimator runs whole rounds, the first of a fixed cost, and often goes far past its aim.",
				"It counts trials, not time: a reduced trial takes from a third to three times as long as a plain one.",
			},
			Table: savingTable(pairs, bootstrapBatches.In(b.Profile)), Checks: savingChecks(pairs, d, pilotTrials),
		}
	}
}

func (c curve) settingAt(d int) projection.Setting {
	return projection.Setting{Quantity: c.quantity, Spectrum: covariance.Spectrum{Name: c.covariance, D: d}, N: rowsAt(c.ratio, d)}
}

// needs returns the trials that the plain estimator would need, and their ratio to the reduced one's.
func (p estimatorPair) needs() (plain, saving float64) {
	reduced := p.reduced.Value()
	plain = p.plain.Value().Needed(reduced.Value)
	return plain, plain / reduced.Needed(reduced.Value)
}

func savingTable(pairs []estimatorPair, batches int) *tables.Table {
	table := &tables.Table{Corner: "trials", Columns: []tables.Heading{
		{Name: "plain", Label: "plain would need"}, {Name: "reduced", Label: "reduced ran"}, {Name: "saving", Label: "saving at equal bands"},
	}}
	noise := math.Sqrt(2 / float64(batches-1)) // A need is a variance from the batches, and has a variance's error.
	for i, p := range pairs {
		plain, saving := p.needs()
		table.Rows = append(table.Rows, tables.Row{Heading: p.heading(), Rule: i > 0 && pairs[i-1].quantity != p.quantity, Cells: []tables.Cell{
			experiment.TableCell(estimate.WithError(plain, noise*plain)),
			tables.Derived(float64(p.reduced.Value().Trials), 0),
			experiment.TableCell(estimate.WithError(saving, math.Sqrt2*noise*saving)),
		}})
	}
	return table
}

func savingChecks(pairs []estimatorPair, d, pilotTrials int) []verdict.Check {
	const papersTrials, mostTrials, leastSaving = 2e6, 20_000, 100
	var needs, savings []float64
	ran, capped := 0, false
	for _, p := range pairs {
		if p.quantity == projection.Bias {
			plain, saving := p.needs()
			needs, savings = append(needs, plain), append(savings, saving)
			ran, capped = max(ran, p.reduced.Value().Trials), capped || p.reduced.Value().Capped
		}
	}
	return []verdict.Check{
		verdict.Claim(verdict.Claimed, "plain-needs-millions", "Measuring the bias discrepancy to ±12.5% by plain averaging can take over two million trials.", verdict.Exactly(slices.Max(needs), papersTrials).AtLeast()).
			In("Appendix F", "near d = 100").
			Saying(fmt.Sprintf("At d = %d the hardest point would take about %.2g million, to judge by its first %d trials.", d, slices.Max(needs)/1e6, pilotTrials)),
		verdict.Claim(verdict.Ours, "few-trials", "Our variance-reduced estimator measures every bias discrepancy at d = 100 to ±12.5% within 20,000 trials.", verdict.Exactly(ran, mostTrials).AtMost(), verdict.Fact(!capped)).
			Saying(fmt.Sprintf("At d = %d the most that a point took is %d.", d, ran)),
		verdict.Claim(verdict.Ours, "hundredfold", "For the same precision in the bias discrepancy at d = 100, our estimator needs under a hundredth of the trials of plain averaging.", verdict.Exactly(slices.Min(savings), leastSaving).AtLeast()).
			Saying(fmt.Sprintf("At d = %d plain averaging would need %.0f to %.0f times as many.", d, slices.Min(savings), slices.Max(savings))),
	}
}
