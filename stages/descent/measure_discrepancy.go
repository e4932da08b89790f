package descent

import (
	"cmp"
	"fmt"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/stages/descent/discrepancy"
	"phaselab/stages/descent/projection"
)

const maxDiscrepancyKappa = 1e6 // Beyond it, XXᵀ loses the digits that a discrepancy is made of.

var maxDiscrepancyD = map[projection.Quantity]int{projection.Variance: 5000, projection.Bias: 500}

func discrepancyMeasure(quantity projection.Quantity, help string) experiment.Measure {
	add := func(at experiment.Place, pt point) (experiment.Cell, error) {
		plan := discrepancyPlan(at.Builder, projection.Setting{Quantity: quantity, Spectrum: pt.spectrum, N: pt.n, Plain: at.Profile == experiment.Paper})
		plan.Cap = cmp.Or(pt.trials, plan.Cap)
		if err := checkDiscrepancy(plan); err != nil {
			return experiment.Cell{}, err
		}
		estimator := "a variance-reduced estimator"
		if plan.Plain {
			estimator = "plain averages"
		}
		node := experiment.Plan(at, plan)
		return experiment.Cell{
			Value: func() estimate.Estimate { return node.Value().Estimate() }, Node: node,
			Method: fmt.Sprintf("Discrepancies are from %s. Trials grow until the 95%% bootstrap band is within ±%g%%.", estimator, 100*discrepancy.Within),
		}, nil
	}
	return experiment.Measure{
		Name: string(quantity) + "-discrepancy", Help: help, Quantity: experiment.Quantity{Label: string(quantity) + " discrepancy"},
		Keys: discrepancyKeys, Add: atPoint(add),
	}
}

func discrepancyPlan(b *experiment.Builder, setting projection.Setting) discrepancy.Plan {
	d, batches := float64(setting.Spectrum.D), bootstrapBatches.In(b.Profile)
	first := min(int(float64(firstRoundColumns.In(b.Profile))/(d*(1+d*d/(dearD*dearD)))), maxFirstRound)
	if setting.Quantity == projection.Variance {
		batches = min(batches, max(first, fewestVarianceTrials.In(b.Profile)))
	}
	first = max(first, batches)
	return discrepancy.Plan{Seed: b.Seed, Setting: setting, Batches: batches, First: first, Cap: max(first, discrepancyTrialCap.In(b.Profile))}
}

func checkDiscrepancy(plan discrepancy.Plan) error {
	switch d := plan.Spectrum.D; {
	case plan.N > d-projection.MinSpare:
		return fmt.Errorf("d is %d and n is %d; a discrepancy needs d to be at least n + %d", d, plan.N, projection.MinSpare)
	case d > maxDiscrepancyD[plan.Quantity]:
		return fmt.Errorf("d is %d; it must be from 1 to %d", d, maxDiscrepancyD[plan.Quantity])
	case plan.Spectrum.Kappa > maxDiscrepancyKappa:
		return fmt.Errorf("kappa is %g; it must be from 1 to %g", plan.Spectrum.Kappa, maxDiscrepancyKappa)
	case plan.Cap < plan.Batches:
		return fmt.Errorf("trials is %d; a discrepancy needs at least %d", plan.Cap, plan.Batches)
	}
	return nil
}
