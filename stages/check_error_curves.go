package stages

import (
	"fmt"
	"math"
	"slices"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/stages/shuffled/cycles"
	"phaselab/stages/shuffled/model"
)

// errorCurveSettings has three cells of the tables, whose trials it shares, then a small m and two small n.
var errorCurveSettings = []Setting{
	{N: new(500), M: new(20)},
	{N: new(500), M: new(100)},
	{N: new(600), M: new(100), Spectrum: model.Spectrum{1, 0.5}},
	{N: new(100), M: new(2)},
	{N: new(60), M: new(200)},
	{N: new(10), M: new(10)},
}

func (b *Builder) checkErrorCurves() (Pending, error) {
	pending := Pending{Name: "check-error-curves"}
	points := 16
	if b.Profile.Rough {
		points = 4
	}
	var nodes []pipeline.Node[[]cycles.Rates]
	for _, setting := range errorCurveSettings {
		pt, err := setting.resolve()
		if err != nil {
			return pending, err
		}
		at := site{b, pending.Name, setting.describe()}
		stage := cycles.Comparison{Setting: pt.cycles(), Trials: b.Profile.oracleTrials, Points: points}
		shards, err := oracleShards(at, pt, stage.Trials)
		if err != nil {
			return pending, err
		}
		node := pipeline.Then(b.Graph, at.estimates(), stage, shards...)
		nodes, pending.Nodes = append(nodes, node), append(pending.Nodes, node)
	}
	pending.Finish = func() Output {
		figure := &figures.Figure{Columns: 2}
		var curves [][]cycles.Rates
		for i, node := range nodes {
			curves = append(curves, node.Value())
			figure.Panels = append(figure.Panels, errorPanel(errorCurveSettings[i].describe(), curves[i]))
		}
		method := fmt.Sprintf("Each dot is the share of %d trials with Gaussian X that fail, with its 95%% Wilson interval; the dots of a panel share their trials.", b.Profile.oracleTrials)
		return Output{
			Name: pending.Name, Title: "Oracle error rate, predicted and simulated", Caption: b.caption("", method),
			Notes:  []string{"The correction looks one row beyond a cycle. That suffices while failures are rare; where they are common, the count is too high at large m."},
			Figure: figure, Claims: errorCurveClaims(curves),
		}
	}
	return pending, nil
}

func errorPanel(title string, curve []cycles.Rates) figures.Panel {
	predicted := figures.Series{Name: "cycle count", Kind: figures.Line}
	bound := figures.Series{Name: "bound", Kind: figures.Line, Style: 1}
	simulated := figures.Series{Name: "simulated", Kind: figures.Dots, Style: figures.Neutral}
	for _, r := range curve {
		predicted.Points = append(predicted.Points, figures.Exact(r.SNR, r.Predicted))
		bound.Points = append(bound.Points, figures.Exact(r.SNR, r.Bound))
		simulated.Points = append(simulated.Points, ratePoint(r.SNR, r.Simulated))
	}
	return figures.Panel{
		Name: title, Title: title,
		X:      figures.Axis{Label: "snr", Log: curve[len(curve)-1].SNR > 10*curve[0].SNR},
		Y:      figures.Axis{Label: "error rate", Log: true, Min: 0.001, Max: 1.3},
		Series: []figures.Series{predicted, bound, simulated},
	}
}

func errorCurveClaims(curves [][]cycles.Rates) []Claim {
	// Four standard errors keep false alarms under 1% for up to 150 points.
	const limit, rare = 4, 0.1
	var excess, miss []float64
	var common float64
	for _, curve := range curves {
		for i, r := range curve {
			rate, se := r.Simulated.Share(), r.Simulated.SE()
			excess = append(excess, (rate-r.Bound)/se)
			if i == 0 || r.Predicted > rare {
				common = max(common, math.Abs(r.Predicted-rate))
				continue
			}
			slope := math.Log(curve[i-1].Predicted/r.Predicted) / math.Log(r.SNR/curve[i-1].SNR)
			// The standard error is the one under the prediction: that of a chance shortfall would be too small.
			se = math.Sqrt(r.Predicted * (1 - r.Predicted) / float64(r.Simulated.Trials))
			miss = append(miss, max(0, math.Abs(r.Predicted-rate)-countTolerance*slope*r.Predicted)/se)
		}
	}
	return []Claim{{
		Name:      "rare-errors",
		Statement: fmt.Sprintf("In these settings, the corrected cycle count predicts error rates of up to %g%%.", 100*rare),
		Evidence: fmt.Sprintf("At %d points, allowing %g%% in snr, it is at most %.1f standard errors off; the limit is %d. At higher rates it is off by up to %.2f.",
			len(miss), 100*countTolerance, slices.Max(miss), limit, common),
		Holds: slices.Max(miss) <= limit,
	}, {
		Name:      "bound",
		Statement: "In these settings, the error rate stays under the bound.",
		Evidence:  fmt.Sprintf("At %d points, the simulated rate less the bound is at most %.1f standard errors; the limit is %d.", len(excess), slices.Max(excess), limit),
		Holds:     slices.Max(excess) <= limit,
	}}
}
