package checks

import (
	"fmt"
	"math"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/cycles"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/model"
)

var (
	// errorCurveSettings has three cells of the tables, then small m and small n.
	errorCurveSettings = []experiment.Setting{
		sized(500, 20), sized(500, 100), sized(600, 100).With(measures.Spectrum.Is(model.Spectrum{1, 0.5})),
		sized(100, 2), sized(60, 200), sized(21, 2), sized(10, 10), sized(10, 100),
	}
	errorCurvePoints = experiment.ByProfile[int]{Quick: 4, Default: 16, Paper: 16}
)

// ErrorCurves sets the cycle count and its bound beside whole curves of the oracle's error rate.
func ErrorCurves(b *experiment.Builder) func() experiment.Result {
	trials := measures.OracleTrials.In(b.Profile)
	var nodes []pipeline.Node[[]cycles.Rates]
	for _, s := range errorCurveSettings {
		at, setting := b.At(b.Describe(s)), cycles.Setting{N: measures.N.Of(s), M: measures.M.Of(s), Spectrum: measures.Spectrum.Or(s, equalSpectrum)}
		stage := cycles.Comparison{Setting: setting, Trials: trials, Points: errorCurvePoints.In(b.Profile)}
		nodes = append(nodes, experiment.Then(at, stage, measures.CriticalSNRs(at, s, trials)...))
	}
	return func() experiment.Result {
		figure, curves := &figures.Figure{Columns: 2}, values(nodes)
		for i, curve := range curves {
			figure.Panels = append(figure.Panels, errorPanel(b.Describe(errorCurveSettings[i]), curve))
		}
		method := fmt.Sprintf("Each dot is the share of %d trials with Gaussian X that fail, with its 95%% Wilson interval; the dots of a panel share their trials.", trials)
		return experiment.Result{
			Title: "Oracle error rate, predicted and simulated", Caption: b.Caption("", method),
			Notes:  []string{"The count is tested up to an error rate of 50%."},
			Figure: figure, Checks: errorCurveChecks(curves),
		}
	}
}

func errorPanel(title string, curve []cycles.Rates) figures.Panel {
	predicted := figures.Series{Name: "cycle count", Kind: figures.Line}
	bound := figures.Series{Name: "bound", Kind: figures.Line, Style: 1}
	simulated := figures.Series{Name: "simulated", Kind: figures.Dots, Style: figures.Neutral}
	for _, r := range curve {
		predicted.Points = append(predicted.Points, figures.Exact(r.SNR, r.Predicted))
		bound.Points = append(bound.Points, figures.Exact(r.SNR, r.Bound))
		simulated.Points = append(simulated.Points, experiment.FigurePoint(r.SNR, r.Simulated.Estimate()))
	}
	return figures.Panel{
		Name: title, Title: title,
		X:      figures.Axis{Label: "snr", Log: curve[len(curve)-1].SNR > 10*curve[0].SNR},
		Y:      figures.Axis{Label: "error rate", Log: true, Min: 0.001, Max: 1.3},
		Series: []figures.Series{predicted, bound, simulated},
	}
}

func errorCurveChecks(curves [][]cycles.Rates) []verdict.Check {
	const rare, common, commonTolerance = 0.1, 0.5, 0.03
	var near, far, under []verdict.Comparison
	for _, curve := range curves {
		for i, r := range curve {
			under = append(under, verdict.Against(r.Simulated.Estimate(), r.Bound).AtMost())
			if i == 0 || r.Predicted > common {
				continue
			}
			slope := math.Log(curve[i-1].Predicted/r.Predicted) / math.Log(r.SNR/curve[i-1].SNR)
			// The standard error is the one under the prediction: that of a chance shortfall would be too small.
			rate := estimate.WithError(r.Simulated.Share(), math.Sqrt(r.Predicted*(1-r.Predicted)/float64(r.Simulated.Trials)))
			if c := verdict.Against(rate, r.Predicted); r.Predicted <= rare {
				near = append(near, c.WithinShare(countTolerance*slope))
			} else {
				far = append(far, c.WithinShare(commonTolerance*slope))
			}
		}
	}
	return []verdict.Check{
		verdict.Claim(verdict.Ours, "rare-errors", fmt.Sprintf("In these settings, our count of cycles predicts the oracle's error rate wherever that is at most %g%%.", 100*rare), near...).
			Saying(fmt.Sprintf("It is tested at %d points, and may be off by what %g%% in the snr would change.", len(near), 100*countTolerance)),
		verdict.Claim(verdict.Ours, "common-errors", fmt.Sprintf("In these settings, our count of cycles also predicts error rates from %g%% to %g%%.", 100*rare, 100*common), far...).
			Saying(fmt.Sprintf("It is tested at %d points, and may be off by what %g%% in the snr would change. The widest gap in rate is %.3f.", len(far), 100*commonTolerance, widestGap(far))),
		verdict.Claim(verdict.Ours, "bound", "In these settings, the oracle's error rate stays under our bound.", under...).
			Saying(fmt.Sprintf("It is tested at %d points.", len(under))),
	}
}
