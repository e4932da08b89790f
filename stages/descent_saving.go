package stages

import (
	"fmt"
	"math"
	"slices"

	"phaselab/pipeline"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/discrepancy"
	"phaselab/stages/descent/projection"
	"phaselab/tables"
)

const (
	mostBiasTrials = 20_000
	papersTrials   = 2_000_000
	leastSaving    = 100
)

// A contest is one point under both estimators.
type contest struct {
	setting     projection.Setting
	ratio       float64
	ours, plain pipeline.Node[discrepancy.Result]
}

func (b *Builder) descentSaving() (Pending, error) {
	pending, effort := Pending{Name: "descent-saving"}, b.Profile.discrepancy
	var contests []contest
	for _, quantity := range []projection.Quantity{projection.Variance, projection.Bias} {
		for _, name := range covariance.Decays {
			for _, ratio := range []float64{0.4, 0.6, 0.8} {
				pt, err := Setting{D: &effort.savingD, Ratio: &ratio, Covariance: new(string(name))}.resolveDescent()
				if err != nil {
					return pending, err
				}
				setting := projection.Setting{Quantity: quantity, Spectrum: pt.spectrum, N: pt.n}
				c := contest{setting: setting, ratio: ratio}
				at := site{b, pending.Name, c.heading().Label}
				plan := b.discrepancyPlan(setting)
				c.ours = at.addDiscrepancy(plan)
				plan.Plain, plan.First, plan.Cap = true, effort.savingTrials, effort.savingTrials
				c.plain = pipeline.Add(b.Graph, pipeline.Label{Group: pending.Name + " plain trials", Item: at.item}, discrepancy.Pilot{Plan: plan})
				contests, pending.Nodes = append(contests, c), append(pending.Nodes, c.ours, c.plain)
			}
		}
	}
	pending.Finish = func() Output { return b.savingOutput(pending.Name, contests) }
	return pending, nil
}

func (c contest) heading() tables.Heading {
	return decay{quantity: c.setting.Quantity, covariance: c.setting.Spectrum.Name, ratio: c.ratio}.heading()
}

func (b *Builder) savingOutput(name string, contests []contest) Output {
	effort := b.Profile.discrepancy
	table := &tables.Table{Corner: "trials", Columns: []tables.Heading{
		{Name: "plain", Label: "plain needs"}, {Name: "reduced", Label: "reduced needs"}, {Name: "saving", Label: "saving"},
	}}
	// A need is a variance from the batches, and has a variance's error.
	noise := math.Sqrt(2 / float64(effort.batches-1))
	rough := func(value, share float64) tables.Cell {
		return tables.Cell{Value: tables.Number(value), Std: tables.Absent(), SE: tables.Number(share * value)}
	}
	var savings, needs []float64
	used, capped := 0, false
	for i, c := range contests {
		ours := c.ours.Value()
		plain, reduced := c.plain.Value().Needed(ours.Value), ours.Needed(ours.Value)
		table.Rows = append(table.Rows, tables.Row{
			Heading: c.heading(), Rule: i > 0 && contests[i-1].setting.Quantity != c.setting.Quantity,
			Cells: []tables.Cell{rough(plain, noise), rough(reduced, noise), rough(plain/reduced, math.Sqrt2*noise)},
		})
		if c.setting.Quantity == projection.Bias {
			savings, needs = append(savings, plain/reduced), append(needs, plain)
			used, capped = max(used, ours.Trials), capped || ours.Capped
		}
	}
	method := fmt.Sprintf("A need is the trials that bring the 95%% band within ±%g%%, as it narrows with their square root. The paper's plain estimator is scaled from %d trials.", 100*discrepancy.Within, effort.savingTrials)
	return Output{
		Name: name, Title: "Trials saved by the variance-reduced estimator", Table: table,
		Caption: b.caption(fmt.Sprintf("d = %d", effort.savingD), method),
		Notes:   []string{"The saving is in trials. A reduced trial takes longer than a plain one."},
		Claims: []Claim{{
			Name:      "plain-needs-millions",
			Statement: "With plain averages, the bias needs over two million trials near d = 100.",
			Evidence:  fmt.Sprintf("At d = %d the hardest point needs about %.2g million.", effort.savingD, slices.Max(needs)/1e6),
			Holds:     slices.Max(needs) > papersTrials,
		}, {
			Name:      "few-trials",
			Statement: "With the reduced estimator, no bias point at d = 100 needs more than 20,000 trials.",
			Evidence:  fmt.Sprintf("At d = %d the most that a point ran is %d.", effort.savingD, used),
			Holds:     used <= mostBiasTrials && !capped,
		}, {
			Name:      "hundredfold",
			Statement: "Each of those points needs under a hundredth of the plain estimator's trials.",
			Evidence:  fmt.Sprintf("The savings run from %.0f to %.0f.", slices.Min(savings), slices.Max(savings)),
			Holds:     slices.Min(savings) > leastSaving,
		}},
	}
}
