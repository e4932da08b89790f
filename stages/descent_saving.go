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
		{Name: "plain", Label: "plain would need"}, {Name: "reduced", Label: "reduced ran"}, {Name: "saving", Label: "saving at equal bands"},
	}}
	// A need is a variance from the batches, and has a variance's error.
	noise := math.Sqrt(2 / float64(effort.batches-1))
	rough := func(value, share float64) tables.Cell {
		return tables.Cell{Value: tables.Number(value), Std: tables.Absent(), SE: tables.Number(share * value)}
	}
	var savings, realised, needs []float64
	used, capped := 0, false
	for i, c := range contests {
		ours := c.ours.Value()
		plain, reduced := c.plain.Value().Needed(ours.Value), ours.Needed(ours.Value)
		table.Rows = append(table.Rows, tables.Row{
			Heading: c.heading(), Rule: i > 0 && contests[i-1].setting.Quantity != c.setting.Quantity,
			Cells: []tables.Cell{rough(plain, noise), tables.Derived(float64(ours.Trials), 0), rough(plain/reduced, math.Sqrt2*noise)},
		})
		if c.setting.Quantity == projection.Bias {
			savings, needs = append(savings, plain/reduced), append(needs, plain)
			realised = append(realised, plain/float64(ours.Trials))
			used, capped = max(used, ours.Trials), capped || ours.Capped
		}
	}
	method := fmt.Sprintf("The aim is a 95%% band within ±%g%%. The paper's plain estimator was not run that far: its need is extrapolated from %d trials, as a band narrows with their square root.", 100*discrepancy.Within, effort.savingTrials)
	return Output{
		Name: name, Title: "Trials saved by the variance-reduced estimator", Table: table,
		Caption: b.caption(fmt.Sprintf("d = %d", effort.savingD), method),
		Notes: []string{
			"The saving is the ratio of trials at which the two bands would be equally wide. It is not the ratio of the first two columns: the reduced estimator runs whole rounds, the first of a fixed cost, and often goes far past its aim.",
			"It counts trials, not time: a reduced trial takes longer than a plain one.",
		},
		Claims: []Claim{{
			Name:      "plain-needs-millions",
			Statement: "With plain averages, the hardest bias point at d = 100 would need over two million trials.",
			Evidence:  fmt.Sprintf("At d = %d, extrapolating from %d trials gives about %.2g million.", effort.savingD, effort.savingTrials, slices.Max(needs)/1e6),
			Holds:     slices.Max(needs) > papersTrials,
		}, {
			Name:      "few-trials",
			Statement: "With the reduced estimator, no bias point at d = 100 needs more than 20,000 trials.",
			Evidence:  fmt.Sprintf("At d = %d the most that a point ran is %d.", effort.savingD, used),
			Holds:     used <= mostBiasTrials && !capped,
		}, {
			Name:      "hundredfold",
			Statement: "For an equal band, each of those points needs under a hundredth of the plain estimator's trials.",
			Evidence:  fmt.Sprintf("The extrapolated savings run from %.0f to %.0f; %d is needed. Against the trials that were run, the least is %.0f.", slices.Min(savings), slices.Max(savings), leastSaving, slices.Min(realised)),
			Holds:     slices.Min(savings) > leastSaving,
		}},
	}
}
