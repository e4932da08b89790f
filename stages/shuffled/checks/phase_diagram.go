package checks

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/phase"
	"phaselab/stages/shuffled/rivals"
	"phaselab/stages/shuffled/theory"
	"phaselab/stages/shuffled/trial"
)

// The phase diagram is of this size, and spans these snrs and shares of rows moved.
const (
	phaseN, phaseP   = noisyN, noisyP
	faintest, purest = 0.16, 16
	mostMoved        = 0.8
)

// A phaseEffort is the number of cells along each axis, of trials in a cell of the transition, and of points on our boundary.
type phaseEffort struct{ snrs, shares, trials, points int }

var phaseEfforts = experiment.ByProfile[phaseEffort]{
	Quick: phaseEffort{4, 6, 5, 2}, Default: phaseEffort{25, 32, 16, 14}, Paper: phaseEffort{25, 32, 100, 14},
}

// snrsFrom spaces snrs in equal ratios. They are rounded, so as to be the same on every platform.
func snrsFrom(low, high float64, count int) []float64 {
	snrs := floats.LogSpan(make([]float64, count), low, high)
	for i, snr := range snrs {
		snrs[i] = math.Round(1000*snr) / 1000
	}
	return snrs
}

// PhaseDiagram maps the recovery rate of estimator (18) over the snr and τₕ, under our boundary and the paper's.
func PhaseDiagram(b *experiment.Builder) func() experiment.Result {
	effort := phaseEfforts.In(b.Profile)
	law, err := measures.Law(sized(phaseN, phaseP))
	b.Fail(err)
	plan := phase.Plan[blind.Estimator]{
		Setting: trial.Setting[blind.Estimator]{Seed: b.Seed, Regression: law}, SNRs: snrsFrom(faintest, purest, effort.snrs), Trials: effort.trials,
	}
	for column := range effort.shares {
		plan.Moved = append(plan.Moved, int(math.Round((float64(column)+0.5)/float64(effort.shares)*mostMoved*phaseN)))
	}
	rates := experiment.Plan(b.At("recovery"), plan)

	const leftEdge, pastTheTop = 0.29, 1.25 * purest // the snrs at which our boundary leaves the diagram
	var boundary []pipeline.Node[rivals.Point]
	for _, snr := range snrsFrom(leftEdge, pastTheTop, effort.points) {
		stage := rivals.Allowed{Setting: rivals.Setting{N: phaseN, P: phaseP, Spectrum: equalSpectrum}, SNR: snr, ErrorLevel: 0.5}
		boundary = append(boundary, predict(b.At(fmt.Sprint("snr = ", snr)), stage))
	}
	return func() experiment.Result {
		panel := figures.Panel{
			Name: "recovery", X: figures.Axis{Label: "share of rows moved, τₕ"}, Y: figures.Axis{Label: "snr", Log: true},
			HeatMap: heatMap(plan, rates.Value()), Series: []figures.Series{ourBoundary(values(boundary)), papersBoundary()},
		}
		method := fmt.Sprintf("A cell's colour is the share of %d trials that match every row, or of %d where those of the cell and its neighbours all end alike.", effort.trials, phase.FirstTrials)
		return experiment.Result{
			Title:   "Phase diagram of shuffled regression with B unknown",
			Caption: b.Caption(fmt.Sprintf("n = %d, m = p = %d, B = I and the estimator is (18)", phaseN, phaseP), method, measures.RivalsMethod),
			Notes:   []string{"Our line is where half the trials are predicted to recover. Equation (20) takes no error level: it predicts recovery above its line."},
			Figure:  &figures.Figure{Columns: 1, Panels: []figures.Panel{panel}},
		}
	}
}

func heatMap(plan phase.Plan[blind.Estimator], rates [][]estimate.Rate) figures.HeatMap {
	heat := figures.HeatMap{Z: figures.Axis{Label: "recovery rate", Max: 1}}
	for row, snr := range plan.SNRs {
		cells := make([]figures.Point, len(plan.Moved))
		for column, moved := range plan.Moved {
			cells[column] = experiment.FigurePoint(float64(moved)/phaseN, rates[row][column].Estimate())
		}
		heat.Rows = append(heat.Rows, figures.HeatRow{Y: snr, Cells: cells})
	}
	return heat
}

func ourBoundary(points []rivals.Point) figures.Series {
	series := figures.Series{Name: "our count of rivals", Style: figures.Neutral}
	for _, p := range points {
		if p.Moved > 0 {
			series.Points = append(series.Points, figures.Exact(float64(p.Moved)/phaseN, p.SNR))
		}
	}
	return series
}

func papersBoundary() figures.Series {
	series := figures.Series{Name: "the paper's equation (20)", Style: 1}
	for moved := 2; moved <= phaseN; moved += 2 {
		share := float64(moved) / phaseN
		if snr := theory.Equation20(phaseN, phaseP, share); positiveAndFinite(snr) {
			series.Points = append(series.Points, figures.Exact(share, snr))
		}
	}
	return series
}
