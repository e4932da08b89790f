package stages

import (
	"cmp"
	"fmt"
	"math"
	"sync"

	"phaselab/figures"
	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/descent/discrepancy"
	"phaselab/stages/descent/projection"
)

// A discrepancyEffort is a profile's work on the discrepancy experiment.
type discrepancyEffort struct {
	plain   bool // whether to use the paper's estimator
	batches int
	// The first round spends about this many core-seconds. Trials are cheap at small d, which is
	// where they are skewed, and where a band from a few of them would mislead.
	firstSeconds float64
	cap          int
	// The saving is measured at this d, on so many trials of the paper's estimator.
	savingD, savingTrials int
}

var (
	quickDiscrepancy   = discrepancyEffort{batches: 4, firstSeconds: 0.002, cap: 32, savingD: 20, savingTrials: 256}
	defaultDiscrepancy = discrepancyEffort{batches: 32, firstSeconds: 0.03, cap: 200_000, savingD: 100, savingTrials: 1024}
	paperDiscrepancy   = discrepancyEffort{plain: true, batches: 32, firstSeconds: 0.03, cap: 1 << 25, savingD: 100, savingTrials: 4096}
)

const (
	maxFirstRound       = 1 << 14
	maxDiscrepancyKappa = 1e6 // Beyond it, XXᵀ loses the digits that a discrepancy is made of.
)

var maxDiscrepancyD = map[projection.Quantity]int{projection.Variance: 5000, projection.Bias: 500}

func (b *Builder) discrepancyPlan(setting projection.Setting) discrepancy.Plan {
	effort := b.Profile.discrepancy
	first := max(effort.batches, min(int(effort.firstSeconds/setting.TrialSeconds()), maxFirstRound))
	return discrepancy.Plan{Seed: b.Seed, Setting: setting, Batches: effort.batches, First: first, Cap: max(first, effort.cap)}
}

func (at site) addDiscrepancy(plan discrepancy.Plan) pipeline.Node[discrepancy.Result] {
	return pipeline.Plan(at.Graph, at.estimates(), at.trials(0).Group, plan)
}

func discrepancyMeasure(quantity projection.Quantity) func(site, descentPoint) (cell, error) {
	return func(at site, pt descentPoint) (cell, error) {
		setting, err := pt.projection(quantity)
		if err != nil {
			return cell{}, err
		}
		setting.Plain = at.Profile.discrepancy.plain
		plan := at.discrepancyPlan(setting)
		if plan.Cap = cmp.Or(pt.trials, plan.Cap); plan.Cap < plan.Batches {
			return cell{}, fault.Input("trials is %d; a discrepancy needs at least %d", plan.Cap, plan.Batches)
		}
		node := at.addDiscrepancy(plan)
		result := sync.OnceValue(node.Value)
		c := cell{node: node, method: discrepancyMethod(plan)}
		c.value = func() estimate.Estimate {
			r := result()
			e := estimate.Estimate{Value: r.Value, Std: math.NaN(), SE: r.SE}
			if r.Capped {
				e.Note = fmt.Sprintf("the band is still wider than ±%g%% at the cap on trials", 100*discrepancy.Within)
			}
			return e
		}
		c.point = func() figures.Point {
			r := result()
			return figures.Point{Y: r.Value, Low: r.Value - r.Half, High: r.Value + r.Half, SE: r.SE, Trials: r.Trials}
		}
		return c, nil
	}
}

func discrepancyMethod(plan discrepancy.Plan) string {
	estimator := "a variance-reduced estimator"
	if plan.Plain {
		estimator = "plain averages"
	}
	return fmt.Sprintf("Discrepancies are from %s. Trials grow until the 95%% bootstrap band is within ±%g%%.", estimator, 100*discrepancy.Within)
}

// projection checks that a discrepancy can be measured at the point.
func (pt descentPoint) projection(quantity projection.Quantity) (projection.Setting, error) {
	setting := projection.Setting{Quantity: quantity, Spectrum: pt.spectrum, N: pt.n}
	d, kappa := pt.spectrum.D, max(1, pt.spectrum.Kappa)
	if pt.n > d-projection.MinSpare {
		return setting, fault.Input("d is %d and n is %d; a discrepancy needs d to be at least n + %d", d, pt.n, projection.MinSpare)
	}
	return setting, cmp.Or(within("d", &d, 1, maxDiscrepancyD[quantity]), within("kappa", &kappa, 1, maxDiscrepancyKappa))
}
