package stages

import (
	"maps"
	"slices"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/descent/forecast"
	"phaselab/stages/descent/projection"
	"phaselab/stages/shuffled/theory"
)

// A measure is something that a row of an experiment can ask for.
type measure struct {
	quantity string // what it is a value of: measures of one quantity share a figure's panel
	formula  bool   // whether it needs no trials
	add      func(at site, s Setting) (cell, error)
}

const (
	thresholdSNR   = "threshold snr"
	thresholdMoved = "threshold in τₕ"
	recoveryRate   = "recovery rate"
	matchedShare   = "share of rows matched"
)

func isShare(quantity string) bool { return quantity == recoveryRate || quantity == matchedShare }

var measures = map[string]measure{
	"prop1":        {thresholdSNR, true, shuffled(oraclePrediction(theory.Prop1))},
	"prop2":        {thresholdSNR, true, shuffled(oraclePrediction(theory.Prop2))},
	"lemma1":       {thresholdSNR, true, shuffled(oraclePrediction(theory.Lemma1))},
	"remark4":      {thresholdSNR, true, shuffled(oraclePrediction(theory.Remark4))},
	"cycles":       {thresholdSNR, true, shuffled(cycleThreshold)},
	"bound":        {thresholdSNR, true, shuffled(boundThreshold)},
	"threshold":    {thresholdSNR, false, shuffled(snrThreshold)},
	"snr-search":   {thresholdSNR, false, shuffled(snrSearch)},
	"noisy-search": {thresholdSNR, false, shuffled(noisySearch)},
	"pole":         {thresholdMoved, true, shuffled(pole)},
	"moved-search": {thresholdMoved, false, shuffled(movedSearch)},
	"recovery":     {recoveryRate, false, shuffled(exactRecovery)},
	"matched":      {matchedShare, false, shuffled(shareMatched)},

	"mse-theory":      {riskQuantity, true, predicted(forecast.Prediction.MSE)},
	"bias-theory":     {biasQuantity, true, predicted(biasOf)},
	"variance-theory": {varianceQuantity, true, predicted(varianceOf)},
	"norm-theory":     {normQuantity, true, predicted(normOf)},
	"ridge":           {ridgeQuantity, true, predicted(ridgeOf)},
	"mse":             {riskQuantity, false, fitted(fittedMSE)},
	"bias":            {biasQuantity, false, fitted(fittedBias)},
	"variance":        {varianceQuantity, false, fitted(fittedVariance)},
	"norm":            {normQuantity, false, fitted(fittedNorm)},
	"norm-of-50":      {normQuantity, false, normOfFifty},

	"variance-discrepancy": {"variance discrepancy", false, descent(discrepancyMeasure(projection.Variance))},
	"bias-discrepancy":     {"bias discrepancy", false, descent(discrepancyMeasure(projection.Bias))},
}

func measureNames() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(measures)), maps.Keys(curveAxes))))
}

// shuffled adapts a measure of the first paper.
func shuffled(add func(at site, pt point) (cell, error)) func(site, Setting) (cell, error) {
	return func(at site, s Setting) (cell, error) {
		pt, err := s.resolve()
		if err != nil {
			return cell{}, err
		}
		return add(at, pt)
	}
}

// A cell is a number to come.
type cell struct {
	value  func() estimate.Estimate // valid once the graph has run
	node   pipeline.Handle          // nil for a closed form
	method string                   // a sentence for the caption
	trials int
	// point, if set, replaces the normal interval and the trials in a figure.
	point func() figures.Point
}

func closedForm(e estimate.Estimate) cell { return cell{value: func() estimate.Estimate { return e }} }

func computed(node pipeline.Node[estimate.Estimate], method string) cell {
	return cell{value: node.Value, node: node, method: method}
}
